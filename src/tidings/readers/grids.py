"""The size of a workbook's sheets. Each is loaded as a full grid, so one far cell can exhaust the memory."""

import io
import re

from tidings.readers import limits
from tidings.readers.archives import opened_zip

_CELL = rb'c r="([A-Z]{1,3})([0-9]{1,12})"[^/>]*>'
_FAR_CELL = rb'c r="(?:[A-Z]{2,3}[0-9]{1,12}|[A-Z][0-9]{7,12})"[^/>]*>'
_TAG = rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>"
_REPEATED = re.compile(rb"""-repeated=["']([0-9]{1,18})""")


def check_grids(data: bytes, name: str) -> None:
    with opened_zip(io.BytesIO(data), name) as archive:
        sizes = [
            (_ods_cells if part == "content.xml" else _xlsx_cells)(archive.read(part))
            for part in archive.namelist()
            if part == "content.xml" or part.startswith("xl/worksheets/")
        ]
    if sum(sizes) > limits.SHEET_CELLS:
        raise limits.LimitError(
            f"The sheets of {name} span over {limits.SHEET_CELLS:,} cells. Save it as CSV."
        )


def _xlsx_cells(xml: bytes) -> int:
    """0 where no cell lies far enough out to matter."""
    if not re.search(_FAR_CELL, xml):
        return 0
    cells = re.findall(_CELL, xml)
    last = max({column for column, _ in cells}, key=lambda letters: (len(letters), letters))
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
    return int(width * max(int(row) for _, row in cells))


def _ods_cells(xml: bytes) -> int:
    """Rows and cells may say that they repeat; the empty ones at the edges do not count."""
    total = row = column = height = width = 0
    for found in re.finditer(_TAG, xml):
        tag, attributes = found.groups()
        repeats = int(given[1]) if (given := _REPEATED.search(attributes)) else 1
        if tag == b"table":
            total, row, height, width = total + height * width, 0, 0, 0
        elif tag == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in attributes or b"formula" in attributes:
                height, width = row, max(width, column)
    return total + height * width
