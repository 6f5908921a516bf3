"""A report, before it has a format. Every string here is plain text: each renderer escapes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Estimate:
    """A number as a table shows it. CSV gives the interval columns of its own."""

    value: float
    interval: tuple[float, float] | None = None
    mark: str = ""  # such as "*" for a significant difference
    best: bool = False


Cell: TypeAlias = str | int | float | Estimate | None


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    digits: int = 4


@dataclass(frozen=True)
class Chart:
    """Inline SVG from `charts`. Only HTML shows it."""

    title: str
    svg: str
    note: str = ""


@dataclass(frozen=True)
class SideBySide:
    """Named texts in columns, folded under a title. Only HTML shows it."""

    title: str
    texts: Sequence[tuple[str, str]]


Block: TypeAlias = str | Table | Chart | SideBySide  # a string is a paragraph


@dataclass(frozen=True)
class Report:
    title: str
    blocks: Sequence[Block]
    signature: str = ""
