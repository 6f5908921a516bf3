"""Twitter's API v1.1: as twarc and most older collections hold it, in TREC-IS, and in twarc's json2csv."""

import polars as pl

from tidings.readers.drafts import NOT_A_POST, Columns, Export, first, is_true
from tidings.readers.exports.x import Tweet, tweet_columns


def _tweet(at: str) -> Tweet:
    whole = first(at, "extended_tweet.full_text", "full_text")
    # Some clients put the whole text in `text`, and leave the flag set.
    is_short = whole.is_null() & (pl.col(at + "text").str.replace_all(r"&\w+;", "&").str.len_chars() <= 144)
    is_cut = is_true(first(at, "truncated", "isTruncated")) & is_short
    author = first(at, "user.screen_name", "user.screenName")
    return Tweet(first(at, "id_str", "id"), pl.coalesce(whole, at + "text"), author, capped=True, cut=is_cut)


def _columns(at: str = "") -> Columns:
    return tweet_columns(
        _tweet(at),
        _tweet(at + "retweeted_status."),
        # TREC-IS's `createdAt` is in an unnamed zone, so there the id gives the time.
        time=at + "created_at",
        written=at + "retweeted_status.created_at",
        language=at + "lang",
        reply_to=first(at, "in_reply_to_status_id_str", "in_reply_to_status_id", "inReplyToStatusId"),
        quote_of=first(at, "quoted_status_id_str", "quoted_status.id_str", "quotedStatusId"),
        private=is_true(pl.col(at + "user.protected")) & (not at),  # TREC-IS is a published collection
    )


def _csv_columns() -> Columns:
    def referenced(kind: str, column: str = "id") -> pl.Expr:
        return pl.when(pl.col("tweet_type") == kind).then(f"retweet_or_quote_{column}")

    return tweet_columns(
        Tweet(pl.col("id"), pl.col("text"), pl.col("user_screen_name"), capped=True),
        Tweet(referenced("retweet"), pl.col("text"), referenced("retweet", "screen_name")),
        time="created_at",
        language="lang",
        reply_to="in_reply_to_status_id",
        quote_of=referenced("quote"),
    )


def _notice_columns() -> Columns:
    return {"skip": pl.lit(NOT_A_POST), "platform": pl.lit("x"), "deletes": pl.col("delete.status.id_str")}


_BESIDE_TEXT = ("id_str user.screen_name", "id retweeted_status.id", "id_str retweeted_status.id_str")
_MARKS = [f"{text} {others}" for text in ("text", "full_text") for others in _BESIDE_TEXT]
EXPORTS = (
    Export("TREC-IS", ["allProperties/id"], lambda: _columns("allProperties/")),
    Export("X, API v1.1", _MARKS, _columns, tabular=True),
    Export("X, stream notices", ["delete.status.id_str", "limit.track"], _notice_columns),
    Export("X, from json2csv", ["id text tweet_type retweet_or_quote_id"], _csv_columns, tabular=True),
)
