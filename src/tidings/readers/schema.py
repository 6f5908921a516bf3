"""Drafts: records under the document table's names, before they are cleaned and merged."""

import re
from typing import Any

import polars as pl

from tidings.documents import SCHEMA
from tidings.readers.columns import FAULT, FILE, LINE, RECORD

# What a format can say about a record, beyond the document's own fields.
DRAFT = pl.Schema(
    {
        **SCHEMA,
        "posted": pl.String(),  # the record's own text, where `text` is that of the post that it repeats
        "written": pl.Datetime("us", "UTC"),  # the original's time: a draft's `time` is the record's own
        "key": pl.String(),  # where the platform vouches for it: records that share one are the same post
        "edited": pl.Datetime("us", "UTC"),  # of several versions, the last is kept
        "deletes": pl.String(),  # the id of a post, on the same platform, that this record withdraws
        "skip": pl.String(),  # why the record is no document
        "private": pl.Boolean(),
        "capped": pl.Boolean(),  # this export cuts a long post without a sign
        "clean": pl.Boolean(),  # it was read before, so its text must not be decoded again
        "excerpt": pl.Boolean(),  # a line of a brief, whose id is its document's
    }
)
PLACES = pl.Schema({LINE: pl.Int64(), RECORD: pl.Int64(), FAULT: pl.String(), FILE: pl.String()})
Row = dict[str, Any]  # one draft, from a format that is read in Python

# Why a record is left out, as the account words it after a number.
BAD = "unreadable"
DELETED = "deleted"
PRIVATE = "private"
DUPLICATE = "repeated"
NO_TEXT = "without text"
NOT_A_POST = "not posts"
ORPHAN = "reposts of absent posts"

_SURROGATE = re.compile("[\ud800-\udfff]")


def completed(draft: pl.DataFrame) -> pl.DataFrame:
    """With every column of a draft, in order; a flag that is not set is false."""
    present = {name: kind for name, kind in DRAFT.items() if name in draft.columns}
    flags = [name for name, kind in DRAFT.items() if kind == pl.Boolean]
    absent = {name: pl.lit(None, kind) for name, kind in DRAFT.items() if name not in present}
    whole = draft.cast(pl.Schema(present)).with_columns(**absent)
    return whole.with_columns(pl.col(flags).fill_null(False)).select(DRAFT.names())


def frame_of(rows: list[Row]) -> pl.DataFrame:
    """Rows as a table. Times are still text."""
    columns = {
        name: [row.get(name) for row in rows] for name in {"text", *(key for row in rows for key in row)}
    }
    return pl.DataFrame(
        pl.Series(name, values, kind)
        if (kind := DRAFT.get(name) or PLACES.get(name)) in (pl.Boolean, pl.Int64)
        else strings(values).alias(name)
        for name, values in columns.items()
    )


def strings(values: list[Any]) -> pl.Series:
    """Any values as text. Python's strings may hold half of a surrogate pair, which Polars refuses."""
    texts = (value if value is None else str(value) for value in values)
    return pl.Series(
        [text and (text if text.isascii() else _SURROGATE.sub("\ufffd", text)) for text in texts],
        dtype=pl.String,
    )
