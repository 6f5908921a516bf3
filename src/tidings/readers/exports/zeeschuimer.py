"""What X's own site is sent, as Zeeschuimer captures it and 4CAT passes it on."""

import polars as pl

from tidings.readers.drafts import DELETED, Columns, Export, first, is_true, reason
from tidings.readers.exports.x import Tweet, tweet_columns

_USER = "core.user_results.result"


def _field(at: str, *paths: str) -> pl.Expr:
    """The first of these paths. In a post with restricted visibility, they lie one level deeper."""
    return first(at, *paths, *(f"tweet.{path}" for path in paths))


def _tweet(at: str) -> Tweet:
    return Tweet(
        id=_field(at, "rest_id", "legacy.id_str"),  # `id` may have been rounded
        text=_field(at, "note_tweet.note_tweet_results.result.text", "legacy.full_text"),
        author=_field(at, f"{_USER}.core.screen_name", f"{_USER}.legacy.screen_name", "user.screen_name"),
    )


def _columns(at: str) -> Columns:
    is_gone = pl.col(at + "__typename").is_in(["TweetTombstone", "TweetUnavailable"])
    return tweet_columns(
        _tweet(at),
        _tweet(at + "legacy.retweeted_status_result.result."),
        time=_field(at, "legacy.created_at"),
        language=_field(at, "legacy.lang"),
        reply_to=_field(at, "legacy.in_reply_to_status_id_str"),
        quote_of=_field(at, "legacy.quoted_status_id_str", "quoted_status_result.result.rest_id"),
        private=is_true(_field(at, f"{_USER}.privacy.protected", f"{_USER}.legacy.protected")),
        skip=pl.coalesce(reason(is_true(pl.col(at + "promoted")), "adverts"), reason(is_gone, DELETED)),
    )


def _table_columns() -> Columns:
    # `link` is rebuilt, as it may come from a rounded id; `timestamp` has no zone.
    absent = pl.lit(None, pl.String)
    return tweet_columns(
        Tweet(pl.col("id"), pl.col("body"), pl.col("author"), capped=True),
        Tweet(absent, absent, pl.when(is_true(pl.col("is_retweet"))).then("retweeted_user")),
        time=pl.coalesce("unix_timestamp", "timestamp"),
        language="language_guess",
        quote_of="quote_tweet_id",
    )


_MARKS = ["rest_id", "tweet.rest_id", "legacy.full_text", "tombstone.__typename"]
EXPORTS = (
    Export("X, from Zeeschuimer", [f"data.{mark}" for mark in _MARKS], lambda: _columns("data.")),
    Export("X, from 4CAT", _MARKS, lambda: _columns("")),
    Export("X, from 4CAT or Zeeschuimer", ["id body thread_id is_retweet"], _table_columns, tabular=True),
)
