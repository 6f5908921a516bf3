"""A snapshot of the desk: the machine's analysis of a state's posts, with the analyst's decisions applied."""

import secrets
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import numpy as np
import polars as pl

from tidings.desk_app.search import Search
from tidings.documents import POSTED_AT, Account, Documents
from tidings.facts.shortlist import SIZE, scores, shortlist
from tidings.facts.situation import Situation
from tidings.facts.stream import Stream
from tidings.summarizers.brief import Brief
from tidings.summarizers.default.lines import title_of
from tidings.summarizers.volume import volume
from tidings.updates.batch import Batch
from tidings.updates.decisions import Decisions
from tidings.updates.edited_news import Alert, alerts, edited_news
from tidings.updates.edited_situation import EditedSituation, Memory
from tidings.updates.news import Figures, News, Request, doubts
from tidings.updates.state import HELD_OVER, PENDING, RECENTLY_SHOWN
from tidings.updates.state_rows import units_of
from tidings.updates.stored_forms import Json

_MORE_CALLS = 500  # read besides the shortlist, of the posts whose words look most like a call's


class Analysis:
    """What no decision changes. New posts or a handover make a new one."""

    def __init__(self, rows: pl.DataFrame, given: Figures, decided: list[int], kinds: dict[int, str]) -> None:
        """`rows` are all the state's, by number. The `decided` ones must be read. `kinds` is for `Search`."""
        is_pending = pl.col("waiting").eq_missing(PENDING).alias("is_pending")
        self.rows = rows = rows.with_columns(is_pending, copies=pl.len().over("first"))
        self.documents = rows.unique(["id", "platform", "time", "reposted_at"]).select(POSTED_AT, is_pending)
        self.wordings = wordings = _wordings(rows, decided)
        # What is pending has a shortlist of its own, so that old news cannot crowd it out.
        parts = (part[shortlist(part, SIZE, _MORE_CALLS)] for part in wordings.partition_by("is_pending"))
        listed = pl.concat([wordings.filter("is_kept"), *parts])["first"]
        read = rows.filter(pl.col("first").is_in(listed.implode()))
        self.batch = Batch(units := units_of(read, Documents.of(rows.clear())), read, read.clear(), given)
        self.stream = Stream.of(units, np.arange(len(units)))
        self.quoted = read[self.stream.document]  # the state's row for each statement
        nothing = np.zeros(len(self.stream), dtype=bool)
        self.whole = Situation(self.stream, ~nothing, nothing, doubts(given))  # for a reader told nothing
        self.since = self.batch.situation(self.stream)  # for the reader of the last handover
        self.title = title_of(self.whole)
        self.search = Search(rows, wordings, kinds)
        self.search.learn(self.quoted["first"], self.stream.statements)
        self.memory: Memory = {}  # work that outlasts a decision

    def numbered(self, number: int | None) -> Json | None:
        """The state's row that has this number, unless it was deleted."""
        at = int(np.searchsorted(self.rows["number"].to_numpy(), number or 0))
        row = self.rows.row(min(at, self.rows.height - 1), named=True)
        return row if row["number"] == number else None

    def unread(self, decisions: Decisions) -> set[int]:
        """The numbers of the rows that these decisions name, and that are not on the shortlist."""
        absent = np.setdiff1d(decisions.statements, self.batch.recalled["number"].to_numpy())
        return set(filter(self.numbered, absent.tolist()))


def _wordings(rows: pl.DataFrame, decided: list[int]) -> pl.DataFrame:
    """A row for each `first` copy, with what the shortlist needs. One that `is_kept` is read in any case."""
    is_recent = pl.col("shown").rank("ordinal", descending=True) <= RECENTLY_SHOWN
    is_kept = pl.col("number").is_in(decided) | is_recent | (pl.col("waiting") == HELD_OVER)
    parts = (pl.first("text"), POSTED_AT.min(), pl.any("is_kept", "is_pending"))
    wordings = rows.with_columns(is_kept=is_kept).group_by("first").agg(*parts, fame=pl.len()).sort("first")
    return wordings.hstack(scores(wordings["text"], None))


@dataclass(frozen=True, eq=False)
class Snapshot:
    analysis: Analysis
    decisions: Decisions
    handovers: list[Json]  # the latest first
    asked: tuple[int, str | None]  # the budget and title that the desk was started with
    version: str = field(init=False, default_factory=lambda: secrets.token_hex(6))

    @cached_property
    def request(self) -> Request:
        budget = self.decisions.last("words")
        return Request(int(budget.value or 0) if budget else self.asked[0], lines_only=True)

    @property
    def title(self) -> str | None:
        return self.whole.update.title or self.asked[1] or self.analysis.title

    @property
    def is_first(self) -> bool:
        """Whether nobody has been told anything, so that all is new."""
        return not self.handovers and bool(self.analysis.since.open.all())

    @cached_property
    def edited(self) -> EditedSituation:
        return self._edited(self.analysis.whole, replace(self.decisions, sent=0))

    @cached_property
    def alerts(self) -> list[Alert]:
        return list(alerts(self.edited))

    def _edited(self, plain: Situation, decisions: Decisions) -> EditedSituation:
        numbers, memory = self.analysis.batch.recalled["number"].to_numpy(), self.analysis.memory
        return EditedSituation(plain, decisions, numbers, self.request.words, memory)

    @cached_property
    def whole(self) -> News:
        """The brief for a reader who has been told nothing."""
        return edited_news(self.edited, np.arange(len(self.analysis.batch.units)), (), self.request)

    @cached_property
    def since(self) -> News:
        """What is new since the last handover."""
        return self.whole if self.is_first else self._since(self.request)

    def _since(self, request: Request) -> News:
        batch, edited = self.analysis.batch, self._edited(self.analysis.since, self.decisions)
        return edited_news(edited, batch.new_units, batch.given, request)

    def told(self, only_new: bool) -> News:
        """What a handover tells. New lines that it has no room for are held over for the next one."""
        news = self.since if only_new else self.whole
        since = self._since(replace(self.request, lines_only=False))
        return replace(news, waiting=sorted({*since.told, *since.waiting} - {*news.told}))

    def brief(self, only_new: bool, outages: list[str], zone: str | None) -> Brief:
        update, documents = (self.since if only_new else self.whole).update, self.analysis.documents
        update = replace(
            update,
            signature=self.request.signature(decisions=len(self.decisions.log)),
            input=Account(documents.height),
            is_edited=bool(self.decisions.standing),
            title=self.title,
            zone=zone,
            notes=notes_of(update),
            too_long=0,
        )
        if only_new:
            return update.headed(documents.filter("is_pending")["time"], outages)
        whole = replace(update, alerts=(*outages, *update.alerts), volume=volume(documents["time"]))
        return Brief(**{each.name: getattr(whole, each.name) for each in fields(Brief)})


def notes_of(brief: Brief) -> tuple[str, ...]:
    """Its notes without their closing advice to run a command, which a brief's reader cannot take."""
    return tuple(note.partition(" `")[0] for note in brief.notes)
