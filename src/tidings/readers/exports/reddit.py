"""Reddit's submissions and comments, from the dumps or from the API's listings."""

from typing import Any

import polars as pl

from tidings.readers.drafts import DELETED
from tidings.readers.exports.export import Columns, Export, is_true, objects, reason

_GONE = r"(?i)^\s*\[ ?(?:removed|deleted)(?: by \w+)? ?\]\s*$"
_PARENTS = objects("id", "title", "selftext", "author", "permalink", "created_utc")


def listed(listing: Any) -> list[Any] | None:
    """What a listing holds, with the replies that a thread nests in each comment; None for other JSON."""
    match listing:
        case {"kind": "Listing", "data": {"children": list(children)}}:
            return [each for child in children for each in _with_replies(child)]
    return None


def _with_replies(child: Any) -> list[Any]:
    match child:
        case {"data": {"replies": dict(replies), **own}}:
            return [child | {"data": own}, *(listed(replies) or ())]
    return [child]


def _own_words(markdown: pl.Expr) -> pl.Expr:
    """Without marks, without the lines quoted from someone else, and without what was struck out."""
    return (
        markdown.str.replace_all(r"(?:&gt;|>)!(.*?)!(?:&lt;|<)", "$1")
        .str.replace_all(r"(?m)^ {0,3}(?:&gt;|>)(?:[^0-9\n].*)?$|~~.+?~~|^#{1,6} |&(?:amp;)?#x200B;", "")
        .str.replace_all(r"\[([^\[\]\n]*)\]\((https?://[^\s)]+)\)", "$1 $2")
        .str.replace_all(r"\*\*(\S.*?)\*\*|\B\*([^\s*](?:[^*\n]*[^\s*])?)\*\B|\\([\\*_#\[\]().~-])", "$1$2$3")
        .str.strip_chars()
    )


def _submission(title: pl.Expr, body: pl.Expr) -> pl.Expr:
    return title + ("\n" + _own_words(body)).fill_null("")


def _columns(at: str = "") -> Columns:
    id, title, body, selftext = (pl.col(at + name) for name in ("id", "title", "body", "selftext"))
    parent = pl.col(at + "crosspost_parent_list").list.first().struct
    is_crosspost = parent["title"].is_not_null()
    poster, author = (
        pl.when(name != "[deleted]").then(name) for name in (pl.col(at + "author"), parent["author"])
    )
    thread = "/comments/" + pl.col(at + "link_id").str.strip_prefix("t3_") + "/_/" + id
    path = pl.coalesce(parent["permalink"], at + "permalink", thread, "/comments/" + id)
    is_gone = pl.any_horizontal(
        *(text.str.contains(_GONE) for text in (body, selftext, title, parent["selftext"])),
        pl.col(at + "removed_by_category").is_not_null(),
        is_true(pl.col(at + "_meta.was_deleted_later")),
    )
    return {
        "id": id,
        "platform": pl.lit("reddit"),
        "key": pl.when(title.is_null()).then("reddit t1_" + id).otherwise("reddit t3_" + id),
        "text": pl.coalesce(
            _submission(parent["title"], parent["selftext"]), _submission(title, selftext), _own_words(body)
        ),
        "time": pl.col(at + "created_utc"),
        "written": parent["created_utc"],
        "edited": pl.col(at + "edited"),
        "author": pl.when(is_crosspost).then(author).otherwise(poster),
        "url": pl.when(path.str.starts_with("/")).then("https://www.reddit.com" + path).otherwise(path),
        "repost_of": parent["id"],
        "reposted_by": pl.when(is_crosspost).then(poster),
        "reply_to": pl.col(at + "parent_id").str.replace(r"^t[13]_", ""),
        "private": pl.col(at + "subreddit_type") == "private",
        "skip": reason(is_gone, DELETED),
    }


def _export(at: str) -> Export:
    marks = (
        "id created_utc title selftext",
        "id created_utc title subreddit",
        "id body link_id",
        "id created_utc body subreddit",
    )
    marks_at = tuple(" ".join(at + path for path in mark.split()) for mark in marks)
    return Export(
        "Reddit", marks_at, lambda: _columns(at), {at + "crosspost_parent_list": _PARENTS}, tabular=not at
    )


DUMP, LISTING = _export(""), _export("data.")
FOLDED = Export("Reddit", ("kind data.id data.count",), lambda: {"skip": pl.lit("links to more comments")})
