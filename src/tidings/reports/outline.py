"""What a brief, an update and a timeline all have to show, in one form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby
from typing import Any

import polars as pl

from tidings.documents import IS_REPOST
from tidings.facts.figure import Figure
from tidings.reports.layout import counted
from tidings.reports.phrases import SHORT, capitalized, withdrawal
from tidings.reports.times import spell_period
from tidings.summarizers.brief import Brief, Comment, Line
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


@dataclass(frozen=True)
class NumberedLine(Line):
    number: int = 0
    excerpts: tuple[Excerpt, ...] = ()


@dataclass(frozen=True)
class Group:
    """The lines under one heading: a section of a brief, or a period of a timeline."""

    heading: str
    lines: Sequence[NumberedLine]
    figures: Sequence[Figure] = ()
    remark: str = ""
    time: datetime | None = None  # the middle of a period, which the chart marks instead of its lines


@dataclass(frozen=True)
class Outline:
    """All that may hold a private detail. A report takes no other text from its result."""

    event: str | None
    query: str | None
    signature: str
    figures: Sequence[Figure]
    groups: Sequence[Group]
    notes: Sequence[str]
    alerts: Sequence[str] = ()  # notes that go above the lines
    comments: Sequence[Comment] = ()

    @property
    def lines(self) -> list[NumberedLine]:
        return [line for group in self.groups for line in group.lines]


def outline_of(result: Any) -> Outline:
    """The outline of a `Brief`, an `Update` or a `Timeline`."""
    about = result.title, result.query, result.signature
    if result.report == "timeline":
        notes = []
        if result.quiet:
            notes.append(f"Skipped: {counted(result.quiet, 'period')} with nothing new that fits the budget.")
        if result.undated:
            notes.append(f"Left out: {counted(result.undated, 'document')} with no time.")
        return Outline(*about, result.figures, list(_periods(result.periods)), notes)
    runs = groupby(_numbered(result.lines, 1), key=lambda line: line.section or "summary")
    groups = [Group(capitalized(section), list(run)) for section, run in runs]
    if result.report == "update":
        notes = [*map(withdrawal, result.withdrawn), *result.notes]
        return Outline(*about, result.changed, groups, notes, result.alerts, result.comments)
    return Outline(*about, result.figures, groups, list(_notes(result)), result.alerts, result.comments)


def _notes(brief: Brief) -> Iterator[str]:
    yield from brief.notes
    if brief.input.skipped:
        yield f"{counted(brief.input.skipped, 'record')} skipped in reading."
    if brief.category and brief.lines:
        missing = f"No line covers: {', '.join(brief.uncovered)}." if brief.uncovered else "All are covered."
        yield f"The aspects are those of the category {brief.category}. {missing}"


def _periods(periods: Sequence[Any]) -> Iterator[Group]:
    first = 1
    for period in periods:
        heading, lines = spell_period(period.start, period.end), list(_numbered(period.lines, first))
        remark = " · ".join([counted(period.documents, "document"), *map(withdrawal, period.withdrawn)])
        yield Group(heading, lines, period.figures, remark, period.start + (period.end - period.start) / 2)
        first += len(lines)


def _numbered(lines: Sequence[Line], first: int) -> Iterator[NumberedLine]:
    """Where several lines replace one statement, only the first quotes it. A short statement comes first."""
    quoted: set[Quote] = set()
    for number, line in enumerate(lines, first):
        replaces = [old for old in line.replaces if old not in quoted]
        replaces.sort(key=lambda old: len(old.text) > SHORT)
        quoted.update(replaces)
        fields = vars(replace(line, replaces=tuple(replaces)))
        yield NumberedLine(**fields, number=number, excerpts=_excerpts(line))


def _excerpts(line: Line) -> tuple[Excerpt, ...]:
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
