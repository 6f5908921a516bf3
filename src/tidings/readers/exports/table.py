"""Every format, in the order in which they are tried. Each row names a file of this package."""

from collections.abc import Collection
from functools import cache
from importlib import import_module
from typing import NamedTuple

from tidings.readers.columns import normal
from tidings.readers.drafts import Export


class FileFormat(NamedTuple):
    """A format of whole files. Its module's `read(file)` gives the drafts, or None for another format."""

    module: str  # imported only for a file that opens so
    name: str  # as the account gives it
    opening: str  # a pattern for the file's start; case does not count
    suffixes: tuple[str, ...] = ()  # extensions that stand for the format, however the file opens


# JSON and tables. Each module has `EXPORTS`.
RECORD_FORMATS = (
    "twitter_v1",
    "twitter_v2",
    "snscrape",
    "zeeschuimer",
    "bluesky",
    "mastodon",
    "reddit",
    "crowdtangle",
    "ushahidi",
    "briefs",
    "telegram",
    "messenger",
    "api_errors",
)
BINARY_FILES = (
    FileFormat("pdf", "a PDF document", r"\s*%PDF"),
    FileFormat("word", "a Word document", "PK\3\4"),
)
_PROLOG = r"(?:\s|<\?.*?\?>|<!--.*?-->)*+"
_PAGE = rf"{_PROLOG}<(?:!doctype html|html|head|body|article|meta)\b"
TEXT_FILES = (
    FileFormat("feeds", "a feed", rf"{_PROLOG}(?:<!DOCTYPE (?!html).*?)?<(?:rss|(?:\w+:)?feed|rdf:RDF)\b"),
    FileFormat("cap", "CAP alerts", rf"{_PROLOG}<(?!!doctype html|html).*urn:oasis:names:tc:emergency:cap:"),
    FileFormat("newswire", "newswire SGML", rf"{_PROLOG}<doc[\s>].*<text[\s>]"),
    FileFormat("pages", "a saved page", _PAGE, (".html", ".htm")),
    FileFormat("x_archive", "X's archive", r"\s*window\.(?:YTD\.\w+\.part\d+|__THAR_CONFIG) ?="),
    FileFormat("whatsapp", "a WhatsApp chat", r"\s*[\u200e\u200f]?\[?[^\n]{0,12}\d[^\n]{8,40}(?:\] | [-–] )"),
)


@cache
def exports() -> tuple[Export, ...]:
    modules = (import_module(f"{__package__}.{name}") for name in RECORD_FORMATS)
    return tuple(export for module in modules for export in module.EXPORTS)


def table_export(columns: Collection[str]) -> Export | None:
    """The export that a table with this header comes from, if it is a known one."""
    present = set(map(normal, columns))
    marks = ((export, mark) for export in exports() if export.tabular for mark in export.marks)
    return next((export for export, mark in marks if present.issuperset(map(normal, mark.split()))), None)
