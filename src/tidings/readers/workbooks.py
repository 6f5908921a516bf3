"""Excel and OpenDocument workbooks, Parquet files, and frames in memory."""

import io
from collections.abc import Collection
from typing import Any, NamedTuple

import polars as pl

from tidings.errors import InputError, unknown
from tidings.readers.archives import ZIP
from tidings.readers.columns import HEADER_ROWS, LINE, header_names, header_row, placed, without_empty_rows
from tidings.readers.grids import check_grids
from tidings.readers.schema import strings
from tidings.readers.sources import Source

WORKBOOK = (ZIP, b"\xd0\xcf\x11\xe0")
PARQUET = b"PAR1"
_LONG_NUMBER = "^[0-9]{16,}$"


class Sheet(NamedTuple):
    title: str
    known: int  # how many of the names sought are in its header
    above: int  # how many rows above the header hold something
    rows: pl.DataFrame


def sheets(data: bytes, name: str, names: Collection[str], only: str | None) -> list[Sheet]:
    """Each visible sheet that has rows. `names` are the normal column names that are sought."""
    import fastexcel

    if data.startswith(ZIP):
        check_grids(data, name)
    try:
        book = fastexcel.read_excel(data)
        titles = [title for title in book.sheet_names if only is None or title.lower() == only.lower()]
        if only is not None and not titles:
            raise unknown(f"sheet of {name}", only, book.sheet_names)
        found = []
        for title in titles:
            sheet = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            if sheet.width and (only or sheet.visible == "visible"):
                cells = sheet.to_polars()
                if cells.select(pl.any_horizontal(pl.all().str.contains(_LONG_NUMBER).any())).item():
                    # Read as truth values, the cells that hold text are null.
                    numbers = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="boolean")
                    cells = _with_rounding_shown(cells, numbers.to_polars())
                found.append(_sheet(title, cells, names, name))
    except fastexcel.FastExcelError as error:
        raise InputError(f"{name} cannot be opened. Save it as xlsx, DOCX, CSV or plain text.") from error
    return found


def _with_rounding_shown(cells: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
    """A cell keeps 15 digits of a number. A longer one is given as `1.9E+18`, not to pass for an exact id."""

    def shown(cell: pl.Expr, is_number: pl.Series) -> pl.Expr:
        rounded = pl.format("{}.{}E+{}", cell.str.head(1), cell.str.slice(1, 14), cell.str.len_bytes() - 1)
        return pl.when(cell.str.contains(_LONG_NUMBER), is_number).then(rounded).otherwise(cell)

    return cells.with_columns(
        shown(pl.col(name), number.is_not_null()).alias(name)
        for name, number in zip(cells.columns, numbers, strict=True)
    )


def _sheet(title: str, cells: pl.DataFrame, names: Collection[str], name: str) -> Sheet:
    header, known = header_row(cells.head(HEADER_ROWS).rows(), names)
    cells.columns = header_names(cells.row(header), name)
    cells = cells.with_columns(pl.all().str.replace_all(r"(?:_x000D_|\r)\n?", "\n"))
    rows = placed(cells, pl.int_range(1, pl.len() + 1)).filter(pl.col(LINE) > header + 1)
    return Sheet(title, known, sum(map(any, cells.head(header).rows())), without_empty_rows(rows))


def parquet_frame(source: Source) -> pl.DataFrame:
    try:
        return placed_frame(pl.read_parquet(io.BytesIO(source.data())), source.name)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{source.name} is a damaged Parquet file. Get a new copy of it.") from error


def placed_frame(value: Any, name: str) -> pl.DataFrame:
    """A Polars or pandas frame or series, with its rows numbered."""
    if getattr(value, "ndim", 2) == 1 or isinstance(value, pl.Series):
        value = value.to_frame("text")
    if isinstance(value, pl.DataFrame | pl.LazyFrame):
        frame = value.lazy().collect()
        frame = frame.rename(dict(zip(frame.columns, header_names(frame.columns, name), strict=True)))
    else:
        if any(level and level not in value.columns for level in value.index.names):
            value = value.reset_index()
        columns = header_names([str(column) for column in value.columns], name)
        frame = pl.DataFrame(
            _from_pandas(value.iloc[:, at]).alias(column) for at, column in enumerate(columns)
        )
    return placed(frame, pl.int_range(1, pl.len() + 1))


def _from_pandas(column: Any) -> pl.Series:
    """Polars' own conversion needs pyarrow, and refuses a column of mixed types."""
    values = column.astype(object).where(column.notna(), None).tolist()
    try:
        series = pl.Series(values)
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        series = pl.Series(dtype=pl.Object)
    return strings(values) if series.dtype == pl.Object else series


def as_text(frame: pl.DataFrame, column: str) -> pl.Expr:
    """A column of any type as strings, with lists and structs as JSON."""
    kind, value = frame.schema[column], pl.col(column)
    if kind.is_nested():
        encoded = pl.struct(v=value).struct.json_encode().str.strip_prefix('{"v":').str.strip_suffix("}")
        return pl.when(value.is_not_null()).then(encoded).alias(column)
    if kind.is_float():
        value = value.fill_nan(None)
    if kind in (pl.Duration, pl.Object):
        return pl.lit(strings(frame[column].to_list())).alias(column)
    return value.cast(pl.String, strict=False)


def stripped(frame: pl.DataFrame, column: str) -> pl.Expr:
    """A column as strings without the space around them; an empty cell is null."""
    text = as_text(frame, column).str.strip_chars()
    return pl.when(text != "").then(text).alias(column)
