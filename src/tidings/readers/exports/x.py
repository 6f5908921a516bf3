"""What the exports of X have in common."""

from typing import NamedTuple

import polars as pl

from tidings.readers.drafts import Columns, on_platform

_FIRST_TIMED_ID, _ID_EPOCH_MS = 30_000_000_000_000, 1_288_834_974_657


class Tweet(NamedTuple):
    """Where a post's own fields are. `capped` and `cut` are as in a draft."""

    id: pl.Expr
    text: pl.Expr
    author: pl.Expr
    capped: pl.Expr | bool = False
    cut: pl.Expr | bool = False


def time_of(id: pl.Expr) -> pl.Expr:
    """When a post was written. Since November 2010, an id begins with that millisecond."""
    number = id.cast(pl.Int64, strict=False)
    seconds = pl.when(number > _FIRST_TIMED_ID).then((number // (1 << 22) + _ID_EPOCH_MS) // 1000)
    return (seconds * 1_000_000).cast(pl.Datetime("us", "UTC"))


def tweet_columns(own: Tweet, original: Tweet, time: pl.Expr | str, **more: pl.Expr | str) -> Columns:
    """The draft of a post, which takes the words of its `original` if it is a repost."""
    is_repost = original.id.is_not_null() | original.author.is_not_null()
    has_words = original.text.is_not_null()
    own_id, original_id = (it.id.str.extract(r"""^\s*(?:'|=")?([0-9]+)"?\s*$""") for it in (own, original))

    def link(author: pl.Expr, id: pl.Expr) -> pl.Expr:
        return "https://x.com/" + author.str.extract(r"^@?(\w+)$").fill_null("i") + "/status/" + id

    return {
        **on_platform("x", own_id),
        "id": own.id,
        "text": pl.coalesce(original.text, own.text),
        "posted": own.text,
        "time": pl.coalesce(time, time_of(own_id).dt.epoch("s").cast(pl.String)),
        # Where only an `RT @name:` gives the author, `texts` finds it.
        "author": pl.when(is_repost).then(original.author).otherwise(own.author),
        "link": pl.coalesce(link(original.author, original_id), link(own.author, own_id)),
        "repost_of": original.id,
        "reposted_by": pl.when(is_repost).then(own.author),
        "cut": pl.when(has_words).then(original.cut).otherwise(own.cut),
        "capped": pl.when(has_words).then(original.capped).otherwise(own.capped),
        **more,
    }
