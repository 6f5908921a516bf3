"""Twitter's API v1.1, as twarc and most older collections hold it, and as TREC-IS wraps it."""

import polars as pl

from tidings.readers.exports.export import Columns, Export, first, is_true
from tidings.readers.exports.x import Tweet, tweet_columns
from tidings.readers.schema import NOT_A_POST


def _tweet(at: str) -> Tweet:
    whole = first(at, "extended_tweet.full_text", "full_text")
    # Some clients put the whole text in `text`, and leave the flag set.
    is_short = whole.is_null() & (pl.col(at + "text").str.replace_all(r"&\w+;", "&").str.len_chars() <= 144)
    return Tweet(
        id=first(at, "id_str", "id"),
        text=pl.coalesce(whole, at + "text"),
        author=first(at, "user.screen_name", "user.screenName"),
        cut=is_true(first(at, "truncated", "isTruncated")) & is_short,
        capped=pl.lit(True),
    )


def _columns(at: str = "") -> Columns:
    return tweet_columns(
        _tweet(at),
        _tweet(at + "retweeted_status."),
        # TREC-IS's `createdAt` is in an unnamed zone, so there the id gives the time.
        time=pl.col(at + "created_at"),
        written=pl.col(at + "retweeted_status.created_at"),
        language=pl.col(at + "lang"),
        reply_to=first(at, "in_reply_to_status_id_str", "in_reply_to_status_id", "inReplyToStatusId"),
        quote_of=first(at, "quoted_status_id_str", "quoted_status.id_str", "quotedStatusId"),
    )


V1 = Export(
    "X, API v1.1",
    tuple(
        f"{text} {other}"
        for text in ("text", "full_text")
        for other in ("id_str user.screen_name", "id retweeted_status.id", "id_str retweeted_status.id_str")
    ),
    lambda: _columns() | {"private": is_true(pl.col("user.protected"))},
    tabular=True,
)
TREC_IS = Export("TREC-IS", ("allProperties/id",), lambda: _columns("allProperties/"))
NOTICES = Export(
    "X, stream notices",
    ("delete.status.id_str", "limit.track"),
    lambda: {"skip": pl.lit(NOT_A_POST), "platform": pl.lit("x"), "deletes": pl.col("delete.status.id_str")},
)
