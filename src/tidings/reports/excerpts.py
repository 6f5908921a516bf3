"""The documents that say a line, as a page lists them."""

from dataclasses import dataclass, replace

import polars as pl

from tidings.documents import IS_REPOST
from tidings.summarizers.brief import Line
from tidings.text.cleaning import tidy
from tidings.text.units import Quote

MOST_SOURCES = 25
_SHOWN = 200  # characters, on each side of a sentence
_KEPT = 400  # more is kept until masking is done, since half a phone number would not be recognised


@dataclass(frozen=True)
class Excerpt(Quote):
    """The part of one document that says a line."""

    title: str | None = None
    reposted_by: str | None = None
    is_repost: bool = False
    is_article: bool = False
    before: str = ""  # the words around a sentence of an article
    after: str = ""

    def shown_under(self, line: Line) -> str:
        """The text between the nearest of the words around it; empty if it would only repeat the line."""
        before, text, after = self.before, self.text, self.after
        if before + text + after == line.text:
            return ""
        if len(before) > _SHOWN:
            before = "… " + before[-_SHOWN:].partition(" ")[2]
        if not self.is_article:
            text, after = text[:_SHOWN], text[_SHOWN:]
        return before + text + (after[:_SHOWN].rpartition(" ")[0] + " …" if len(after) > _SHOWN else after)


def excerpts_of(line: Line) -> tuple[Excerpt, ...]:
    """The quoted document, then the first few others: originals before reposts."""
    if line.documents.is_empty():
        return tuple(Excerpt("", id) for id in line.sources[:MOST_SOURCES])
    rows = line.documents.sort(IS_REPOST & (pl.int_range(pl.len()) > 0), maintain_order=True)
    is_article, longest = pl.col("kind") == "article", max(2 * _KEPT, len(line.text))
    post = tidy(pl.when(is_article).then(pl.lit("")).otherwise("text")).str.head(longest)
    credits = "id", "author", "time", "url", "reposted_at", "title", "reposted_by"
    rows = rows.head(MOST_SOURCES).select(*credits, text=post, is_repost=IS_REPOST, is_article=is_article)
    first, *others = (Excerpt(**row) for row in rows.iter_rows(named=True))
    if first.is_article:
        whole = line.documents["text"][0]
        before, after = whole[: line.start][-_KEPT:], whole[line.end :][:_KEPT]
        first = replace(first, text=line.text, before=before, after=after)
    return first, *others
