"""Checking the arguments of `compare` and `meta`, and naming things in their messages."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, Literal, TypeAlias, get_args, get_origin

from tidings.errors import UsageError, unknown
from tidings.readers.columns import matching

Names: TypeAlias = str | Iterable[str] | None
_MOST_NAMED = 8


def listed(names: Names) -> list[str]:
    """The distinct names, in their order."""
    return list(dict.fromkeys([names] if isinstance(names, str) else names or ()))


def chosen(what: str, wanted: Names, valid: Sequence[str]) -> list[str]:
    """The valid names that were asked for, in any letter case and spacing."""
    found = []
    for name in listed(wanted):
        if not (alike := [name] if name in valid else matching(valid, [name])):
            raise unknown(what, name, filter(None, valid))
        found.append(alike[0])
    return listed(found)


def checked(kinds: Mapping[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """The settings, if each fits its annotation in `kinds`. A float is a share, and an int is a count."""
    for name, value in given.items():
        if (kind := kinds.get(name)) is None:
            raise unknown("setting", name, kinds)
        if get_origin(kind) is Literal:
            given[name] = chosen(f"value of {name}", str(value), get_args(kind))[0]
        elif kind is bool and value not in (True, False):
            raise UsageError(f"{name} must be True or False, not {value!r}.")
        elif kind is int and not (isinstance(value, Integral) and int(value) >= 0):
            raise UsageError(f"{name} must be a whole number, not {value!r}.")
        elif kind is float and not (isinstance(value, Real) and 0 < float(value) < 1):
            raise UsageError(f"{name} must be between 0 and 1, not {value!r}.")
    return given


def some(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
