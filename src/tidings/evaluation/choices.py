"""Arguments that take one name or several."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from tidings.errors import unknown
from tidings.readers.columns import matching

Names: TypeAlias = str | Iterable[str] | None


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
