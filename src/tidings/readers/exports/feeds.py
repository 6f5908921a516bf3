"""RSS and Atom."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

import polars as pl

from tidings.readers import limits
from tidings.readers.columns import FAULT, LINE, RECORD
from tidings.readers.markup import without_tags
from tidings.readers.sources import Source

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
# Feeds often have a bare `&` or one of HTML's entities. Escaping them also disarms any that a file defines.
_STRAY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_VERBATIM = re.compile(r"(<!\[CDATA\[(?:.*?\]\]>|.*))", re.DOTALL)
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")
_ELLIPSIS = r"(?:…|\.\.\.|&#8230;|&hellip;)"
_TEASER_END = rf"{_ELLIPSIS}\]?\s*(?i:(?:read more|continue reading).{{0,120}})?$"
_FOOTER = r"\s*The post .{1,300} (?:appeared first|first appeared) on .{1,100}$"
_TRACKING = r"(?:utm_\w+|fbclid|gclid|at_medium|at_campaign)=[^&#]*"
_ADDRESS_AND_NAME = re.compile(r"[^\s@]+@\S+ \((.+)\)")
_ENTRY = ("item", "entry")
# The tags of each field, the best first.
_FIELDS = {
    "id": ("guid", "id"),
    "title": ("title",),
    "content": ("encoded", "content"),
    "summary": ("description", "summary"),
    "time": ("pubDate", "published", "date", "updated"),
    "author": ("creator", "author"),
    "url": ("link",),
    "language": ("language",),
}
_TAGS = {tag: field for field, tags in _FIELDS.items() for tag in tags}
_HTML_FIELDS = ("title", "content", "summary")


def entries(source: Source) -> pl.DataFrame:
    """A feed's entries as drafts."""
    schema = dict.fromkeys((*_FIELDS, FAULT), pl.String) | {LINE: pl.Int64, RECORD: pl.Int64}
    rows = pl.DataFrame(list(_entries(source)), schema=schema)
    rows = rows.with_columns(
        without_tags(pl.col(_HTML_FIELDS)).str.replace(_FOOTER, "").str.strip_chars().replace("", None)
    )
    url = pl.col("url").str.replace_all(f"&{_TRACKING}", "").str.replace(rf"\?{_TRACKING}&", "?")
    url = url.str.replace(rf"\?{_TRACKING}", "")
    is_worldwide = pl.col("id").str.contains(":", literal=True)
    return rows.with_columns(
        id=pl.coalesce("id", url),
        key="feed "
        + pl.when(is_worldwide).then("id").otherwise(pl.concat_str(pl.col("id").fill_null(""), url)),
        url=url,
        text=pl.coalesce("content", "summary", "title"),
        cut=pl.col("content").is_null() & pl.col("summary").str.contains(_TEASER_END),
    ).drop("content", "summary")


def _entries(source: Source) -> Iterator[dict[str, Any]]:
    document, broken_line = _parsed(source)
    number = 0
    for feed in document:
        channel = next((child for child in feed if _name(child.tag) == "channel"), feed)
        found = [
            each for parent in dict.fromkeys([channel, feed]) for each in parent if _name(each.tag) in _ENTRY
        ]
        whole = _entry(channel, feed.get(_LANGUAGE))
        # Of a broken feed, the last entry may be the one that is cut off.
        if broken_line and found and not found[-1].tail and found[-1] is channel[-1]:
            found.pop()
        for element in found:
            entry, number = _entry(element, whole["language"]), number + 1
            yield entry | {RECORD: number, "author": entry["author"] or whole["author"] or whole["title"]}
    if broken_line:
        yield {LINE: broken_line, FAULT: "the XML is broken there, and the rest of the feed is not read"}


def _parsed(source: Source) -> tuple[Element, int | None]:
    """As much of the XML as is sound, and the line at which it stops being so."""
    pieces = _VERBATIM.split(_FORBIDDEN.sub(" ", source.text()).lstrip())
    pieces[::2] = [_STRAY.sub("&amp;", piece) for piece in pieces[::2]]
    builder, broken_line = TreeBuilder(), None
    document, parser = builder.start("document", {}), XMLParser(target=builder)
    try:
        parser.feed("".join(pieces))
        parser.close()
    except ParseError as error:
        broken_line = error.position[0]
    level = [document]
    for _ in range(limits.NESTING):
        level = [child for parent in level for child in parent if len(child)]
    if level:
        raise limits.LimitError(f"{source.name} is nested more than {limits.NESTING} deep. Check the file.")
    return document, broken_line


@lru_cache(maxsize=1000)
def _name(tag: str) -> str:
    """A tag without its namespace. The tags for media describe an attachment, under the same names."""
    return "media" if "/mrss" in tag or "itunes" in tag else tag.rpartition("}")[2]


def _entry(entry: Element, language: str | None) -> dict[str, Any]:
    children = {_name(each.tag): each for each in reversed(entry) if each.get("rel") in (None, "alternate")}
    found: dict[str, Any] = dict.fromkeys(_FIELDS)
    for name, field in _TAGS.items():
        if not found[field] and (child := children.get(name)) is not None:
            if field in _HTML_FIELDS:
                found[field] = _html(child)
            else:
                words = (
                    next((each.text for each in child if _name(each.tag) == "name"), None)
                    if len(child)
                    else child.text
                )
                found[field] = (child.get("href") or words or "").strip() or None
    if found["author"] and (named := _ADDRESS_AND_NAME.fullmatch(found["author"])):
        found["author"] = named[1]
    found["language"] = entry.get(_LANGUAGE) or found["language"] or language
    return found


def _html(element: Element) -> str:
    """An element's content as HTML. Atom's is plain text unless it says otherwise; XHTML is elements."""
    own = element.text or ""
    if len(element):
        tags = ((_name(child.tag), child) for child in element)
        return escape(own) + "".join(
            f"<{tag}>{_xhtml(each)}</{tag}>{escape(each.tail or '')}" for tag, each in tags
        )
    is_plain = "Atom}" in element.tag and "html" not in element.get("type", "text")
    return escape(own).replace("\n", "<br>") if is_plain else own


def _xhtml(element: Element) -> str:
    return _html(element) if len(element) else escape(element.text or "")
