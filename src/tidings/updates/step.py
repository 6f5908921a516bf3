"""One call of `update`: new documents, weighed together with what a state recalls."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from tidings.documents import Documents, is_deleted
from tidings.facts.figure import Claim
from tidings.facts.shortlist import shortlisted
from tidings.facts.situation import Situation
from tidings.facts.stream import Stream
from tidings.progress import stage
from tidings.summarizers.gathering import Screen, gather
from tidings.text.index import Integers, Mask
from tidings.text.units import Units
from tidings.updates import statements
from tidings.updates.given_figures import Figures
from tidings.updates.history import History
from tidings.updates.news import News, Request, news_of


@dataclass(frozen=True, eq=False)
class Step:
    """The documents here are the `recalled` rows of the state, and then the new ones."""

    history: History
    recalled: pl.DataFrame
    added: pl.DataFrame  # the state's rows for the new documents
    units: Units
    query: str | None
    more: bool

    @classmethod
    def of(cls, history: History, new: Documents, query: str | None = None, more: bool = False) -> "Step":
        """Put documents that the state has not seen into it."""
        stage("Collapsing copies")
        units = Units.of(new)
        wordings = statements.wordings(units)
        stored = history.worded(wordings)
        recalled = history.recalled(stored, unshown=more)
        added = statements.statements_of(
            units, statements.first_copies(units, stored), wordings, history.next_number()
        )
        history.add(added)
        if recalled.height:
            units = statements.units_of(recalled, gather(new, Screen(query))[0])
        return cls(history, recalled, added, units, query, more)

    def _recalled_where(self, column: str) -> Mask:
        marked = self.recalled[column].is_not_null().to_numpy()
        return np.pad(marked, (0, len(self.units.documents) - len(marked)))

    @cached_property
    def new_units(self) -> Integers:
        """The units that could become lines."""
        is_old, is_shown, is_waiting = (
            self.units.holders(self._recalled_where(each)) > 0 for each in ("number", "shown", "waiting")
        )
        return np.flatnonzero(~is_shown if self.more else ~is_old | is_waiting)

    @cached_property
    def situation(self) -> Situation:
        units, shown = self.units, self._recalled_where("shown")
        is_kept = units.holders(shown | self._recalled_where("measure") | self._recalled_where("waiting")) > 0
        # A copy of something old is read too, since its author may be issuing it again.
        is_new = units.holders(~self._recalled_where("number")) > 0
        others = np.flatnonzero((is_new | self.more) & ~is_kept)
        stream = Stream.of(units, np.append(np.flatnonzero(is_kept), shortlisted(units, others, self.query)))
        told = shown[stream.document]
        told |= (
            ~stream.is_reissue
            & (units.holders(shown)[stream.unit] > 0)
            & ~np.isin(stream.unit, stream.unit[told])
        )
        is_open = np.where(
            stream.is_reissue, stream.document >= self.recalled.height, np.isin(stream.unit, self.new_units)
        )
        is_open |= self._recalled_where("waiting")[stream.document]
        return Situation(stream, is_open & ~told, told, self.history.figures().doubts())

    def numbers(self, documents: Integers, units: Integers) -> list[int]:
        """The state's row for each of some units, in these documents."""
        places = pl.DataFrame({"document": documents, "unit": units}).cast(pl.UInt32)
        places = places.join(
            self.units.occurrences.unique(places.columns, keep="first"),
            on=places.columns,
            maintain_order="left",
        )
        places = places.with_columns(id=self.units.documents.table["id"].gather(documents))
        by_id = self.added.unique(["id", "position"], keep="first").select("id", "position", "number")
        new = places.cast({"position": pl.Int64}).join(
            by_id, on=["id", "position"], how="left", maintain_order="left"
        )["number"]
        old = self.recalled["number"].to_list()
        return [
            old[at] if at < len(old) else number for at, number in zip(documents.tolist(), new, strict=True)
        ]

    def save(self, news: News) -> None:
        stage("Remembering what was read")
        stream = self.situation.stream
        numbers = self.numbers(stream.document, stream.unit)
        unread = self.numbers(
            self.units.table["document"].to_numpy()[list(news.unread)], np.array(news.unread, dtype=int)
        )
        sorts = [(sort, number) for sort, number in zip(self.situation.sorts, numbers, strict=True) if sort]
        self.history.mark(
            [*(numbers[row] for row in news.told), *unread], [numbers[row] for row in news.waiting], sorts
        )
        self.history.set_figures(news.figures)


def advance(history: History, documents: Documents, request: Request, more: bool) -> tuple[Documents, News]:
    """The documents that the state had not seen, and their news. The state then holds both."""
    erased = history.delete(documents.deleted)
    table = documents.table.filter(~is_deleted(history.deleted_among(documents.table)))
    new = Documents(table.filter(history.unseen(statements.document_keys(table))), documents.account)
    given = history.figures()
    if not (len(new) or more or erased or history.waiting().height):
        return new, News((), given)
    # A withdrawn figure must not bring a deleted post's words back.
    blank = [
        replace(
            old,
            current=Claim(old.value, replace(old.current.quote, text="", author=None, url=None)),
            earlier=(),
            conflicts=(),
        )
        for old in given.current
    ]
    given = Figures(tuple(blank)) if erased else given
    step = Step.of(history, new, request.query, more)
    if not len(step.units):
        history.set_figures(figures := given.followed_by(()))
        return new, News((), figures)
    stage("Choosing lines")
    step.save(news := news_of(step.situation, step.new_units, given, request))
    return new, news
