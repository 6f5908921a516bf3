"""Plain text, for a terminal or an e-mail. Its width is fixed, so the same result gives the same bytes."""

from unicodedata import category, east_asian_width

from tidings.reports.escapes import one_line
from tidings.reports.layout import Cell, Estimate, Report, Table, spell_cell, spell_interval

WIDTH = 100
_WIDEST_PADDING = 60


def text(report: Report) -> str:
    parts = [heading(report.title, "=")] if report.title else []
    for block in report.blocks:
        if isinstance(block, str):
            parts.append("\n".join(wrap(line) for line in block.splitlines()))
        elif isinstance(block, Table):
            parts.append(_table(block))
    return "\n\n".join(filter(None, [*parts, one_line(report.signature)])) + "\n"


def columns_taken(line: str) -> int:
    """How wide a terminal shows a line."""
    if line.isascii():
        return len(line)
    shown = (character for character in line if category(character) not in ("Mn", "Me", "Cf"))
    return sum(1 + (east_asian_width(character) in "WF") for character in shown)


def heading(title: str, rule: str) -> str:
    title = one_line(title)
    return f"{title}\n{rule * min(columns_taken(title), WIDTH)}"


def wrap(paragraph: str, opening: str = "") -> str:
    """Lines broken at spaces only, so that a link stays whole, and hung under the opening."""
    lines: list[list[str]] = []
    room = 0
    for word in one_line(paragraph).split(" "):
        width = columns_taken(word)
        if width > room or not lines:
            lines.append([])
            room = WIDTH - len(opening)
        lines[-1].append(word)
        room -= width + 1
    return opening + f"\n{' ' * len(opening)}".join(" ".join(line) for line in lines)


def pad(cell: str, width: int, right: bool = False) -> str:
    gap = " " * (width - columns_taken(cell))
    return gap + cell if right else cell + gap


def _table(table: Table) -> str:
    columns = [
        _column(name, [row[at] for row in table.rows], numeric, table.digits)
        for at, (name, numeric) in enumerate(zip(table.columns, table.numeric, strict=True))
    ]
    lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
    return "\n".join(filter(None, [one_line(table.title), *lines, wrap(table.note)]))


def _column(name: str, cells: list[Cell], numeric: bool, digits: int) -> list[str]:
    """The header, its rule and the cells. Values, marks and intervals each line up."""
    spelled = [one_line(spell_cell(cell, digits)) for cell in cells]
    marks = [one_line(cell.mark) if isinstance(cell, Estimate) else "" for cell in cells]
    intervals = [f" {interval}" if (interval := spell_interval(cell, digits)) else "" for cell in cells]
    for suffixes in marks, intervals:
        widest = max(map(len, suffixes), default=0)
        spelled = [value + suffix.ljust(widest) for value, suffix in zip(spelled, suffixes, strict=True)]
    name = one_line(name)
    width = min(max(map(columns_taken, [name, *spelled])), _WIDEST_PADDING)
    return [pad(cell, width, numeric) for cell in (name, "-" * width, *spelled)]
