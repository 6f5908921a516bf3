"""The documents that say a line, as a page lists them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import polars as pl

from tidings.documents import IS_REPOST
from tidings.summarizers.brief import Line
from tidings.text.cleaning import tidy
from tidings.text.units import Quote

MOST_SOURCES = 25
_CREDITS = ("id", "author", "time", "url", "reposted_at", "title", "reposted_by")
_CONTEXT = 200  # characters, each side of a sentence
_MARGIN = 200  # more, kept until masking is done: half a phone number would not be recognised


@dataclass(frozen=True)
class Source(Quote):
    """One document that says a line."""

    title: str | None = None
    reposted_by: str | None = None
    is_repost: bool = False
    is_article: bool = False
    before: str = ""  # the words around a sentence of an article
    after: str = ""

    def in_context(self, shown: Callable[[str], str]) -> "Source":
        """With its text between the nearest of the words around it."""
        before, text, after = map(shown, (self.before, self.text, self.after))
        if len(before) > _CONTEXT:
            before = "… " + before[-_CONTEXT:].partition(" ")[2]
        if not self.is_article:
            text, after = text[:_CONTEXT], text[_CONTEXT:]
        if len(after) > _CONTEXT:
            after = after[:_CONTEXT].rpartition(" ")[0] + " …"
        return replace(self, text=before + text + after, before="", after="")


def sources_of(line: Line) -> list[Source]:
    """The quoted document, then the first few others: originals before reposts."""
    if line.documents.is_empty():
        return [Source("", id) for id in line.sources[:MOST_SOURCES]]
    rows = line.documents.with_columns(repost=IS_REPOST).sort(
        IS_REPOST & (pl.int_range(pl.len()) > 0), maintain_order=True
    )
    rows = rows.head(MOST_SOURCES).with_columns(tidied=tidy(pl.col("text")))
    sources, reach = [], _CONTEXT + _MARGIN
    for at, row in enumerate(rows.iter_rows(named=True)):
        credits = {name: row[name] for name in _CREDITS}
        source = Source("", **credits, is_repost=row["repost"], is_article=row["kind"] == "article")
        if source.is_article and not at:
            before, after = row["text"][: line.start][-reach:], row["text"][line.end :][:reach]
            source = replace(source, text=line.text, before=before, after=after)
        elif not source.is_article:
            source = replace(source, text=row["tidied"][: max(2 * reach, len(line.text))])
        sources.append(source)
    return sources
