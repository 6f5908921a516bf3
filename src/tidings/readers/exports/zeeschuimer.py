"""What X's own site is sent, as Zeeschuimer captures it and 4CAT passes it on."""

import polars as pl

from tidings.readers.exports.export import Columns, Export, first, is_true, reason
from tidings.readers.exports.x import Tweet, tweet_columns
from tidings.readers.schema import DELETED


def _field(at: str, *paths: str) -> pl.Expr:
    """A post with restricted visibility lies one level deeper."""
    return first(at, *paths, *(f"tweet.{path}" for path in paths))


def _tweet(at: str) -> Tweet:
    user = "core.user_results.result"
    return Tweet(
        id=_field(at, "rest_id", "legacy.id_str"),  # `id` may have been rounded
        text=_field(at, "note_tweet.note_tweet_results.result.text", "legacy.full_text"),
        author=_field(at, f"{user}.core.screen_name", f"{user}.legacy.screen_name", "user.screen_name"),
    )


def _columns(at: str) -> Columns:
    user = "core.user_results.result"
    is_gone = pl.col(at + "__typename").is_in(["TweetTombstone", "TweetUnavailable"])
    return tweet_columns(
        _tweet(at),
        _tweet(at + "legacy.retweeted_status_result.result."),
        time=_field(at, "legacy.created_at"),
        language=_field(at, "legacy.lang"),
        reply_to=_field(at, "legacy.in_reply_to_status_id_str"),
        quote_of=_field(at, "legacy.quoted_status_id_str", "quoted_status_result.result.rest_id"),
        private=is_true(_field(at, f"{user}.privacy.protected", f"{user}.legacy.protected")),
        skip=pl.coalesce(reason(is_true(pl.col(at + "promoted")), "adverts"), reason(is_gone, DELETED)),
    )


def _table_columns() -> Columns:
    # `link` is rebuilt, as it may come from a rounded id; `timestamp` has no zone.
    absent = pl.lit(None, pl.String)
    return tweet_columns(
        Tweet(pl.col("id"), pl.col("body"), pl.col("author"), capped=pl.lit(True)),
        Tweet(absent, absent, pl.when(is_true(pl.col("is_retweet"))).then("retweeted_user")),
        time=pl.coalesce("unix_timestamp", "timestamp"),
        language=pl.col("language_guess"),
        quote_of=pl.col("quote_tweet_id"),
    )


def _marks(at: str) -> tuple[str, ...]:
    return tuple(
        at + path for path in ("rest_id", "tweet.rest_id", "legacy.full_text", "tombstone.__typename")
    )


EXPORTS = (
    Export("X, from Zeeschuimer", _marks("data."), lambda: _columns("data.")),
    Export("X, from 4CAT", _marks(""), lambda: _columns("")),
    Export("X, from 4CAT or Zeeschuimer", ("id body thread_id is_retweet",), _table_columns, tabular=True),
)
