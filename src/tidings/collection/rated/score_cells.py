"""Scores in a table's cells, as people type them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

import polars as pl

from tidings.errors import InputError

_MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?"))
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace("−", "-").replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in cell else None


def is_numeric(cells: Iterable[str | None]) -> bool:
    """Whether most of the filled cells are numbers."""
    filled = [cell for cell in cells if cell and cell.lower() not in _MISSING]
    return 2 * sum(_number(cell) is not None for cell in filled) > len(filled)


def read_score(cell: str | None, place: str, doubtful_comma: bool = False) -> float:
    """NaN for a missing score. A comma is a decimal mark, unless it is doubtful."""
    number = math.nan if cell is None or cell.lower() in _MISSING else _number(cell)
    if number is None or (doubtful_comma and "," in str(cell)):
        fault = "is not a number" if number is None else "may hold thousands or decimals"
        raise InputError(f"{place}: {cell!r:.40} {fault}. Write it as in 1234.5, or leave it empty.")
    return number


def with_scores(table: pl.DataFrame, columns: Iterable[str], source: object) -> pl.DataFrame:
    """The table with these columns as numbers. Commas are doubtful if they all may mark thousands."""
    for column in dict.fromkeys(columns):
        doubtful = all(_MAYBE_THOUSANDS.fullmatch(cell) for cell in table[column] if cell and "," in cell)
        cells = zip(table[column], table["line"], strict=True)
        scores = [read_score(cell, f"{source}, line {line}, {column}", doubtful) for cell, line in cells]
        table = table.with_columns(pl.Series(column, scores, pl.Float64))
    return table


def mean_scores(rows: Sequence[Mapping[str, Any]], columns: Iterable[str]) -> dict[str, float]:
    """Each column's mean over the rows that have a score in it; nothing for a column with none."""
    given = {column: [row[column] for row in rows if not math.isnan(row[column])] for column in columns}
    return {column: fmean(scores) for column, scores in given.items() if scores}
