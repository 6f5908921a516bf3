"""X's API v2, as twarc2 writes it: pages, a stream, or flattened."""

from typing import Any

import polars as pl

from tidings.readers.exports.export import Columns, Export, is_true, objects
from tidings.readers.exports.x import Tweet, tweet_columns

_KEYS = ("id", "text", "note_tweet", "created_at", "lang")
_BESIDE_DATA = {"includes", "matching_rules"}
_REFERENCES = objects(
    "type", "id", "text", note_tweet=pl.Struct({"text": pl.String}), author=pl.Struct({"username": pl.String})
)


def flattened(page: Any) -> list[Any] | None:
    """A page's posts, each with its author and its original; None for other JSON."""
    match page:
        case {"data": {"id": _, "text": _} as one} if "author_id" in one or page.keys() & _BESIDE_DATA:
            posts = [one]
        case {"includes": {"users": _}} | {"meta": {"newest_id": _}} | {"__twarc": _}:
            posts = _objects(page, "data")
        case _:
            posts = []
    if not posts:
        return None
    users = {str(user.get("id")): user for user in _objects(page.get("includes"), "users")}
    originals = {str(post.get("id")): post for post in _objects(page.get("includes"), "tweets")}

    def flat(post: dict[str, Any]) -> dict[str, Any]:
        user = users.get(str(post.get("author_id")), {})
        author = {"username": user.get("username"), "protected": user.get("protected")}
        return {key: post.get(key) for key in _KEYS} | {"author": author}

    def references(post: dict[str, Any]) -> list[Any]:
        return [flat(originals.get(str(it.get("id")), {})) | it for it in _objects(post, "referenced_tweets")]

    return [flat(post) | {"referenced_tweets": references(post)} for post in posts]


def _objects(parent: Any, key: str) -> list[dict[str, Any]]:
    items = parent.get(key) if isinstance(parent, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _referenced(kind: str) -> pl.Expr:
    return pl.col("referenced_tweets").list.filter(pl.element().struct["type"] == kind).list.first()


def _tweet(id: pl.Expr, text: pl.Expr, note: pl.Expr, author: pl.Expr) -> Tweet:
    return Tweet(id, pl.coalesce(note, text), author, capped=note.is_null())


def _columns() -> Columns:
    original = _referenced("retweeted").struct
    note, author = original["note_tweet"].struct["text"], original["author"].struct["username"]
    return tweet_columns(
        _tweet(pl.col("id"), pl.col("text"), pl.col("note_tweet.text"), pl.col("author.username")),
        _tweet(original["id"], original["text"], note, author),
        time=pl.col("created_at"),
        language=pl.col("lang"),
        reply_to=_referenced("replied_to").struct["id"],
        quote_of=_referenced("quoted").struct["id"],
        private=is_true(pl.col("author.protected")),
    )


_MARKS = ("edit_history_tweet_ids", "referenced_tweets", "__twarc.version", "author_id author.username")
POSTS = Export(
    "X, API v2", tuple(f"id text {mark}" for mark in _MARKS), _columns, {"referenced_tweets": _REFERENCES}
)
