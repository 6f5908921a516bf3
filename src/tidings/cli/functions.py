"""A user's Python function, named on the command line as `file.py:name` or `package.module:name`."""

import pkgutil
import re
import sys
from collections.abc import Callable
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from tidings.errors import UsageError

_FUNCTION = re.compile(r"(?:(?P<file>.+\.py)|[\w.]+):(?P<name>[\w.]+)")


def spec_or_function(given: str) -> str | Callable[..., Any]:
    """The function that is named; any other text is a spec, and stays as it is."""
    if not (match := _FUNCTION.fullmatch(given.strip())):
        return given
    file, name = match.groups()
    try:
        found = getattr(_loaded(Path(file).resolve()), name) if file else pkgutil.resolve_name(match[0])
    except Exception as error:
        raise UsageError(f"Cannot load {given} ({type(error).__name__}: {error}).") from error
    if not callable(found):
        raise UsageError(f"{given} is a {type(found).__name__}. Name a function.")
    return found  # type: ignore[no-any-return]


def _loaded(file: Path) -> ModuleType:
    """The file as a module, under a name of its own so that a `tokenize.py` hides no other module."""
    name = f"tidings_user_{file.stem}"
    if name not in sys.modules or sys.modules[name].__file__ != str(file):
        spec = spec_from_file_location(name, file)
        assert spec and spec.loader  # as for any .py file
        sys.path.append(str(file.parent))  # so that it can import its neighbours
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]
