"""Entities and HTML to plain text."""

import re
import threading
from functools import lru_cache
from html import unescape
from html.entities import html5
from typing import Any

import polars as pl

from tidings.readers.frames import changed

_COMMON = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'"}
# Without its semicolon it is no entity: `?a=1&copy=2` is part of a link.
_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
# Block quotes are someone else's words, and struck-out text has been taken back.
NOT_THE_WRITERS = ("blockquote", "del", "s", "strike", "figcaption")
_HIDDEN = {*NOT_THE_WRITERS, "head", "script", "style", "template", "svg"}
_BLOCKS = re.compile(
    "p|div|[oud]l|li|d[dt]|table|caption|tr|h[1-6r]|pre|blockquote|figure|center|address|fieldset"
    "|section|article|aside|main|nav|header|footer|details|summary"
)
_AROUND = {"br": ("\n", ""), "q": ("“", "”"), "td": ("", " "), "th": ("", " ")}


def decode_entities(text: pl.Series) -> pl.Series:
    """Each entity as its character, once: `&amp;lt;` becomes `&lt;`. Python decodes only the rare ones."""
    raw = pl.col("raw")
    is_rare = raw.str.replace_many(dict.fromkeys(_COMMON, " ")).str.contains(_ENTITY)
    decoded = text.to_frame("raw").with_columns(text=raw.str.replace_many(_COMMON))
    return changed(decoded, is_rare, text=raw.map_elements(_decoded, pl.String))["text"]


def _decoded(text: str) -> str:
    return re.sub(_ENTITY, lambda it: unescape(it[0]) if "#" in it[0] else html5.get(it[0][1:], it[0]), text)


def html_text(html: str) -> str:
    """The writer's own words in some HTML, with a blank line between blocks."""
    parser = _parser(threading.get_ident())
    parser.feed("<body>" + html)
    return re.sub(r"\n\s*\n\s*", "\n\n", re.sub(r" ?\n ?", "\n", re.sub("  +", " ", parser.close()))).strip()


@lru_cache(maxsize=8)
def _parser(thread: int) -> Any:
    """Making a parser costs more than parsing a post, so each thread keeps one."""
    from lxml import etree

    return etree.HTMLParser(target=_Words(), huge_tree=True)


class _Words:
    """Collects the words as lxml's parser reports each tag and text."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.hidden = 0  # how many levels deep the parser is in what is left out

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        # Mastodon puts a link to a quoted post in the text, for clients that show no quotes.
        if self.hidden or tag in _HIDDEN or attributes.get("class") in ("quote-inline", "caption"):
            self.hidden += 1
        else:
            self._mark(tag, 0)

    def end(self, tag: str) -> None:
        self.hidden = max(self.hidden - 1, 0)
        if not self.hidden:
            self._mark(tag, 1)

    def data(self, text: str) -> None:
        if not self.hidden:
            self.pieces.append(text.replace("\n", " ").replace("\t", " "))

    def close(self) -> str:
        text, self.pieces, self.hidden = "".join(self.pieces), [], 0
        return text

    def _mark(self, tag: str, side: int) -> None:
        self.pieces.append("\n\n" if _BLOCKS.fullmatch(tag) else _AROUND.get(tag, ("", ""))[side])
