"""Mastodon's statuses."""

import polars as pl

from tidings.readers.exports.export import Columns, Export
from tidings.readers.markup import without_tags

_QUOTE_LINK = "|".join(rf'(?s:<{tag} class="quote-inline">.*?</a></{tag}>)' for tag in ("p", "span"))


def _columns() -> Columns:
    is_boost = pl.col("reblog.id").is_not_null()

    def written(*paths: str) -> pl.Expr:
        return (
            pl.when(is_boost)
            .then(pl.coalesce(f"reblog.{path}" for path in paths))
            .otherwise(pl.coalesce(paths))
        )

    return {
        "id": pl.col("id"),
        "platform": pl.lit("mastodon"),
        "key": "mastodon " + pl.col("uri"),  # each server has its own id for a post
        "text": without_tags(written("content").str.replace_all(_QUOTE_LINK, "")),
        "title": written("spoiler_text"),
        "time": pl.col("created_at"),
        "written": pl.col("reblog.created_at"),
        "edited": written("edited_at"),
        "author": written("account.acct"),
        "url": written("url", "uri"),
        "language": written("language"),
        "repost_of": pl.col("reblog.id"),
        "reposted_by": pl.when(is_boost).then("account.acct"),
        "reply_to": pl.col("in_reply_to_id"),
        "quote_of": pl.coalesce("quote.quoted_status.id", "quote.status.id", "quote.quoted_status_id"),
        "private": pl.any_horizontal(
            pl.col(at + "visibility").is_in(["private", "direct"]) for at in ("", "reblog.")
        ),
    }


STATUSES = Export(
    "Mastodon statuses", ("id account.acct content", "id account.acct reblog.id"), _columns, tabular=True
)
