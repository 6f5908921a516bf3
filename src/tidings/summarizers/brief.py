"""A brief: the result of `summarize`."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar

import polars as pl

from tidings.documents import Account, iso_time
from tidings.facts.figure import Figure
from tidings.privacy.mask import with_masked
from tidings.result import Result
from tidings.text.units import Quote, Units


@dataclass(frozen=True)
class Line(Quote):
    """One quote of a brief."""

    sources: tuple[str, ...] = ()  # ids of the documents that say it, the quoted one first
    witnesses: int = 1  # their distinct authors, reposters not counted
    start: int = 0  # where it lies in its document's text, in code points
    end: int = 0
    title: str | None = None  # of its article
    section: str | None = None
    aspects: tuple[str, ...] = ()
    replaces: tuple[Quote, ...] = ()
    why: str | None = None
    mark: str | None = None  # "correction", "since corrected" or "unconfirmed"
    is_call: bool = False  # it calls for help, or closes such a call
    verified_by: str | None = None  # the analyst who checked it
    # The sources' rows of the document table, for a page to link to.
    documents: pl.DataFrame = field(default_factory=pl.DataFrame, compare=False, repr=False)

    @classmethod
    def of(cls, units: Units, unit: int, quote: Quote, sources: pl.DataFrame) -> "Line":
        """A unit's quote, with the documents that say it."""
        names = zip(*(sources[name].to_list() for name in ("author", "repost_of", "id")), strict=True)
        witnesses = len({author or original or id for author, original, id in names})
        place = {name: units.table[name][unit] for name in ("start", "end")} | {"title": sources["title"][0]}
        return cls(
            **vars(quote), **place, sources=tuple(sources["id"]), witnesses=witnesses, documents=sources
        )

    @property
    def prefix(self) -> str | None:
        """The mark to print before the text, unless the text opens with it."""
        return None if self.text.lower().startswith(self.mark or "") else self.mark

    def to_dict(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name != "documents"}
        lists = {"sources": list(self.sources), "aspects": list(self.aspects)}
        return own | super().to_dict() | lists | {"replaces": [quote.to_dict() for quote in self.replaces]}


@dataclass(frozen=True)
class Comment:
    """An analyst's own words, which every report sets apart from the quotes."""

    text: str
    author: str
    time: datetime


@dataclass(frozen=True)
class Brief(Result):
    """Sourced quotes in reading order, and the latest figures."""

    report: ClassVar[str] = "brief"

    signature: str
    lines: tuple[Line, ...]
    input: Account
    figures: tuple[Figure, ...] = ()
    notes: tuple[str, ...] = ()  # sentences for the user, such as why there are no lines
    query: str | None = None
    category: str | None = None
    uncovered: tuple[str, ...] = ()  # the category's aspects that no line covers
    volume: tuple[tuple[datetime, int], ...] = field(default=(), repr=False)  # documents a minute, where any
    title: str | None = None  # names the event
    zone: str | None = None  # in which reports show times; None for UTC
    comments: tuple[Comment, ...] = ()
    alerts: tuple[str, ...] = ()  # notes that go above the lines: a source that is down, a decision overtaken
    is_edited: bool = False  # an analyst's decisions shaped it

    @property
    def words(self) -> int:
        return sum(len(line.text.split()) for line in self.lines)

    @property
    def text(self) -> str:
        """The quotes alone, one a line: what a metric scores."""
        return "\n".join(line.text for line in self.lines)

    def to_dict(self) -> dict[str, Any]:
        brief = {
            "signature": self.signature,
            "title": self.title,
            "words": self.words,
            "lines": [line.to_dict() for line in self.lines],
            "figures": [figure.to_dict() for figure in self.figures],
            "category": self.category,
            "uncovered": list(self.uncovered),
            "notes": list(self.notes),
            "comments": [vars(each) | {"time": iso_time(each.time)} for each in self.comments],
            "input": self.input.to_dict(),
        }
        return with_masked(brief)
