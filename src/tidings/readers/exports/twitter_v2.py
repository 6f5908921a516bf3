"""X's API v2, as twarc2 writes it: pages, a stream, flattened, or through twarc-csv."""

from typing import Any

import polars as pl

from tidings.readers.drafts import Columns, Export, objects
from tidings.readers.exports.x import Tweet, tweet_columns

_KEYS = ("id", "text", "note_tweet", "created_at", "lang")
_BESIDE_DATA = {"includes", "matching_rules"}
_NOTE, _AUTHOR = pl.Struct({"text": pl.String}), pl.Struct({"username": pl.String})
_LISTS = {"referenced_tweets": objects("type", "id", "text", note_tweet=_NOTE, author=_AUTHOR)}


def _flattened(page: Any) -> list[Any] | None:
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
        time="created_at",
        language="lang",
        reply_to=_referenced("replied_to").struct["id"],
        quote_of=_referenced("quoted").struct["id"],
        private="author.protected",
    )


def _csv_columns() -> Columns:
    # A repost's row has the original's words under the reposter's name.
    text = pl.col("text").str.replace_all(r"\n", "\n", literal=True)
    return tweet_columns(
        Tweet(pl.col("id"), text, pl.col("author.username"), capped=True),
        Tweet(pl.col("referenced_tweets.retweeted.id"), text, pl.col("retweeted_username"), capped=True),
        time="created_at",
        language="lang",
        reply_to="referenced_tweets.replied_to.id",
        quote_of="referenced_tweets.quoted.id",
        private="author.protected",
    )


_MARKS = ["edit_history_tweet_ids", "referenced_tweets", "__twarc.version", "author_id author.username"]
_CSV_MARKS = ["id text referenced_tweets.retweeted.id", "id text author.username conversation_id"]
EXPORTS = (
    Export("X, API v2", [f"id text {mark}" for mark in _MARKS], _columns, _LISTS, unpack=_flattened),
    Export("X, from twarc-csv", _CSV_MARKS, _csv_columns, tabular=True),
)
