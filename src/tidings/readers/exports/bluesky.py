"""Bluesky: post views from a search or a feed, and both versions of Jetstream."""

from functools import partial

import polars as pl

from tidings.readers.drafts import NOT_A_POST
from tidings.readers.exports.export import Columns, Export, first, objects, on_platform, reason

_POST, _REPOST = "app.bsky.feed.post", "app.bsky.feed.repost"
_FACETS = objects(index=pl.Struct({"byteStart": pl.Int64, "byteEnd": pl.Int64}), features=objects("uri"))
_MOST_LINKS = 8


def _link(uri: pl.Expr) -> pl.Expr:
    is_post = uri.str.starts_with("at://") & uri.str.contains(f"/{_POST}/", literal=True)
    path = uri.str.strip_prefix("at://").str.replace(_POST, "post", literal=True)
    return pl.when(is_post).then("https://bsky.app/profile/" + path)


def _record(at: str) -> Columns:
    embedded = first(at, "embed.record.uri", "embed.record.record.uri")
    return {
        "text": pl.col(at + "text"),
        "time": first(at, "createdAt", "created_at"),  # the second is the Python SDK's spelling
        "language": pl.col(at + "langs").list.first(),
        "reply_to": pl.col(at + "reply.parent.uri"),
        "quote_of": pl.when(embedded.str.contains(_POST, literal=True)).then(embedded),
    }


def _view(at: str) -> Columns:
    """In a feed, a repost is the original again, with a reason."""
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
    own = on_platform("bluesky", uri)
    return _record(at + "record.") | {
        **own,
        "received": pl.col(received),
        "edited": pl.when(pl.col(at + "operation") == "update").then(received),
        "author": pl.when(original.is_null()).then(did),
        "url": _link(pl.coalesce(original, uri)),
        "repost_of": original,
        "reposted_by": pl.when(original.is_not_null()).then(did),
        "deletes": pl.when(is_deletion).then(uri),
        "skip": reason(is_deletion | ~collection.fill_null("").is_in([_POST, _REPOST]), NOT_A_POST),
    }


def _with_whole_links(posts: pl.DataFrame, at: str) -> pl.DataFrame:
    """The text shows a link shortened. Its offsets count bytes, and are used only if they fit the link."""
    facet = pl.element().struct
    link = pl.struct(
        start=facet["index"].struct["byteStart"],
        end=facet["index"].struct["byteEnd"],
        uri=facet["features"].list.first().struct["uri"],
    )
    links = pl.col(at + "facets").list.eval(link).list.filter(facet["uri"].is_not_null())
    posts = posts.with_columns(links=links.list.sort(descending=True))
    for number in range(min(posts.select(pl.col("links").list.len().max()).item() or 0, _MOST_LINKS)):
        each = pl.col("links").list.get(number, null_on_oob=True).struct
        data = pl.col(at + "text").cast(pl.Binary)
        start, end = (_between_characters(data, each[side]) for side in ("start", "end"))
        pieces = data.bin.slice(0, start), data.bin.slice(start, (end - start).clip(0)), data.bin.slice(end)
        before, shown, after = (piece.cast(pl.String) for piece in pieces)
        stem = shown.str.strip_chars_end(".…")
        fits = stem.str.contains(".", literal=True) & each["uri"].str.contains(stem, literal=True)
        fits &= before.str.contains(r"(?:^|[^\w./])$") & after.str.contains(r"^(?:$|\W)")
        whole = pl.when(fits).then(before + each["uri"] + after)
        posts = posts.with_columns(pl.coalesce(whole, at + "text").alias(at + "text"))
    return posts


def _between_characters(data: pl.Expr, offset: pl.Expr) -> pl.Expr:
    """The offset; 0 if it falls inside a character."""
    offset = offset.fill_null(0).clip(0, 1 << 20)
    is_inside = data.bin.slice(offset, 1).bin.encode("hex").str.contains("^[89ab]")
    return pl.when(is_inside).then(0).otherwise(offset)


def _export(name: str, marks: tuple[str, ...], at: str, columns: partial[Columns]) -> Export:
    lists = {at + "record.langs": pl.List(pl.String), at + "record.facets": _FACETS}
    return Export(name, marks, columns, lists, partial(_with_whole_links, at=at + "record."))


POSTS = _export("Bluesky posts", ("uri author.did",), "", partial(_view, ""))
FEED = _export("a Bluesky feed", ("post.uri post.author.did",), "post.", partial(_view, "post."))
JETSTREAM = _export(
    "Bluesky Jetstream", ("did time_us",), "commit.", partial(_event, "commit.", "did", "time_us")
)
JETSTREAM_2 = _export(
    "Bluesky Jetstream 2",
    ("payload.did",),
    "payload.",
    partial(_event, "payload.", "payload.did", "payload.time"),
)
