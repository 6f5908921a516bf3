"""CSV: one rectangle of unrounded numbers, in which no cell runs as a formula."""

import io
import re
from collections.abc import Iterator, Mapping
from csv import DictWriter

from tidings.reports.escapes import for_terminal
from tidings.reports.layout import Cell, Estimate, Report, Table


def csv(report: Report) -> str:
    tables = [report.data] if report.data else report.tables
    names = ["table"] * (len(tables) > 1)
    records: list[Mapping[str, Cell]] = []
    for table in tables:
        columns = dict(_columns(table))
        names += columns
        shared = {"table": table.title, "signature": report.signature}
        records += [shared | {name: columns[name][at] for name in columns} for at in range(len(table.rows))]
    names += ["signature"] * bool(report.signature)
    written = io.StringIO()
    writer = DictWriter(written, list(dict.fromkeys(names)), extrasaction="ignore", lineterminator="\n")
    for record in [{name: name for name in names}, *records]:
        writer.writerow({name: _field(value) for name, value in record.items()})
    return written.getvalue()


def _columns(table: Table) -> Iterator[tuple[str, list[Cell]]]:
    """Each column's name and cells. An estimate's interval and mark get columns of their own."""
    for at, title in enumerate(table.columns):
        repeats = list(table.columns[:at]).count(title)
        name = f"{title} {repeats + 1}" if repeats else title
        cells = [row[at] for row in table.rows]
        yield name, [cell.value if isinstance(cell, Estimate) else cell for cell in cells]
        intervals = [cell.interval if isinstance(cell, Estimate) else None for cell in cells]
        if any(intervals):
            yield f"{name} low", [interval[0] if interval else None for interval in intervals]
            yield f"{name} high", [interval[1] if interval else None for interval in intervals]
        marks: list[Cell] = [cell.mark if isinstance(cell, Estimate) else "" for cell in cells]
        if any(marks):
            yield f"{name} mark", marks


def _field(value: Cell) -> str:
    if not isinstance(value, str):
        return "" if value is None or value != value else str(value)
    # An apostrophe stops a formula. A spreadsheet may also start a cell after a semicolon, tab or line break.
    text = for_terminal(value.replace("\r\n", "\n"))
    return re.sub(r"""(^|[;\t\n])(?=[ "]*[=+\-@＝＋－＠])""", r"\1'", text)
