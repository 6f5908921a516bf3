"""Finding columns by their usual names, and the header among a table's first rows."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from tidings.errors import InputError
from tidings.readers import limits
from tidings.readers.drafts import FAULT, LINE, PLACE

HEADER_ROWS = 50  # how far down a header may be
_REPEATED = " (repeated)"


class Header(NamedTuple):
    row: int  # its place among the table's rows
    cells: Sequence[str]
    known: int  # how many of the names sought it has
    titles: int  # how many rows above it hold something


@lru_cache(maxsize=4096)
def normal(name: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()


def matching(columns: Iterable[str], names: Iterable[str]) -> list[str]:
    """The columns that have one of these names, in the order of the names."""
    wanted = list(map(normal, names))
    found = [column for column in columns if column not in PLACE and normal(column) in wanted]
    return sorted(found, key=lambda column: wanted.index(normal(column)))


def listing(columns: Iterable[str]) -> str:
    """A table's own columns, for a message."""
    own = [column[:40] for column in columns if column not in PLACE]
    return ", ".join(own[:20]) + (", ..." if len(own) > 20 else "") if own else "none"


def refuse_repeated(frame: pl.DataFrame, taken: Iterable[str], name: str) -> None:
    """Refuse a table in which a column that is read has a namesake with other values."""
    for column in taken:
        twin = frame.get_column(column + _REPEATED, default=None)
        if twin is not None and (twin.is_not_null() & twin.ne_missing(frame[column])).any():
            raise InputError(f"{name} has two different columns named {column!r}. Rename one of them.")


def find_header(rows: Sequence[Sequence[str]], names: Collection[str]) -> Header:
    """The first row with the most of these normal names; if none has any, the first as wide as most rows."""
    filled = [[cell for cell in row if cell.strip()] for row in rows]
    known = [len({normal(cell) for cell in row if len(cell) < 80}.intersection(names)) for row in filled]
    usual = Counter(len(row) for row in filled if row).most_common(1)
    wide = [bool(usual) and len(row) >= usual[0][0] for row in filled]
    for row in range(1, len(rows)):
        # One such name below a full row is a value, like `post` in a column of types.
        if known[row] == 1 and wide[row - 1] and len(filled[row - 1]) >= len(filled[row]) > 1:
            known[row] = 0
    best = max(range(len(rows)), key=lambda row: (known[row], wide[row], -row))
    return Header(best, rows[best], known[best], sum(map(any, rows[:best])))


def header_names(cells: Sequence[str], name: str) -> list[str]:
    """A distinct name for each column."""
    if len(cells) > limits.COLUMNS:
        raise limits.LimitError(f"{name} has more than {limits.COLUMNS:,} columns. Keep those you need.")
    names: dict[str, None] = dict.fromkeys(PLACE)
    for number, cell in enumerate(cells, 1):
        column = cell.strip().strip("\ufeff^$*") or f"column {number}"  # Polars takes ^, $ and * for patterns
        while column in names:
            column += _REPEATED
        names[column] = None
    return list(names)[len(PLACE) :]


def without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    """A table without its empty rows, nor the header that is repeated where files were joined."""
    own, empty = [column for column in frame.columns if column not in PLACE], frame
    for column in own:  # few rows pass the first test, so the other columns are seldom looked at
        repeated = f"(?:{pl.escape_regex(column)})?" if len(own) > 1 else ""
        empty = empty.filter(pl.col(column).str.contains(rf"^[\s\ufeff]*{repeated}\s*$").fill_null(True))
        if empty.is_empty():
            return frame
    return frame.filter(~pl.col(LINE).is_in(empty[LINE].implode()) | pl.col(FAULT).is_not_null())
