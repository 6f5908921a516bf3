"""An event's key facts: what a summary should state, each with a pattern that finds it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike

from tidings.errors import InputError
from tidings.readers.tables import read_table

_COLUMNS = {"fact": ("description", "key fact"), "vital": (), "pattern": ("regex", "regular expression")}
_YES, _NO = ("yes", "y", "true", "1", "1.0", "x", "vital"), ("no", "n", "false", "0", "0.0", "")


@dataclass(frozen=True)
class KeyFact:
    fact: str
    vital: bool
    pattern: str  # a Python regular expression

    def stated_by(self, lines: str | Iterable[str]) -> bool:
        """Whether the pattern is found, in any letter case, within one line of a summary."""
        lines = lines.splitlines() if isinstance(lines, str) else lines
        return any(re.search(self.pattern, line, re.IGNORECASE) for line in lines)


def is_yes(cell: str | None, what: str) -> bool:
    """What a cell of yes or no says. An empty one says no."""
    if (answer := (cell or "").lower()) not in _YES + _NO:
        raise InputError(f"{what} is {cell!r}. Write yes or no.")
    return answer in _YES


def read_key_facts(path: str | PathLike[str]) -> list[KeyFact]:
    """The rows of a table with the columns `fact`, `pattern` and, optionally, `vital`."""
    table = read_table(path, _COLUMNS, required=("fact", "pattern"))
    facts = []
    for line, fact, vital, pattern in table.select("line", *_COLUMNS).fill_null("").iter_rows():
        place = f"{path}, line {line}"
        try:
            matches_nothing = re.search(pattern, "")
        except (re.error, OverflowError, RecursionError) as error:
            raise InputError(f"{place}: the pattern is no regular expression ({error}). Mend it.") from error
        if matches_nothing:
            raise InputError(f"{place}: the pattern {pattern!r} would match any summary. Ask for some words.")
        facts.append(KeyFact(fact or pattern, is_yes(vital, f"{place}: vital"), pattern))
    return facts
