"""Tables in binary files: Excel and OpenDocument workbooks, and Parquet."""

import io
import re
from collections.abc import Collection, Iterator

import polars as pl

from tidings.errors import InputError, unknown
from tidings.readers import limits
from tidings.readers.columns import HEADER_ROWS, Header, find_header, header_names, without_empty_rows
from tidings.readers.frames import numbered_frame, with_lines
from tidings.readers.input_file import InputFile, opened_zip

_ZIP = b"PK\x03\x04"
WORKBOOK, PARQUET = (_ZIP, b"\xd0\xcf\x11\xe0"), b"PAR1"  # what such files open with
_LONG_NUMBER = "^[0-9]{16,}$"
_XLSX_CELL = rb'c r="([A-Z]{1,3})([0-9]{1,12})"[^/>]*>'
_XLSX_FAR_CELL = rb'c r="(?:[A-Z]{2,3}[0-9]{1,12}|[A-Z][0-9]{7,12})"[^/>]*>'
_ODS_TAG = rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s/>])([^<>]*)>"
_ODS_REPEATS = re.compile(rb"""-repeated=["']([0-9]{1,18})""")


def parquet_frame(file: InputFile) -> pl.DataFrame:
    try:
        return numbered_frame(pl.read_parquet(io.BytesIO(file.data)), file.name)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{file.name} is a damaged Parquet file. Get a new copy of it.") from error


def sheets(file: InputFile, names: Collection[str]) -> Iterator[tuple[str, Header, pl.DataFrame]]:
    """The title, header and rows of each visible sheet. `names` are the normal column names sought."""
    import fastexcel

    only = file.log.options.sheet
    if file.head.startswith(_ZIP) and _grid_size(file) > limits.SHEET_CELLS:
        raise limits.LimitError(f"{file.name} spans over {limits.SHEET_CELLS:,} cells. Save it as CSV.")
    try:
        book = fastexcel.read_excel(file.data)
        titles = [title for title in book.sheet_names if not only or title.lower() == only.lower()]
        if only and not titles:
            raise unknown(f"sheet of {file.name}", only, book.sheet_names)
        for title in titles:
            sheet = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            if not sheet.width or not (only or sheet.visible == "visible"):
                continue
            cells = sheet.to_polars().with_columns(pl.all().str.replace_all(r"(?:_x000D_|\r)\n?", "\n"))
            if cells.select(pl.any_horizontal(pl.all().str.contains(_LONG_NUMBER).any())).item():
                # Read as truth values, the cells that hold text are null.
                numbers = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="boolean").to_polars()
                cells = cells.with_columns(map(_with_rounding_shown, numbers))
            header = find_header(cells.head(HEADER_ROWS).fill_null("").rows(), names)
            cells.columns = header_names(header.cells, file.name)
            yield title, header, without_empty_rows(with_lines(cells)[header.row + 1 :])
    except fastexcel.FastExcelError as error:
        raise InputError(f"{file.name} cannot be opened. Save it as xlsx, DOCX, CSV or text.") from error


def _with_rounding_shown(numbers: pl.Series) -> pl.Expr:
    """A cell keeps 15 digits of a number. A longer one is given as `1.9E+18`, not to pass for an exact id."""
    cell = pl.col(numbers.name)
    rounded = pl.format("{}.{}E+{}", cell.str.head(1), cell.str.slice(1, 14), cell.str.len_bytes() - 1)
    is_rounded = cell.str.contains(_LONG_NUMBER) & numbers.is_not_null()
    return pl.when(is_rounded).then(rounded).otherwise(cell).alias(numbers.name)


def _grid_size(file: InputFile) -> int:
    """How many cells the sheets span. Each is loaded as a full grid, so one far cell can fill the memory."""
    with opened_zip(io.BytesIO(file.data), file.name) as archive:
        if "content.xml" in archive.namelist():
            return _ods_cells(archive.read("content.xml"))
        return sum(_xlsx_cells(archive.read(part)) for part in archive.namelist() if "xl/worksheets/" in part)


def _xlsx_cells(xml: bytes) -> int:
    if not re.search(_XLSX_FAR_CELL, xml):  # a quick test that nearly all sheets pass
        return 0
    cells = re.findall(_XLSX_CELL, xml)
    last = max({column for column, _ in cells}, key=lambda letters: (len(letters), letters))
    width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(last)))
    return int(width * max(int(row) for _, row in cells))


def _ods_cells(xml: bytes) -> int:
    """Rows and cells may say that they repeat; the empty ones at the edges do not count."""
    total = row = column = height = width = 0
    for tag, attributes in map(re.Match.groups, re.finditer(_ODS_TAG, xml)):
        repeats = int(given[1]) if (given := _ODS_REPEATS.search(attributes)) else 1
        if tag == b"table":
            total, row, height, width = total + height * width, 0, 0, 0
        elif tag == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in attributes or b"formula" in attributes:
                height, width = row, max(width, column)
    return total + height * width
