"""A package's public names, loaded on first use, so that importing it does no work."""

import os
import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

FIRST_PROCESS = os.getpid()  # the one that imported Tidings: any other was forked from it


def on_first_use(
    package: str, homes: Mapping[str, str]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """The package's `__getattr__` and `__dir__`. A name whose home is itself stands for that subpackage."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        home = import_module(f"{package}.{homes[name]}")
        setattr(sys.modules[package], name, found := home if homes[name] == name else getattr(home, name))
        return found

    return find, lambda: sorted(sys.modules[package].__all__)


def callable_as(package: str, function: str) -> None:
    """Make a call of the package a call of one of its functions, where the two must share a public name."""

    class CallablePackage(ModuleType):
        def __call__(self, *arguments: Any, **options: Any) -> Any:
            return getattr(self, function)(*arguments, **options)

    sys.modules[package].__class__ = CallablePackage
