"""Drafts: records under the document table's names, before they are cleaned and merged."""

import polars as pl

from tidings.documents import SCHEMA
from tidings.readers.columns import FAULT, LINE, RECORD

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
PLACES = pl.Schema({LINE: pl.Int64(), RECORD: pl.Int64(), FAULT: pl.String()})

# Why a record is left out, as the account words it after a number.
BAD = "unreadable"
DELETED = "deleted"
PRIVATE = "private"
DUPLICATE = "repeated"
NO_TEXT = "without text"
NOT_A_POST = "not posts"
ORPHAN = "reposts of absent posts"


def completed(draft: pl.DataFrame, schema: pl.Schema = DRAFT) -> pl.DataFrame:
    """With every column of the schema, in its order; a flag that is not set is false."""
    absent = {name: pl.lit(None, kind) for name, kind in schema.items() if name not in draft.columns}
    return draft.with_columns(**absent).select(
        pl.col(name).cast(kind).fill_null(False) if kind == pl.Boolean else pl.col(name).cast(kind)
        for name, kind in schema.items()
    )
