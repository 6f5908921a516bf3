"""snscrape's JSON lines for X."""

import polars as pl

from tidings.readers.drafts import DELETED, Columns, Export, first, reason
from tidings.readers.exports.x import Tweet, tweet_columns


def _tweet(at: str) -> Tweet:
    return Tweet(pl.col(at + "id"), first(at, "rawContent", "content"), pl.col(at + "user.username"))


def _columns() -> Columns:
    return tweet_columns(
        _tweet(""),
        _tweet("retweetedTweet."),
        time="date",
        written="retweetedTweet.date",
        language="lang",
        reply_to="inReplyToTweetId",
        quote_of="quotedTweet.id",
        private="user.protected",
        skip=reason(pl.col("_type").str.contains("Tombstone|TweetRef"), DELETED),
    )


EXPORTS = (Export("X, from snscrape", ["id renderedContent", "_type id conversationId"], _columns),)
