"""Mastodon's statuses, and the `outbox.json` of an account's archive."""

import re
from typing import Any

import polars as pl

from tidings.readers.drafts import NOT_A_POST, ORPHAN, Columns, Export, Row, first, in_python
from tidings.readers.markup import html_text


def _columns() -> Columns:
    is_boost = pl.col("reblog.id").is_not_null()

    def written(*paths: str) -> pl.Expr:
        return pl.when(is_boost).then(first("reblog.", *paths)).otherwise(first("", *paths))

    def is_private(path: str) -> pl.Expr:
        return pl.col(path).is_in(["private", "direct"])

    return {
        "id": "id",
        "platform": pl.lit("mastodon"),
        "key": "mastodon " + pl.col("uri"),  # each server has its own id for a post
        "text": written("content").map_elements(html_text, pl.String),
        "title": written("spoiler_text"),
        "time": "created_at",
        "written": "reblog.created_at",
        "edited": written("edited_at"),
        "author": written("account.acct"),
        "url": written("url", "uri"),
        "language": written("language"),
        "repost_of": "reblog.id",
        "reposted_by": pl.when(is_boost).then("account.acct"),
        "reply_to": "in_reply_to_id",
        "quote_of": pl.coalesce("quote.quoted_status.id", "quote.status.id", "quote.quoted_status_id"),
        "private": is_private("visibility") | is_private("reblog.visibility"),
    }


def _outbox(collection: Any) -> list[Row] | None:
    match collection:
        case {"orderedItems": list(activities)}:
            return list(map(_activity, activities))
    return None


def _activity(activity: Any) -> Row:
    match activity:
        case {"type": "Create", "actor": str(actor), "object": {"id": str(uri), "content": str()} as note}:
            post = activity | note
        case {"type": "Announce"}:  # a boost has only the original's address
            return {"skip": ORPHAN}
        case _:
            return {"skip": NOT_A_POST}
    audience, languages = f"{post.get('to', ['Public'])}{post.get('cc')}", note.get("contentMap")
    return {
        "id": uri.rpartition("/")[2],
        "platform": "mastodon",
        "key": f"mastodon {uri}",
        "text": html_text(note["content"]),
        "title": note.get("summary"),
        "time": post.get("published"),
        "edited": note.get("updated"),
        "author": re.sub(r"^https?://([^/]+)/.*?([^/@]+)$", r"\2@\1", actor),
        "url": note.get("url") or uri,
        "language": next(iter(languages), None) if isinstance(languages, dict) else None,
        "reply_to": str(note.get("inReplyTo") or "").rpartition("/")[2] or None,
        "private": not re.search("[#:']Public'", audience),
    }


_MARKS = ["id account.acct content", "id account.acct reblog.id"]
EXPORTS = (
    Export("Mastodon statuses", _MARKS, _columns, tabular=True),
    in_python("Mastodon's archive", _outbox),
)
