"""One call of `update`: new documents, weighed together with what a state recalls."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from tidings.documents import Documents, is_deleted
from tidings.facts.shortlist import shortlisted
from tidings.facts.situation import Situation
from tidings.facts.stream import Stream
from tidings.progress import stage
from tidings.summarizers.gathering import Screen, gather
from tidings.text.index import Integers, Mask
from tidings.text.units import Units
from tidings.updates import statements
from tidings.updates.decisions import Decisions
from tidings.updates.edited_news import edited_news
from tidings.updates.edited_situation import EditedSituation
from tidings.updates.given_figures import Figures
from tidings.updates.history import KEPT, PENDING, History
from tidings.updates.news import News, Request, news_of
from tidings.updates.rulings import Rulings


@dataclass(frozen=True, eq=False)
class Step:
    """The documents here are the `recalled` rows of the state, and then the new ones."""

    given: Figures
    decisions: Decisions
    recalled: pl.DataFrame
    added: pl.DataFrame  # the state's rows for the new documents
    units: Units
    query: str | None = None
    more: bool = False

    @classmethod
    def of(cls, history: History, new: Documents, query: str | None = None, more: bool = False) -> "Step":
        """Put documents that the state has not seen into it."""
        units, stored, added = _rows_for(history, new)
        recalled = history.recalled(stored, unshown=more)
        history.add(added)
        if recalled.height:
            units = statements.units_of(recalled, gather(new, Screen(query))[0])
        return cls(history.figures(), history.decisions(), recalled, added, units, query, more)

    def _recalled_where(self, column: str) -> Mask:
        """A row that is pending is as new as a document of this call."""
        is_marked = pl.col(column).is_not_null() & pl.col("waiting").ne_missing(PENDING)
        return self._among(is_marked)

    def _among(self, condition: pl.Expr) -> Mask:
        marked = self.recalled.select(condition).to_series().to_numpy()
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
        kept = shown | self._recalled_where("measure") | self._recalled_where("waiting")
        is_kept = units.holders(kept | self._among(pl.col("number").is_in(self.decisions.statements))) > 0
        # A copy of something old is read too, since its author may be issuing it again.
        is_new = units.holders(~self._recalled_where("number")) > 0
        others = np.flatnonzero((is_new | self.more) & ~is_kept)
        read = np.append(np.flatnonzero(is_kept), shortlisted(units, others, self.query))
        return self.situation_of(Stream.of(units, read))

    def situation_of(self, stream: Stream) -> Situation:
        units, shown = self.units, self._recalled_where("shown")
        told = shown[stream.document]
        told |= (
            ~stream.is_reissue
            & (units.holders(shown)[stream.unit] > 0)
            & ~np.isin(stream.unit, stream.unit[told])
        )
        is_new = ~self._recalled_where("number")[stream.document]
        is_open = np.where(stream.is_reissue, is_new, np.isin(stream.unit, self.new_units))
        is_open |= self._recalled_where("waiting")[stream.document]
        return Situation(stream, is_open & ~told, told, self.given.doubts())

    def numbers(self, documents: Integers, units: Integers) -> list[int]:
        """The state's row for each of some units, in these documents."""
        places = pl.DataFrame({"document": documents, "unit": units}).cast(pl.UInt32)
        places = places.join(
            self.units.occurrences.unique(places.columns, keep="first"),
            on=places.columns,
            maintain_order="left",
        )
        keys = ["platform", "id", "position"]
        places = places.hstack(self.units.documents.table[documents].select("platform", "id")).cast(
            {"position": pl.Int64}
        )
        by_id = self.added.unique(keys, keep="first").select(*keys, "number")
        new = places.join(by_id, on=keys, how="left", nulls_equal=True, maintain_order="left")["number"]
        old = self.recalled["number"].to_list()
        return [
            old[at] if at < len(old) else number for at, number in zip(documents.tolist(), new, strict=True)
        ]

    def save(self, history: History, situation: Situation, news: News, last: int) -> None:
        """Note that the reader has had this news, which weighed the state's rows up to the `last`."""
        stage("Remembering what was read")
        stream = situation.stream
        numbers = self.numbers(stream.document, stream.unit)
        unread = self.numbers(
            self.units.table["document"].to_numpy()[list(news.unread)], np.array(news.unread, dtype=int)
        )
        sorts = [(sort, number) for sort, number in zip(situation.sorts, numbers, strict=True) if sort]
        told = [*(numbers[row] for row in news.told), *unread]
        waiting = [numbers[row] for row in news.waiting]
        if not news.weighed_all:
            waiting += self.recalled.filter(pl.col("waiting") == KEPT, ~pl.col("number").is_in(told))[
                "number"
            ].to_list()
        history.mark(told, waiting, sorts, last)
        history.set_figures(news.figures)


def _rows_for(history: History, new: Documents) -> tuple[Units, pl.DataFrame, pl.DataFrame]:
    """New documents' units, the stored rows that some are copies of, and the rows to add."""
    stage("Collapsing copies")
    units = Units.of(new)
    wordings = statements.wordings(units)
    stored = history.worded(wordings)
    firsts = statements.first_copies(units, stored)
    return units, stored, statements.statements_of(units, firsts, wordings, history.next_number())


def _unseen(history: History, documents: Documents) -> Documents:
    """Obey the deletion notices, and give the documents that the state has not seen."""
    history.delete(documents.deleted)
    table = documents.table.filter(~is_deleted(history.deleted_among(documents.table)))
    return Documents(table.filter(history.unseen(statements.document_keys(table))), documents.account)


def hold(history: History, documents: Documents) -> tuple[int, int]:
    """Put documents into the state as pending: read, and still news to its reader.

    Counts the new ones that it keeps, and those that it does not, being only a link or a fragment.
    """
    if not len(new := _unseen(history, documents)):
        return 0, 0
    history.add(rows := _rows_for(history, new)[2].with_columns(waiting=PENDING))
    kept = int(new.table["id"].is_in(rows["id"].implode()).sum())
    return kept, len(new) - kept


def advance(history: History, documents: Documents, request: Request, more: bool) -> tuple[Documents, News]:
    """The documents that no reader had been told of, and their news. The state then holds both."""
    new, waiting = _unseen(history, documents), history.waiting()
    given, decisions, handed_over = history.figures(), history.decisions(), history.handovers.decisions()
    has_changed = len(documents.deleted) or len(decisions.log) > handed_over or given.cite_deleted
    if not (len(new) or more or waiting.height or has_changed):
        return new, News((), given)
    step = Step.of(history, new, request.query, more)
    pending = Documents.of(waiting.filter(waiting=PENDING).unique(["id", "platform"], maintain_order=True))
    new = Documents(pl.concat([pending.table, new.table]), new.account)
    if not len(step.units):
        history.set_figures(figures := given.followed_by(()))
        return new, News((), figures, comments=decisions.comments(handed_over))
    stage("Choosing lines")
    if decisions.log:
        rulings = Rulings(step.situation, decisions, step.recalled["number"].to_numpy())
        news = edited_news(EditedSituation.by(rulings), step.new_units, given, request, handed_over)
    else:
        news = news_of(step.situation, step.new_units, given, request)
    step.save(history, step.situation, news, history.next_number())
    return new, news
