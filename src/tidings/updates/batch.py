"""A batch: new documents with the rows that a state recalls, the situation of both, and saving its news."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from tidings.documents import Documents
from tidings.facts.shortlist import shortlisted
from tidings.facts.situation import Situation
from tidings.facts.stream import Stream
from tidings.progress import stage
from tidings.summarizers.pool import Screen, gather
from tidings.text.index import Integers, Mask
from tidings.text.units import Units
from tidings.updates.news import Figures, News, doubts
from tidings.updates.state import HELD_OVER, PENDING, State
from tidings.updates.state_rows import units_of

# A pending row is as new to the reader as a document of this batch.
_IS_OLD = pl.col("waiting").ne_missing(PENDING)
_IS_SHOWN = _IS_OLD & pl.col("shown").is_not_null()
_IS_HELD_OVER = pl.col("waiting").eq_missing(HELD_OVER)


@dataclass(frozen=True, eq=False)
class Batch:
    units: Units  # their documents are the `recalled` rows, and then the new documents
    recalled: pl.DataFrame
    added: pl.DataFrame  # the state's rows for the new documents
    given: Figures
    more: bool = False  # whether old rows that were never shown may become lines

    @classmethod
    def of(cls, state: State, new: Documents, query: str | None, more: bool) -> "Batch":
        """Put documents that the state has not seen into it."""
        units, copied, added = state.rows_for(new)
        recalled = state.recalled(copied, unshown=more)
        state.add(added)
        if recalled.height:
            units = units_of(recalled, gather(new, Screen(query))[0])
        return cls(units, recalled, added, state.figures(), more)

    def _documents(self, condition: pl.Expr) -> Mask:
        """Which documents are recalled rows that meet a condition."""
        marked = self.recalled.select(condition).to_series().to_numpy()
        return np.pad(marked, (0, len(self.units.documents) - len(marked)))

    def _units(self, condition: pl.Expr) -> Mask:
        """Which units have a copy among those documents."""
        return self.units.holders(self._documents(condition)) > 0

    @cached_property
    def new_units(self) -> Integers:
        """The units that could become lines."""
        if self.more:
            return np.flatnonzero(~self._units(_IS_SHOWN))
        return np.flatnonzero(~self._units(_IS_OLD) | self._units(_IS_HELD_OVER))

    def stream(self, decided: list[int], query: str | None) -> Stream:
        """Read the old rows that matter, those with the `decided` numbers, and a shortlist of the rest."""
        is_marked = _IS_OLD & pl.any_horizontal(pl.col("shown", "measure", "waiting").is_not_null())
        is_kept = self._units(is_marked | pl.col("number").is_in(decided))
        # A copy of something old is read too, since its author may be issuing it again.
        is_new = self.units.holders(~self._documents(_IS_OLD)) > 0
        others = shortlisted(self.units, np.flatnonzero((is_new | self.more) & ~is_kept), query)
        return Stream.of(self.units, np.append(np.flatnonzero(is_kept), others))

    def situation(self, stream: Stream) -> Situation:
        """The situation for the state's reader."""
        told = self._documents(_IS_SHOWN)[stream.document]
        # The copy that was shown may not be the one that the stream quotes.
        is_shown_elsewhere = self._units(_IS_SHOWN)[stream.unit] & ~np.isin(stream.unit, stream.unit[told])
        told |= is_shown_elsewhere & ~stream.is_reissue
        is_new = ~self._documents(_IS_OLD)[stream.document]
        is_open = np.where(stream.is_reissue, is_new, np.isin(stream.unit, self.new_units))
        is_open |= self._documents(_IS_HELD_OVER)[stream.document]
        return Situation(stream, is_open & ~told, told, doubts(self.given))

    def save(self, state: State, situation: Situation, news: News, last: int) -> None:
        """Note that the reader has had this news, which weighed the state's rows up to the `last`."""
        stage("Remembering what was read")
        unread = np.array(news.unread, dtype=int)
        numbers = self._numbers(situation.stream.document, situation.stream.unit)
        told = [numbers[row] for row in news.told]
        told += self._numbers(self.units.table["document"].to_numpy()[unread], unread)
        waiting = [numbers[row] for row in news.waiting]
        if not news.weighed_all:
            waiting += set(self.recalled.filter(_IS_HELD_OVER)["number"]) - set(told)
        sorts = [(sort, number) for sort, number in zip(situation.sorts, numbers, strict=True) if sort]
        state.mark(told, waiting, sorts, last)
        state.set_figures(news.update.figures)

    def _numbers(self, documents: Integers, units: Integers) -> list[int]:
        """The state's row for each of some units, in these documents."""
        places, keys = ["document", "unit"], ["platform", "id", "position"]
        found = (
            pl.DataFrame({"document": documents, "unit": units})
            .cast(pl.UInt32)
            .join(self.units.occurrences.unique(places, keep="first"), on=places, maintain_order="left")
            .hstack(self.units.documents.table[documents].select("platform", "id"))
            .cast({"position": pl.Int64})
        )
        added = self.added.unique(keys, keep="first")
        new = found.join(added, on=keys, how="left", nulls_equal=True, maintain_order="left")["number"]
        old = self.recalled["number"]
        return [old[at] if at < len(old) else each for at, each in zip(documents.tolist(), new, strict=True)]
