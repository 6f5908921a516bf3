"""Reddit's submissions and comments, from the dumps or from the API's listings."""

from typing import Any

import polars as pl

from tidings.readers.drafts import DELETED, Columns, Export, is_true, objects, reason

_GONE = r"(?i)^\s*\[ ?(?:removed|deleted)(?: by \w+)? ?\]\s*$"
_PARENTS = objects("id", "title", "selftext", "author", "permalink", "created_utc")


def _listed(value: Any) -> list[Any] | None:
    """What a listing holds, with the replies that a thread nests in each comment; None for other JSON."""
    match value:
        case {"kind": "Listing", "data": {"children": list(children)}}:
            return [each for child in children for each in _listed(child) or [child]]
        case {"kind": "t1" | "t3" | "more", "data": dict(post)}:
            return [post | {"replies": None}, *(_listed(post.get("replies")) or ())]
    return None


def _own_words(markdown: pl.Expr) -> pl.Expr:
    """Markdown without its marks, the lines quoted from someone else, and what was struck out."""
    return (
        markdown.str.replace_all(r"(?:&gt;|>)!(.*?)!(?:&lt;|<)", "$1")
        .str.replace_all(r"(?m)^ {0,3}(?:&gt;|>)(?:[^0-9\n].*)?$|~~.+?~~|^#{1,6} |&(?:amp;)?#x200B;", "")
        .str.replace_all(r"\[([^\[\]\n]*)\]\((https?://[^\s)]+)\)", "$1 $2")
        .str.replace_all(r"\*\*(\S.*?)\*\*|\B\*([^\s*](?:[^*\n]*[^\s*])?)\*\B|\\([\\*_#\[\]().~-])", "$1$2$3")
        .str.strip_chars()
    )


def _submission(title: pl.Expr, body: pl.Expr) -> pl.Expr:
    return title + ("\n" + _own_words(body)).fill_null("")


def _columns() -> Columns:
    id, title, body, selftext = (pl.col(name) for name in ("id", "title", "body", "selftext"))
    parent = pl.col("crosspost_parent_list").list.first().struct
    is_crosspost = parent["title"].is_not_null()
    crossposted = _submission(parent["title"], parent["selftext"])
    poster, author = (name.replace("[deleted]", None) for name in (pl.col("author"), parent["author"]))
    thread = "/comments/" + pl.col("link_id").str.strip_prefix("t3_") + "/_/" + id
    path = pl.coalesce(parent["permalink"], "permalink", thread, "/comments/" + id)
    is_gone = pl.any_horizontal(
        *(text.str.contains(_GONE) for text in (body, selftext, title, parent["selftext"])),
        pl.col("removed_by_category").is_not_null(),
        is_true(pl.col("_meta.was_deleted_later")),
    )
    return {
        "id": id,
        "platform": pl.lit("reddit"),
        "key": pl.when(title.is_null()).then("reddit t1_" + id).otherwise("reddit t3_" + id),
        "text": pl.coalesce(crossposted, _submission(title, selftext), _own_words(body)),
        "time": "created_utc",
        "written": parent["created_utc"],
        "edited": "edited",
        "author": pl.when(is_crosspost).then(author).otherwise(poster),
        "url": pl.when(path.str.starts_with("/")).then("https://www.reddit.com" + path).otherwise(path),
        "repost_of": parent["id"],
        "reposted_by": pl.when(is_crosspost).then(poster),
        "reply_to": pl.col("parent_id").str.replace(r"^t[13]_", ""),
        "private": pl.col("subreddit_type") == "private",
        "skip": reason(is_gone, DELETED),
    }


_SUBMISSION = ("id created_utc title selftext", "id created_utc title subreddit")
_MARKS = [*_SUBMISSION, "id body link_id", "id created_utc body subreddit"]
EXPORTS = (
    Export("Reddit", _MARKS, _columns, {"crosspost_parent_list": _PARENTS}, tabular=True, unpack=_listed),
    Export("Reddit", ["count children id"], lambda: {"skip": pl.lit("links to more comments")}),
)
