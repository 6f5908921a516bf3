"""Plain text, for a terminal or an e-mail. Its width is fixed, so the same result gives the same bytes."""

from collections.abc import Iterator
from unicodedata import category, east_asian_width

from tidings.reports.escapes import one_line
from tidings.reports.layout import Cell, Entry, Estimate, Report, Section, Table, spell_cell, spell_interval

_WIDTH = 100
_WIDEST_COLUMN = 60  # a longer cell sticks out


def text(report: Report) -> str:
    parts = [[_heading(report.title, "="), *map(_wrap, report.subtitles)]]
    numbers = (
        entry.number or 0 for each in report.blocks if isinstance(each, Section) for entry in each.entries
    )
    digits = len(str(max(numbers, default=0)))
    for block in report.blocks:
        if isinstance(block, str):
            parts.append(["\n".join(map(_wrap, block.splitlines()))])
        elif isinstance(block, Table):
            parts.append([one_line(block.title), *_table(block), _wrap(block.note)])
        elif isinstance(block, Section):
            rows = [_heading(block.heading, "-"), *map(_wrap, block.paragraphs)]
            for entry in block.entries:
                gap = "\n" if entry.number and any(rows[1:]) else ""
                rows.append(gap + "\n".join(_entry(entry, digits)))
            parts.append(rows)
    joined = ["\n".join(filter(None, rows)) for rows in parts]
    return "\n\n".join(filter(None, [*joined, one_line(report.signature)])) + "\n"


def columns_taken(line: str) -> int:
    """How wide a terminal shows a line."""
    if line.isascii():
        return len(line)
    shown = (character for character in line if category(character) not in ("Mn", "Me", "Cf"))
    return sum(1 + (east_asian_width(character) in "WF") for character in shown)


def _heading(title: str, rule: str) -> str:
    title = one_line(title)
    return title and f"{title}\n{rule * min(columns_taken(title), _WIDTH)}"


def _wrap(paragraph: str, opening: str = "") -> str:
    """Lines broken at spaces only, so that a link stays whole, and hung under the opening."""
    lines: list[list[str]] = []
    room = 0
    for word in one_line(paragraph).split(" "):
        width = columns_taken(word)
        if width > room or not lines:
            lines.append([])
            room = _WIDTH - len(opening)
        lines[-1].append(word)
        room -= width + 1
    return opening + f"\n{' ' * len(opening)}".join(" ".join(line) for line in lines)


def _entry(entry: Entry, digits: int) -> Iterator[str]:
    number = f"{entry.number:>{digits}}. " if entry.number else ""
    margin = " " * (len(number) or 3)
    yield _wrap(f"{entry.mark.upper()}{entry.headline} {entry.text}", number)
    if entry.quote:
        yield _wrap(entry.quote, margin)
    if credit := " · ".join(filter(None, [entry.credit, entry.link])):
        yield _wrap(credit, f"{margin}— ")
    yield from (_wrap(remark, f"{margin}{label}: ") for label, remark in entry.remarks)


def _table(table: Table) -> list[str]:
    columns = [
        _column(name, [row[at] for row in table.rows], numeric, table.digits)
        for at, (name, numeric) in enumerate(zip(table.columns, table.numeric, strict=True))
    ]
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]


def _column(name: str, cells: list[Cell], numeric: bool, digits: int) -> Iterator[str]:
    """The header, its rule and the cells, padded to one width. Values, marks and intervals each line up."""
    spelled = [one_line(spell_cell(cell, digits)) for cell in cells]
    marks = [one_line(cell.mark) if isinstance(cell, Estimate) else "" for cell in cells]
    intervals = [f" {spell_interval(cell, digits)}".rstrip() for cell in cells]
    for suffixes in marks, intervals:
        widest = max(map(len, suffixes), default=0)
        spelled = [value + suffix.ljust(widest) for value, suffix in zip(spelled, suffixes, strict=True)]
    width = min(max(map(columns_taken, [one_line(name), *spelled])), _WIDEST_COLUMN)
    for cell in (one_line(name), "-" * width, *spelled):
        gap = " " * (width - columns_taken(cell))
        yield gap + cell if numeric else cell + gap
