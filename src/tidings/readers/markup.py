"""Entities and HTML to plain text."""

import re
from html import unescape
from html.entities import html5

import polars as pl

_COMMON = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'"}
# Without its semicolon it is no entity: `?a=1&copy=2` is part of a link.
_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
_ATTRIBUTES = r"""(?:\s(?:[^<>"']|"[^"<]*"|'[^'<]*')*|\s[^<>]*)?/?>"""
_HIDDEN = "|".join(rf"<{tag}\b.*?</{tag}>" for tag in ("script", "style", "figcaption", "del", "s"))
_BLOCKS = "p|div|li|ul|ol|tr|table|h[1-6]|pre|section|article|figure|blockquote|hr"


def decode_entities(text: pl.Series) -> pl.Series:
    """Each entity as its character, once: `&amp;lt;` becomes `&lt;`."""
    rows = text.str.contains("&", literal=True).arg_true()
    if not len(rows):
        return text
    some = text.gather(rows)
    decoded = some.str.replace_many(_COMMON)
    rare = some.str.replace_many(dict.fromkeys(_COMMON, " ")).str.contains(_ENTITY).arg_true()
    if len(rare):
        decoded = decoded.scatter(rare, [re.sub(_ENTITY, _character, each) for each in some.gather(rare)])
    return text.clone().scatter(rows, decoded)


def _character(entity: re.Match[str]) -> str:
    return unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])


def without_tags(html: pl.Expr) -> pl.Expr:
    """The writer's own words in some HTML, with entities still escaped.

    Block quotes are someone else's words, and struck-out text has been taken back.
    """
    return (
        html.str.replace_all(rf"(?is)<!--.*?-->|{_HIDDEN}", "")
        .str.replace_all(r"(?is)<blockquote\b.*?</blockquote>", "<p>")
        .str.replace_all(r"[ \t]*\n[ \t\n]*", " ")
        .str.replace_all(rf"(?i) ?<br{_ATTRIBUTES} ?", "\n")
        .str.replace_all(rf"(?i)(?:\s*</?(?:{_BLOCKS}){_ATTRIBUTES})+\s*", "\n\n")
        .str.replace_all(r"(?i)</t[dh]>", " ")
        .str.replace_all(rf"</?[A-Za-z][A-Za-z0-9:-]*{_ATTRIBUTES}", "")
    )
