"""A report, before it has a format. Every string here is plain text: each renderer escapes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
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

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds a number, and so is aligned right."""
        return [
            any(not isinstance(row[column], str | None) for row in self.rows)
            for column in range(len(self.columns))
        ]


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


@dataclass(frozen=True)
class Entry:
    """A line of a brief, a figure or a call for help, with its credit."""

    number: int | None = None
    mark: str = ""  # such as "Correction"
    headline: str = ""
    text: str = ""  # follows the mark or the headline
    quote: str = ""  # goes below them
    credit: str = ""
    link: str | None = None  # an address that `web_address` has passed
    remarks: Sequence[tuple[str, str]] = ()  # labels and texts
    is_doubtful: bool = False  # a figure that is not firm


@dataclass(frozen=True)
class Section:
    heading: str
    paragraphs: Sequence[str] = ()
    entries: Sequence[Entry] = ()


Block: TypeAlias = str | Table | Chart | SideBySide | Section  # a string is a paragraph


@dataclass(frozen=True)
class Report:
    title: str
    blocks: Sequence[Block]
    signature: str = ""
    data: Table | None = None  # what CSV gives. Without it, the tables stacked, with a `table` column
    subtitles: Sequence[str] = ()
    template: str = "report"  # of its page. Sections need a template of their own, which is given `values`
    values: Mapping[str, object] = field(default_factory=dict)

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]


def spell_cell(cell: Cell, digits: int) -> str:
    """A cell's value, without its interval or mark."""
    value = cell.value if isinstance(cell, Estimate) else cell
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, Integral) else f"{value:z,.{digits}f}"


def spell_interval(cell: Cell, digits: int) -> str:
    """An estimate's interval in brackets; empty for any other cell."""
    if not isinstance(cell, Estimate) or cell.interval is None:
        return ""
    return f"[{spell_cell(cell.interval[0], digits)}, {spell_cell(cell.interval[1], digits)}]"


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 post`, `1,200 posts`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
