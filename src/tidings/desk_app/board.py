"""The board: a state's posts as the machine reads them, before any decision. New posts make a new one."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from tidings.documents import POSTED_AT, Documents
from tidings.facts.call import Call
from tidings.facts.calls import calls_of
from tidings.facts.shortlist import SIZE, scores, shortlist
from tidings.facts.situation import Situation
from tidings.facts.stream import Stream
from tidings.summarizers.default.lines import title_of
from tidings.updates.decisions import Decisions
from tidings.updates.edited_situation import EditedSituation
from tidings.updates.given_figures import Figures
from tidings.updates.history import PENDING
from tidings.updates.rulings import Rulings
from tidings.updates.statements import units_of
from tidings.updates.step import Step

_MORE_CALLS = 500  # read besides the shortlist, of the posts whose words look most like a call's
_RECENTLY_SHOWN = 1000


@dataclass(frozen=True, eq=False)
class Board:
    rows: pl.DataFrame  # all the state's statements, in the order of their numbers
    wordings: pl.DataFrame  # a row for each `first`: its text, `copies`, and scores for the shortlist
    step: Step  # of the rows on the shortlist
    _memory: dict[Hashable, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: pl.DataFrame, given: Figures, decisions: Decisions) -> "Board":
        """What is pending has a shortlist of its own, so that old news cannot crowd it out."""
        decided = pl.col("number").is_in(decisions.statements)
        recent = pl.col("shown").rank("ordinal", descending=True) <= _RECENTLY_SHOWN
        wordings = (
            rows.with_columns(is_kept=decided | recent | pl.col("waiting").eq_missing(1))
            .group_by("first", maintain_order=True)
            .agg(
                pl.col("text").first(),
                POSTED_AT.min(),
                pl.col("is_kept").any(),
                copies=pl.len(),
                is_pending=(pl.col("waiting") == PENDING).any(),
            )
            .sort("first")
        )
        wordings = wordings.hstack(scores(wordings["text"], None)).with_columns(fame="copies")
        parts = (part[shortlist(part, SIZE, _MORE_CALLS)] for part in wordings.partition_by("is_pending"))
        listed = pl.concat([wordings.filter("is_kept"), *parts])["first"]
        read = rows.filter(pl.col("first").is_in(listed.implode()))
        units = units_of(read, Documents.of(rows.clear()))
        # In one piece, a table gives up a few of its rows many times sooner.
        units = replace(units, documents=replace(units.documents, table=units.documents.table.rechunk()))
        return cls(rows, wordings, Step(given, decisions, read, read.clear(), units))

    @cached_property
    def stream(self) -> Stream:
        return Stream.of(self.step.units, np.arange(len(self.step.units)))

    @cached_property
    def whole(self) -> Situation:
        """For a reader who has been told nothing."""
        nothing = np.zeros(len(self.stream), dtype=bool)
        return Situation(self.stream, ~nothing, nothing, self.step.given.doubts())

    @cached_property
    def since(self) -> Situation:
        """For the reader of the last handover."""
        return self.step.situation_of(self.stream)

    @cached_property
    def title(self) -> str | None:
        return title_of(self.whole)

    def edited(self, situation: Situation, decisions: Decisions) -> EditedSituation:
        numbers = self.step.recalled["number"].to_numpy()
        return EditedSituation.by(Rulings(situation, decisions, numbers, self._memory))

    @cached_property
    def quoted(self) -> pl.DataFrame:
        """The state's row for each statement of the stream."""
        return self.step.recalled[self.stream.document]

    def numbered(self, number: int | None) -> dict[str, Any] | None:
        at = self.rows["number"].search_sorted(number or 0)
        row = self.rows.row(min(at, self.rows.height - 1), named=True)
        return row if row["number"] == number else None

    def lacks(self, decisions: Decisions) -> set[int]:
        """The rows that these decisions name, and that are not on the shortlist."""
        named = pl.Series(decisions.statements, dtype=pl.Int64)
        unread = named.filter(~named.is_in(self.step.recalled["number"].implode()))
        return set(filter(self.numbered, unread))

    @cached_property
    def calls(self) -> list[list[tuple[int, Call]]]:
        """For each case, its calls, each with the number of its quoted row."""
        found = []
        for case in self.whole.cases:
            own = self.step.recalled.filter(
                pl.col("first").is_in(self.quoted["first"].gather(case.rows).implode())
            )
            numbers = dict(own.select("id", "number").iter_rows())
            fallback = self.quoted["number"][case.rows[0]]
            found.append([(numbers.get(call.id, fallback), call) for call in calls_of(case, self.stream)])
        return found

    @cached_property
    def documents(self) -> pl.DataFrame:
        """A row for each post or article, with its `time` in the stream and whether it `is_pending`."""
        firsts = self.rows.unique(["id", "platform", "time", "reposted_at"], maintain_order=True)
        return firsts.select(POSTED_AT, is_pending=pl.col("waiting").eq_missing(PENDING))
