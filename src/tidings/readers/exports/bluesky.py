"""Bluesky: post views from a search, a feed or a thread, and both versions of Jetstream."""

import re
from typing import Any

import polars as pl

from tidings.readers.drafts import NOT_A_POST, Columns, Export, first, objects, on_platform, reason

_POST, _REPOST = "app.bsky.feed.post", "app.bsky.feed.repost"
_FACETS = objects(index=pl.Struct({"byteStart": pl.Int64, "byteEnd": pl.Int64}), features=objects("uri"))


def _link(uri: pl.Expr) -> pl.Expr:
    is_post = uri.str.starts_with("at://") & uri.str.contains(f"/{_POST}/", literal=True)
    path = uri.str.strip_prefix("at://").str.replace(_POST, "post", literal=True)
    return pl.when(is_post).then("https://bsky.app/profile/" + path)


def _record(at: str) -> Columns:
    embedded = first(at, "embed.record.uri", "embed.record.record.uri")
    text = pl.col(at + "text")
    linked = pl.when(text.str.contains(r"\w\.\w"), pl.col(at + "facets").is_not_null())
    parts = linked.then(pl.struct(text=text, facets=at + "facets"))
    return {
        "text": pl.coalesce(parts.map_elements(_with_whole_links, pl.String), text),
        "time": first(at, "createdAt", "created_at"),  # the second is the Python SDK's spelling
        "language": pl.col(at + "langs").list.first(),
        "reply_to": at + "reply.parent.uri",
        "quote_of": pl.when(embedded.str.contains(_POST, literal=True)).then(embedded),
    }


def _view(at: str) -> Columns:
    """The draft of a post view. In a feed, a repost is the original again, with a `reason`."""
    record, uri, reposter = _record(at + "record."), pl.col(at + "uri"), first("reason.by.", "handle", "did")
    reposted: pl.Expr = pl.when(reposter.is_not_null()).then(first("reason.", "indexedAt", "indexed_at"))
    reposted = reposted.str.replace(r"\.[0-9]+", "")  # the fraction is only the server's delay
    repost_id = pl.when(reposter.is_not_null()).then(pl.coalesce("reason.uri", uri + "#" + reposter))
    return record | {
        **on_platform("bluesky", pl.coalesce(repost_id, uri)),
        "time": pl.coalesce(reposted, record["time"]),
        "written": record["time"],
        "received": pl.coalesce(reposted, first(at, "indexedAt", "indexed_at")),
        "author": first(at + "author.", "handle", "did"),
        "url": _link(uri),
        "repost_of": pl.when(reposter.is_not_null()).then(uri),
        "reposted_by": reposter,
    }


def _event(at: str, did: str, received: str) -> Columns:
    collection, is_deletion = pl.col(at + "collection"), pl.col(at + "operation") == "delete"
    uri = pl.concat_str(pl.lit("at:/"), did, collection, at + "rkey", separator="/")
    original = pl.when(collection == _REPOST).then(at + "record.subject.uri")
    return _record(at + "record.") | {
        **on_platform("bluesky", uri),
        "received": received,
        "edited": pl.when(pl.col(at + "operation") == "update").then(received),
        "author": pl.when(original.is_null()).then(did),
        "url": _link(pl.coalesce(original, uri)),
        "repost_of": original,
        "reposted_by": pl.when(original.is_not_null()).then(did),
        "deletes": pl.when(is_deletion).then(uri),
        "skip": reason(is_deletion | ~collection.fill_null("").is_in([_POST, _REPOST]), NOT_A_POST),
    }


def _with_whole_links(post: dict[str, Any]) -> str:
    """The text with its shortened links restored. Offsets count bytes, and are used only if they fit."""
    data, links = post["text"].encode(), []
    for facet in post["facets"]:
        match facet:
            case {"index": {"byteStart": int(at), "byteEnd": int(end)}, "features": [{"uri": str(uri)}, *_]}:
                links.append((at, end, uri.encode()))
    for start, end, link in sorted(links, reverse=True):
        shown = data[start:end].removesuffix(b"...").removesuffix("…".encode())
        is_whole = not re.match(rb"[\w./]", data[start - 1 : start]) and not data[end : end + 1].isalnum()
        if b"." in shown and shown in link and is_whole:
            data = data[:start] + link + data[end:]
    return str(data.decode(errors="replace"))


def _thread(value: Any) -> list[Any] | None:
    """The posts above and below one, from `getPostThread`; None for other JSON."""
    match value:
        case {"thread": {"post": _} as node} | ({"post": {"uri": _}, "replies": _} as node):
            return _posts_around(node)
        case {"post": {"uri": _}, "parent": _}:
            return _posts_around(value)
    return None


def _posts_around(node: Any) -> list[Any]:
    if not isinstance(node, dict):
        return []
    replies = node["replies"] if isinstance(node.get("replies"), list) else []
    below = [post for reply in replies for post in _posts_around(reply)]
    return [*_posts_around(node.get("parent")), node.get("post", {"#gone": True}), *below]


def _lists(at: str) -> dict[str, pl.DataType]:
    return {at + "record.langs": pl.List(pl.String), at + "record.facets": _FACETS}


_JETSTREAM_1, _JETSTREAM_2 = ("commit.", "did", "time_us"), ("payload.", "payload.did", "payload.time")
EXPORTS = (
    Export("Bluesky posts", ["uri author.did"], lambda: _view(""), _lists(""), unpack=_thread),
    Export("a Bluesky feed", ["post.uri post.author.did"], lambda: _view("post."), _lists("post.")),
    Export("Bluesky Jetstream", ["did time_us"], lambda: _event(*_JETSTREAM_1), _lists("commit.")),
    Export("Bluesky Jetstream 2", ["payload.did"], lambda: _event(*_JETSTREAM_2), _lists("payload.")),
    Export("Bluesky posts", ["#gone"], lambda: {"skip": pl.lit("blocked or gone")}),
)
