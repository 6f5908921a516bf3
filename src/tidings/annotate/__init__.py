"""The annotation app. The package is also the public function: `tidings.annotate(collection, port=8000)`."""

import sys
from types import ModuleType
from typing import Any

from tidings.loading import on_first_use

_HOMES = dict.fromkeys(("annotate", "serving"), "server")
_HOMES |= dict.fromkeys(("import_judgments", "export_judgments", "export_paper_files"), "exchange")
_HOMES |= dict.fromkeys(("rename_annotator", "remove_annotator", "undo", "agreement"), "exchange")
__all__ = [*_HOMES]
__getattr__, __dir__ = on_first_use(__name__, _HOMES)


class _CallablePackage(ModuleType):
    def __call__(self, *arguments: Any, **options: Any) -> None:
        self.annotate(*arguments, **options)


sys.modules[__name__].__class__ = _CallablePackage
