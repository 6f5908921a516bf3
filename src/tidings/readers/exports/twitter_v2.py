"""X's API v2, as twarc2 writes it: pages, a stream, or flattened."""

import polars as pl

from tidings.readers.columns import PLACE, RECORD
from tidings.readers.exports.export import Columns, Export, is_true, objects
from tidings.readers.exports.x import Tweet, tweet_columns

_NOTE = pl.Struct({"text": pl.String})
_USER = pl.Struct({"username": pl.String, "protected": pl.String})
_REFERENCES = objects("type", "id", "text", note_tweet=_NOTE, author=_USER)
_POSTS = objects(
    "id", "text", "created_at", "lang", "author_id", note_tweet=_NOTE, referenced_tweets=_REFERENCES
)
_POST = pl.Struct(_POSTS.inner.to_schema())  # type: ignore[union-attr]
_INCLUDES = {"includes.users": objects("id", "username", "protected"), "includes.tweets": _POSTS}


def _referenced(kind: str) -> pl.Expr:
    return pl.col("referenced_tweets").list.filter(pl.element().struct["type"] == kind).list.first()


def _tweet(id: pl.Expr, text: pl.Expr, note: pl.Expr, author: pl.Expr) -> Tweet:
    return Tweet(id, pl.coalesce(note, text), author, capped=note.is_null())


def _columns() -> Columns:
    original = pl.col("original").struct
    return tweet_columns(
        _tweet(pl.col("id"), pl.col("text"), pl.col("note_tweet.text"), pl.col("author.username")),
        _tweet(
            original["id"],
            original["text"],
            original["note_tweet"].struct["text"],
            original["author"].struct["username"],
        ),
        time=pl.col("created_at"),
        language=pl.col("lang"),
        reply_to=_referenced("replied_to").struct["id"],
        quote_of=_referenced("quoted").struct["id"],
        private=is_true(pl.col("author.protected")),
    )


def _flatten(pages: pl.DataFrame) -> pl.DataFrame:
    """Join each post to its author and its original. What a page includes is context, and is not read."""

    def included(column: str) -> pl.DataFrame:
        return pages[column].explode().struct.unnest().drop_nulls("id").unique("id", keep="first")

    users = included("includes.users").select(author_id="id", author=pl.struct("username", "protected"))
    originals = included("includes.tweets").join(users, on="author_id", how="left")
    originals = originals.select(reposted="id", original=pl.struct("id", "text", "note_tweet", "author"))
    return (
        pages.select(*PLACE, "data")
        .with_columns(pl.int_ranges(1, pl.col("data").list.len() + 1).alias(RECORD))
        .explode("data", RECORD)
        .unnest("data")
        .with_columns(reposted=_referenced("retweeted").struct["id"])
        .join(users, on="author_id", how="left", maintain_order="left")
        .join(originals, on="reposted", how="left", maintain_order="left")
        .with_columns(pl.col("original").struct.with_fields(id="reposted").fill_null(_bare_reference()))
        .unnest("author", "note_tweet", separator=".")
    )


def _bare_reference() -> pl.Expr:
    return pl.struct(
        id="reposted",
        text=pl.lit(None, pl.String),
        note_tweet=pl.lit(None, _NOTE),
        author=pl.lit(None, _USER),
    )


PAGES = Export(
    "X, API v2 pages",
    ("data includes.users", "data meta.newest_id", "data __twarc.version"),
    _columns,
    {"data": _POSTS, **_INCLUDES},
    _flatten,
)
STREAM = Export(
    "X, API v2 stream",
    (
        "data.id data.text includes.users",
        "data.id data.text matching_rules",
        "data.id data.text data.author_id",
    ),
    _columns,
    {"data": _POST, **_INCLUDES},
    lambda lines: _flatten(lines.with_columns(pl.concat_list("data"))),
)
FLAT = Export(
    "X, API v2",
    tuple(
        f"id text {other}"
        for other in (
            "edit_history_tweet_ids",
            "referenced_tweets",
            "__twarc.version",
            "author_id author.username",
        )
    ),
    _columns,
    {"referenced_tweets": _REFERENCES},
    lambda posts: posts.with_columns(original=_referenced("retweeted")),
)
