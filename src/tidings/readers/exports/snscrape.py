"""snscrape's JSON lines for X."""

import polars as pl

from tidings.readers.drafts import DELETED, Columns, Export, first, is_true, reason
from tidings.readers.exports.x import Tweet, tweet_columns


def _tweet(at: str) -> Tweet:
    return Tweet(pl.col(at + "id"), first(at, "rawContent", "content"), pl.col(at + "user.username"))


def _columns() -> Columns:
    return tweet_columns(
        _tweet(""),
        _tweet("retweetedTweet."),
        time=pl.col("date"),
        written=pl.col("retweetedTweet.date"),
        language=pl.col("lang"),
        reply_to=pl.col("inReplyToTweetId"),
        quote_of=pl.col("quotedTweet.id"),
        private=is_true(pl.col("user.protected")),
        skip=reason(pl.col("_type").str.contains("Tombstone|TweetRef"), DELETED),
    )


EXPORTS = (Export("X, from snscrape", ("id renderedContent", "_type id conversationId"), _columns),)
