"""A user's Python function, named on the command line as `file.py:name` or `package.module:name`."""

import pkgutil
import re
import sys
from collections.abc import Callable
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from tidings.errors import UsageError

_FUNCTION = re.compile(r"(?:(?P<file>.+\.py)|[\w.]+):(?P<name>[\w.]+)")


def spec_or_function(given: str) -> str | Callable[..., Any]:
    """The function that is named; any other text is a spec, and stays as it is."""
    if not (match := _FUNCTION.fullmatch(given.strip())):
        return given
    try:
        found = (
            getattr(_run(Path(match["file"])), match["name"])
            if match["file"]
            else pkgutil.resolve_name(match[0])
        )
    except Exception as error:
        raise UsageError(f"Cannot load {given} ({type(error).__name__}: {error}).") from error
    if not callable(found):
        raise UsageError(f"{given} is a {type(found).__name__}. Name a function.")
    return found  # type: ignore[no-any-return]


def _run(file: Path) -> Any:
    """Under a name of its own, so that `tokenize.py` hides nothing. It may import its neighbours."""
    name = f"tidings_user_{file.stem}"
    module = sys.modules.get(name)
    if module is None or module.__file__ != str(file.resolve()):
        spec = spec_from_file_location(name, file.resolve())
        assert spec and spec.loader
        sys.path.append(str(file.resolve().parent))
        module = sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(module)
    return module
