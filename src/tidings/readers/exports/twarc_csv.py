"""The CSV of twarc-csv, and of twarc's older json2csv."""

import polars as pl

from tidings.readers.exports.export import Columns, Export, is_true
from tidings.readers.exports.x import Tweet, tweet_columns


def _columns() -> Columns:
    # A repost's row has the original's words under the reposter's name.
    text, whole = pl.col("text").str.replace_all(r"\n", "\n", literal=True), pl.lit(True)
    return tweet_columns(
        Tweet(pl.col("id"), text, pl.col("author.username"), capped=whole),
        Tweet(pl.col("referenced_tweets.retweeted.id"), text, pl.col("retweeted_username"), capped=whole),
        time=pl.col("created_at"),
        language=pl.col("lang"),
        reply_to=pl.col("referenced_tweets.replied_to.id"),
        quote_of=pl.col("referenced_tweets.quoted.id"),
        private=is_true(pl.col("author.protected")),
    )


def _older_columns() -> Columns:
    def referenced(kind: str, column: str = "id") -> pl.Expr:
        return pl.when(pl.col("tweet_type") == kind).then(f"retweet_or_quote_{column}")

    return tweet_columns(
        Tweet(pl.col("id"), pl.col("text"), pl.col("user_screen_name"), capped=pl.lit(True)),
        Tweet(referenced("retweet"), pl.col("text"), referenced("retweet", "screen_name")),
        time=pl.col("created_at"),
        language=pl.col("lang"),
        reply_to=pl.col("in_reply_to_status_id"),
        quote_of=referenced("quote"),
    )


CSV = Export(
    "X, from twarc-csv",
    ("id text referenced_tweets.retweeted.id", "id text author.username conversation_id"),
    _columns,
    tabular=True,
)
OLDER_CSV = Export(
    "X, from twarc's json2csv", ("id text tweet_type retweet_or_quote_id",), _older_columns, tabular=True
)
