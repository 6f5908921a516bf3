"""The machine's analysis of a state's posts, before any decision. New posts make a new one."""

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
from tidings.updates.batch import Batch
from tidings.updates.decisions import Decisions
from tidings.updates.edited_situation import EditedSituation
from tidings.updates.given_figures import Figures
from tidings.updates.matched_decisions import MatchedDecisions
from tidings.updates.state import HELD_OVER, PENDING, RECENTLY_SHOWN
from tidings.updates.state_rows import units_of

_MORE_CALLS = 500  # read besides the shortlist, of the posts whose words look most like a call's


@dataclass(frozen=True, eq=False)
class Analysis:
    rows: pl.DataFrame  # all the state's, in the order of their numbers
    wordings: pl.DataFrame  # a row for each first copy: `first`, `text`, `copies`, and the shortlist's scores
    batch: Batch  # of the rows on the shortlist
    memory: dict[Hashable, Any] = field(default_factory=dict)  # work that outlasts a decision

    @classmethod
    def of(cls, rows: pl.DataFrame, given: Figures, decisions: Decisions) -> "Analysis":
        """What is pending has a shortlist of its own, so that old news cannot crowd it out."""
        decided = pl.col("number").is_in(decisions.statements)
        recent = pl.col("shown").rank("ordinal", descending=True) <= RECENTLY_SHOWN
        wordings = (
            rows.with_columns(is_kept=decided | recent | pl.col("waiting").eq_missing(HELD_OVER))
            .group_by("first")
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
        # Picking a few rows is many times quicker from a table that is in one chunk.
        units = replace(units, documents=replace(units.documents, table=units.documents.table.rechunk()))
        return cls(rows, wordings, Batch(units, read, read.clear(), given))

    @cached_property
    def stream(self) -> Stream:
        return Stream.of(self.batch.units, np.arange(len(self.batch.units)))

    @cached_property
    def whole(self) -> Situation:
        """The situation for a reader who has been told nothing."""
        nothing = np.zeros(len(self.stream), dtype=bool)
        return Situation(self.stream, ~nothing, nothing, self.batch.given.doubts())

    @cached_property
    def since(self) -> Situation:
        """The situation for the reader of the last handover."""
        return self.batch.situation(self.stream)

    @cached_property
    def title(self) -> str | None:
        return title_of(self.whole)

    def edited(self, situation: Situation, decisions: Decisions) -> EditedSituation:
        numbers = self.batch.recalled["number"].to_numpy()
        return EditedSituation.by(MatchedDecisions(situation, decisions, numbers, self.memory))

    @cached_property
    def quoted(self) -> pl.DataFrame:
        """The state's row for each statement of the stream."""
        return self.batch.recalled[self.stream.document]

    def numbered(self, number: int | None) -> dict[str, Any] | None:
        """The state's row that has this number, unless it was deleted."""
        at = int(np.searchsorted(self.rows["number"].to_numpy(), number or 0))
        row = self.rows.row(min(at, self.rows.height - 1), named=True)
        return row if row["number"] == number else None

    def unread(self, decisions: Decisions) -> set[int]:
        """The numbers of the rows that these decisions name, and that are not on the shortlist."""
        absent = np.setdiff1d(decisions.statements, self.batch.recalled["number"].to_numpy())
        return set(filter(self.numbered, absent.tolist()))

    @cached_property
    def calls(self) -> list[list[tuple[int, Call]]]:
        """For each of the situation's cases, its calls, each with the number of its quoted row."""
        found, rows = [], self.batch.recalled
        for case in self.whole.cases:
            own = rows.filter(pl.col("first").is_in(self.quoted["first"].gather(case.rows).implode()))
            numbers, fallback = dict(own.select("id", "number").rows()), self.quoted["number"][case.rows[0]]
            found.append([(numbers.get(call.id, fallback), call) for call in calls_of(case, self.stream)])
        return found

    @cached_property
    def documents(self) -> pl.DataFrame:
        """A row for each post or article, with its `time` in the stream and whether it `is_pending`."""
        firsts = self.rows.unique(["id", "platform", "time", "reposted_at"], maintain_order=True)
        return firsts.select(POSTED_AT, is_pending=pl.col("waiting").eq_missing(PENDING))
