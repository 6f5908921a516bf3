"""Finding columns by their usual names, and the header among a table's first rows."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

import polars as pl

from tidings.errors import InputError
from tidings.readers import limits

# Columns that readers add to a file's own.
LINE = "#line"
RECORD = "#record"  # which of the records on that line, where there are several
FAULT = "#fault"  # why the record cannot be read
FILE = "#file"  # where the records of several files are handled together
PLACE = (LINE, RECORD, FAULT)
HEADER_ROWS = 50  # how far down a header may be
_REPEATED = " (repeated)"


@lru_cache(maxsize=4096)
def normal(name: str) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()


def normal_names(wanted: Mapping[str, Sequence[str]]) -> set[str]:
    return {normal(name) for field, names in wanted.items() for name in (field, *names)}


def matching(columns: Iterable[str], names: Iterable[str]) -> list[str]:
    """The columns that have one of these names, in the order of the names."""
    spelled = [(normal(column), column) for column in columns if column not in PLACE]
    wanted = dict.fromkeys(map(normal, names))
    return [column for name in wanted for spelling, column in spelled if spelling == name]


def listing(columns: Iterable[str]) -> str:
    own = [column[:40] for column in columns if column not in PLACE]
    return ", ".join(own[:20]) + (", ..." if len(own) > 20 else "") if own else "none"


def refuse_repeated(frame: pl.DataFrame, taken: Iterable[str], name: str) -> None:
    """Two columns under one name are ambiguous, unless they agree."""
    for column in taken:
        twin = column + _REPEATED
        if (
            twin in frame.columns
            and (frame[twin].is_not_null() & frame[twin].ne_missing(frame[column])).any()
        ):
            raise InputError(f"{name} has two different columns named {column!r}. Rename one of them.")


def header_row(rows: Sequence[Sequence[str | None]], names: Collection[str]) -> tuple[int, int]:
    """Which of the first rows is the header, and how many of the normal `names` it has.

    It is the first with the most of them; where none has any, the first that is as wide as most rows.
    One such name in a row that follows a full row is a value, like `post` in a column of types.
    """
    filled = [[cell for cell in row if cell and cell.strip()] for row in rows]
    known = [
        sum(name in names for name in {normal(cell) for cell in row if len(cell) < 80}) for row in filled
    ]
    usual = Counter(len(row) for row in filled if row).most_common(1)
    wide = [bool(usual) and len(row) >= usual[0][0] for row in filled]
    for row in range(1, len(rows)):
        if known[row] == 1 and wide[row - 1] and len(filled[row - 1]) >= len(filled[row]) > 1:
            known[row] = 0
    best = max(range(len(rows)), key=lambda row: (known[row], wide[row], -row), default=0)
    return best, known[best] if rows else 0


def header_names(cells: Sequence[str | None], name: str) -> list[str]:
    """A distinct name for each column."""
    if len(cells) > limits.COLUMNS:
        raise limits.LimitError(f"{name} has more than {limits.COLUMNS:,} columns. Keep those you need.")
    names: dict[str, None] = dict.fromkeys(PLACE)
    for number, cell in enumerate(cells, 1):
        column = (cell or "").strip().strip("\ufeff") or f"column {number}"
        # Polars reads such names as patterns.
        column = column.strip("^$*") or f"column {number}"
        while column in names:
            column += _REPEATED
        names[column] = None
    return list(names)[len(PLACE) :]


def without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    """A table without its empty rows, nor the header that is repeated where files were joined."""
    own = [column for column in frame.columns if column not in PLACE]

    def is_empty(column: str) -> pl.Expr:
        repeated = f"(?:{pl.escape_regex(column)})?" if len(own) > 1 else ""
        return pl.col(column).str.contains(rf"^[\s\ufeff]*{repeated}\s*$").fill_null(True)

    # Few rows pass the first tests, so the other columns are seldom looked at.
    empty = frame.with_row_index("#row").filter(pl.col(FAULT).is_null())
    for column in own:
        if not (empty := empty.filter(is_empty(column))).height:
            return frame
    return frame.filter(~pl.int_range(pl.len(), dtype=pl.UInt32).is_in(empty["#row"].implode()))


def placed(frame: pl.DataFrame, line: pl.Expr | pl.Series) -> pl.DataFrame:
    """The rows of a table with their line numbers, and no faults."""
    absent = {RECORD: pl.lit(None, pl.Int64), FAULT: pl.lit(None, pl.String)}
    return frame.with_columns(line.cast(pl.Int64).alias(LINE), **absent)


def changed(frame: pl.DataFrame, rows: pl.Expr, *columns: pl.Expr, **named: pl.Expr) -> pl.DataFrame:
    """The frame with new values in some rows. Unlike `pl.when`, this computes nothing for the others."""
    if not len(at := frame.lazy().select(rows).collect().to_series().arg_true()):
        return frame
    new = frame[at].lazy().select(*columns, **named).collect()
    return frame.with_columns(frame[column.name].clone().scatter(at, column) for column in new)
