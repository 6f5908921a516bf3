"""Building and auditing references."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that importing the package does no work.
_FUNCTIONS = {"build": "building", "audit": "auditing", "export": "exporting"}
__all__ = [*_FUNCTIONS]


def __getattr__(name: str) -> Any:
    if name not in _FUNCTIONS:
        raise AttributeError(f"module 'tidings.gold' has no attribute {name!r}")
    return getattr(import_module(f"tidings.gold.{_FUNCTIONS[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
