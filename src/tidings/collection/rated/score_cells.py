"""A table's column of scores, as people type them."""

import math
import re
from collections.abc import Sequence

from tidings.errors import InputError

_MISSING = frozenset(("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?"))
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace("−", "-").replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in cell else None


def is_numeric(cells: Sequence[str | None]) -> bool:
    """Whether most of the filled cells are numbers."""
    filled = [cell for cell in cells if cell and cell.lower() not in _MISSING]
    return 2 * sum(_number(cell) is not None for cell in filled) > len(filled)


def read_scores(
    cells: Sequence[str | None], lines: Sequence[int], column: str, source: object
) -> list[float]:
    """NaN for a missing score. A comma is a decimal mark, unless the column leaves that in doubt."""
    commas = [cell for cell in cells if cell and "," in cell]
    in_doubt = all(map(_MAYBE_THOUSANDS.fullmatch, commas))
    scores = []
    for cell, line in zip(cells, lines, strict=True):
        number = math.nan if cell is None or cell.lower() in _MISSING else _number(cell)
        if number is None or (in_doubt and "," in (cell or "")):
            fault = "is not a number" if number is None else "may hold thousands or decimals"
            raise InputError(
                f"{source}, line {line}: {column} is {str(cell)[:40]!r}, which {fault}. "
                "Write it as in 1234.5, or leave it empty."
            )
        scores.append(number)
    return scores
