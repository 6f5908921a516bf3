"""Making Polars frames from other values, and changing their columns."""

import re
from typing import Any

import polars as pl

from tidings.readers.columns import header_names
from tidings.readers.drafts import FAULT, FLAGS, LINE, RECORD, Row

_MANY_ROWS = 100_000
_SURROGATE = re.compile("[\ud800-\udfff]")
_PLACEHOLDERS = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None", "<NA>", "NaT", "-"]


def is_frame(value: Any) -> bool:
    return isinstance(value, pl.DataFrame | pl.LazyFrame | pl.Series) or hasattr(value, "iloc")


def numbered_frame(value: Any, name: str) -> pl.DataFrame:
    """A Polars or pandas frame or series, with distinct column names and with its rows numbered."""
    if getattr(value, "ndim", 2) == 1 or isinstance(value, pl.Series):
        value = value.to_frame("text")
    if isinstance(value, pl.DataFrame | pl.LazyFrame):
        value = value.lazy().collect()
        columns = value.get_columns()
    else:
        if any(level and level not in value.columns for level in value.index.names):
            value = value.reset_index()
        columns = [_from_pandas(column) for _, column in value.items()]
    names = header_names(list(map(str, value.columns)), name)
    return with_lines(pl.DataFrame(dict(zip(names, columns, strict=True))))


def _from_pandas(column: Any) -> pl.Series:
    """Polars' own conversion needs pyarrow, and refuses a column of mixed types."""
    values = column.astype(object).where(column.notna(), None).tolist()
    try:
        series = pl.Series(values)
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        return strings(values)
    return strings(values) if series.dtype == pl.Object else series


def frame_of(rows: list[Row]) -> pl.DataFrame:
    """Drafts that were made in Python, as a table."""
    kinds = {LINE: pl.Int64, RECORD: pl.Int64} | dict.fromkeys(FLAGS, pl.Boolean)
    columns = {name: [row.get(name) for row in rows] for name in {"text"}.union(*rows)}
    return pl.DataFrame(
        pl.Series(name, values, kinds[name]) if name in kinds else strings(values).alias(name)
        for name, values in columns.items()
    )


def strings(values: list[Any]) -> pl.Series:
    """Any values as text. Python's strings may hold half of a surrogate pair, which Polars refuses."""
    texts = [value if value is None else str(value) for value in values]
    try:
        return pl.Series(texts, dtype=pl.String)
    except UnicodeError:
        return pl.Series([text and _SURROGATE.sub("\ufffd", text) for text in texts], dtype=pl.String)


def with_lines(frame: pl.DataFrame, lines: pl.Series | int = 1) -> pl.DataFrame:
    """The rows with the columns of their place. `lines` has each row's line, or is the first row's."""
    line = pl.int_range(pl.len()) + lines if isinstance(lines, int) else lines.cast(pl.Int64)
    return frame.with_columns(**{LINE: line, RECORD: pl.lit(None, pl.Int64), FAULT: pl.lit(None, pl.String)})


def selected(frame: pl.DataFrame, *columns: pl.Expr | str, **named: pl.Expr | str) -> pl.DataFrame:
    """As `frame.select`. A lazy query shares the rows among the cores, but planning it pays only for many."""
    if frame.height < _MANY_ROWS:
        return frame.select(*columns, **named)
    return frame.lazy().select(*columns, **named).collect()


def changed(frame: pl.DataFrame, rows: pl.Expr, *columns: pl.Expr, **named: pl.Expr) -> pl.DataFrame:
    """The frame with new values in some rows. Unlike `pl.when`, this computes nothing for the others."""
    if not len(at := selected(frame, rows).to_series().arg_true()):
        return frame
    used = {name for each in (*columns, *named.values()) for name in each.meta.root_names()}
    new = selected(frame[list(used)][at], *columns, **named)
    differing = (column for column in new if not column.equals(frame[column.name][at]))  # a copy is costly
    return frame.with_columns(frame[column.name].clone().scatter(at, column) for column in differing)


def as_text(frame: pl.DataFrame, column: str) -> pl.Expr:
    """A column of any type as strings, with lists and structs as JSON."""
    kind, value = frame.schema[column], pl.col(column)
    if kind.is_nested():
        encoded = pl.struct(v=value).struct.json_encode().str.strip_prefix('{"v":').str.strip_suffix("}")
        return pl.when(value.is_not_null()).then(encoded).alias(column)
    if kind in (pl.Duration, pl.Object):
        return pl.lit(strings(frame[column].to_list())).alias(column)
    return (value.fill_nan(None) if kind.is_float() else value).cast(pl.String, strict=False)


def stripped(frame: pl.DataFrame, column: str) -> pl.Expr:
    """A column as strings without the space around them; an empty cell is null."""
    return as_text(frame, column).str.strip_chars().replace("", None)


def blank_to_null(value: pl.Expr, *more: str) -> pl.Expr:
    """A stripped cell, or null for the words that tools write in an empty one."""
    words = value.str.strip_chars()
    return pl.when(~words.is_in([*_PLACEHOLDERS, *more])).then(words)
