"""A snapshot: a board with the decisions applied, and the two briefs that it gives."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from tidings.desk_app.board import Board
from tidings.desk_app.search import Search
from tidings.documents import Account
from tidings.summarizers.brief import Brief
from tidings.summarizers.volume import volume
from tidings.updates.decisions import Decisions
from tidings.updates.edited_news import edited_news
from tidings.updates.edited_situation import EditedSituation
from tidings.updates.given_figures import Figures
from tidings.updates.news import News, Request
from tidings.updates.update import Update


@dataclass(frozen=True)
class Settings:
    """What the desk was started with. A decision overrules the budget and the title."""

    words: int = 250
    title: str | None = None
    zone: str | None = None


@dataclass(frozen=True, eq=False)
class Snapshot:
    board: Board
    search: Search
    decisions: Decisions
    handovers: list[dict[str, Any]]  # the latest first
    settings: Settings

    @cached_property
    def request(self) -> Request:
        budget = self.decisions.last("words")
        return Request(int(budget.value or 0) if budget else self.settings.words)

    @cached_property
    def edited(self) -> EditedSituation:
        return self.board.edited(self.board.whole, self.decisions)

    @property
    def is_first(self) -> bool:
        """Whether nobody has been told anything, so that all is new."""
        return not self.handovers and bool(self.board.since.open.all())

    @cached_property
    def whole(self) -> News:
        return self._news(only_new=False, is_sketch=True)

    @cached_property
    def since(self) -> News:
        return self.whole if self.is_first else self._news(only_new=True, is_sketch=True)

    def _news(self, only_new: bool, is_sketch: bool) -> News:
        board, step = self.board, self.board.step
        if not only_new:
            return edited_news(self.edited, np.arange(len(step.units)), Figures(), self.request, 0, is_sketch)
        edited = board.edited(board.since, self.decisions)
        after = self.handovers[0]["decisions"] if self.handovers else 0
        return edited_news(edited, step.new_units, step.given, self.request, after, is_sketch)

    @property
    def title(self) -> str | None:
        decided = self.decisions.last("title")
        return decided.subject if decided else self.settings.title or self.board.title

    def told(self, only_new: bool) -> News:
        """What a handover tells. News that the whole brief has no room for waits for the next one."""
        news, since = self._news(only_new, is_sketch=False), self._news(only_new=True, is_sketch=False)
        return replace(news, waiting=sorted({*since.told, *since.waiting} - {*news.told}))

    def brief(self, only_new: bool, outages: tuple[str, ...]) -> Brief:
        news, documents = self.since if only_new else self.whole, self.board.documents
        shared: dict[str, Any] = {
            "signature": self.request.signature(decisions=len(self.decisions.log)),
            "lines": news.lines,
            "input": Account(documents.height),
            "figures": news.figures.current,
            "comments": news.comments,
            "is_edited": bool(self.decisions.standing),
            "title": self.title,
            "zone": self.settings.zone,
        }
        if not only_new:
            return Brief(
                **shared, notes=(*outages, *news.alerts, *news.notes), volume=volume(documents["time"])
            )
        new = documents.filter(pl.col("is_pending"))
        return Update(
            **shared,
            notes=news.notes if news or outages else ("There is nothing new.", *news.notes),
            volume=volume(new["time"]),
            changed=news.figures.changed,
            withdrawn=news.figures.withdrawn,
            new=new.height,
            alerts=(*outages, *news.alerts),
        )
