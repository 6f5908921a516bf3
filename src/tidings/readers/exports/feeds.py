"""RSS and Atom."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

import polars as pl

from tidings.readers import limits
from tidings.readers.columns import FAULT, LINE, RECORD
from tidings.readers.markup import without_tags
from tidings.readers.sources import Source

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
# Feeds often have a bare `&` or one of HTML's entities. Escaping them also disarms any that a file defines.
_STRAY = re.compile(
    r"(<!\[CDATA\[(?:.*?\]\]>|.*))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)", re.DOTALL
)
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")
_TEASER_END = r"(?:\[(?:…|\.\.\.|&#8230;|&hellip;)\]|…|\.\.\.|&#8230;|&hellip;)\s*(?i:(?:read more|continue reading).{0,120})?$"
_FOOTER = r"\s*The post .{1,300} (?:appeared first|first appeared) on .{1,100}$"
_TRACKING = r"(?:utm_\w+|fbclid|gclid|at_medium|at_campaign)=[^&#]*"
_FIELDS = ("id", "title", "content", "summary", "time", "author", "url", "language")
_PIECE = 1 << 16


def entries(source: Source) -> pl.DataFrame:
    """A feed's entries as drafts."""
    schema = dict.fromkeys((*_FIELDS, FAULT), pl.String) | {LINE: pl.Int64, RECORD: pl.Int64}
    rows = pl.DataFrame(list(_entries(source)), schema=schema)
    rows = rows.with_columns(
        without_tags(pl.col("title", "content", "summary"))
        .str.replace(_FOOTER, "")
        .str.strip_chars()
        .replace("", None)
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
    text = _STRAY.sub(lambda found: found[1] or "&amp;", _FORBIDDEN.sub(" ", source.text())).lstrip()
    parser: Any = XMLPullParser(("start", "end"))
    opened: list[Element] = []
    number, inherited = 0, {}
    try:
        for start in range(0, len(text), _PIECE):
            parser.feed(text[start : start + _PIECE])
            for event, element in parser.read_events():
                if event == "start":
                    opened.append(element)
                    if len(opened) > limits.NESTING:
                        raise limits.LimitError(
                            f"{source.name} is nested more than {limits.NESTING} deep. Check it."
                        )
                    continue
                opened.pop()
                if _name(element) in ("item", "entry") and 0 < len(opened) <= 2:
                    inherited = inherited or _entry(opened[-1], opened[0].get(_LANGUAGE))
                    entry, number = _entry(element, inherited["language"]), number + 1
                    yield entry | {
                        RECORD: number,
                        "author": entry["author"] or inherited["author"] or inherited["title"],
                    }
                    opened[-1].remove(element)
        parser.close()
    except ParseError as error:
        yield {
            LINE: error.position[0],
            FAULT: "the XML is broken there, and the rest of the feed is not read",
        }


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _entry(entry: Element, language: str | None) -> dict[str, Any]:
    children: dict[str, Element] = {}
    for child in entry:
        if (
            "/mrss" not in child.tag
            and "itunes" not in child.tag
            and child.get("rel", "alternate") == "alternate"
        ):
            children.setdefault(_name(child), child)

    def text(*names: str) -> str | None:
        found = (
            " ".join(next(iter(children[name]), children[name]).itertext()).strip()
            for name in names
            if name in children
        )
        return next(filter(None, found), None)

    def html(*names: str) -> str | None:
        return next((_html(children[name]) for name in names if name in children), None)

    author = text("creator", "author")
    named = re.fullmatch(r"\S+@\S+ \((.+)\)", author or "")  # RSS gives an address, and perhaps a name
    return {
        "id": text("guid", "id"),
        "title": html("title"),
        "content": html("encoded", "content"),
        "summary": html("description", "summary"),
        "time": text("pubDate", "published", "date", "updated"),
        "author": named[1] if named else author,
        "url": children["link"].get("href") or text("link") if "link" in children else None,
        "language": entry.get(_LANGUAGE) or text("language") or language,
    }


def _html(element: Element) -> str:
    """An element's content as HTML. Atom's is plain text unless it says otherwise; XHTML is child elements."""
    own = element.text or ""
    if len(element):
        inner = (
            f"<{_name(child)}>{_xhtml(child)}</{_name(child)}>{escape(child.tail or '')}" for child in element
        )
        return escape(own) + "".join(inner)
    is_plain = "Atom}" in element.tag and "html" not in element.get("type", "text")
    return escape(own).replace("\n", "<br>") if is_plain else own


def _xhtml(element: Element) -> str:
    return _html(element) if len(element) else escape(element.text or "")
