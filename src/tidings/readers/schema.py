"""The columns of a draft: a record under the document table's names, before it is cleaned and merged."""

from typing import Any

import polars as pl

from tidings.documents import SCHEMA

# What a format can say about a record, beyond the document's own fields.
DRAFT = pl.Schema(
    {
        **SCHEMA,
        "posted": pl.String(),  # the record's own text, where `text` is that of the post that it repeats
        "written": pl.Datetime("us", "UTC"),  # the original's time: a draft's `time` is the record's own
        "key": pl.String(),  # records with the same key are the same post
        "edited": pl.Datetime("us", "UTC"),  # of several versions, the last is kept
        "deletes": pl.String(),  # the id of a post, on the same platform, that this record withdraws
        "skip": pl.String(),  # why the record is no document
        "private": pl.Boolean(),
        "capped": pl.Boolean(),  # this export cuts a long post without a sign
        "clean": pl.Boolean(),  # it was read before, so its text must not be decoded again
        "excerpt": pl.Boolean(),  # a line of a brief, which keeps the id of its document
    }
)
FLAGS = [name for name, kind in DRAFT.items() if kind == pl.Boolean]
KINDS = ("post", "article")

# Columns that say where a record is, for messages. `checks` removes them.
FILE = "#file"
LINE = "#line"
RECORD = "#record"  # which of the records on that line, where there are several
FAULT = "#fault"  # why the record cannot be read
PLACE = (LINE, RECORD, FAULT)

Row = dict[str, Any]  # one draft, from a format that is read in Python
Drafts = pl.DataFrame | list[Row]  # times are still text, and any column may be absent

# Why a record is left out, as the account words it after a number.
BAD = "unreadable"
DELETED = "deleted"
PRIVATE = "private"
DUPLICATE = "repeated"
NO_TEXT = "without text"
NOT_A_POST = "not posts"
ORPHAN = "reposts of absent posts"


def completed(draft: pl.DataFrame) -> pl.DataFrame:
    """The draft with exactly the columns of `DRAFT`. A flag that is not set is false."""
    columns = {name: pl.lit(False if name in FLAGS else None, kind) for name, kind in DRAFT.items()}
    for name in DRAFT.keys() & draft.columns:
        columns[name] = pl.col(name).fill_null(False) if name in FLAGS else pl.col(name).cast(DRAFT[name])
    return draft.with_columns(**columns)[DRAFT.names()]


def place(row: Row) -> str:
    """Where a record is, for a message."""
    numbers = {"line": row.get(LINE), "record": row.get(RECORD)}
    return ", ".join([row[FILE], *(f"{unit} {number}" for unit, number in numbers.items() if number)])
