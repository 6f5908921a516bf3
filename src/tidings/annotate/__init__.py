"""The annotation app. The package is also the public function: `tidings.annotate(collection, port=8000)`."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

# Loaded on first use, so that importing the package does no work.
_FUNCTIONS = dict.fromkeys(("annotate", "serving"), "server") | dict.fromkeys(
    ("import_judgments", "export_judgments", "export_paper_files", "agreement"), "exchange"
)
__all__ = [*_FUNCTIONS]


def __getattr__(name: str) -> Any:
    if name not in _FUNCTIONS:
        raise AttributeError(f"module 'tidings.annotate' has no attribute {name!r}")
    return getattr(import_module(f"tidings.annotate.{_FUNCTIONS[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)


class _CallablePackage(ModuleType):
    def __call__(self, *arguments: Any, **options: Any) -> None:
        self.annotate(*arguments, **options)


sys.modules[__name__].__class__ = _CallablePackage
