"""A snapshot of the desk: an analysis with the decisions applied, and the two briefs that it gives."""

import secrets
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tidings.desk_app.analysis import Analysis
from tidings.desk_app.search import Search
from tidings.documents import Account
from tidings.summarizers.brief import Brief
from tidings.summarizers.volume import volume
from tidings.updates.decisions import Decisions
from tidings.updates.edited_news import edited_news
from tidings.updates.edited_situation import EditedSituation
from tidings.updates.given_figures import Figures
from tidings.updates.news import News, Request
from tidings.updates.stored_forms import Json
from tidings.updates.update import Update


@dataclass(frozen=True)
class DeskOptions:
    """What the desk was started with. A decision overrules the budget and the title."""

    words: int
    title: str | None
    zone: str | None


@dataclass(frozen=True, eq=False)
class Snapshot:
    analysis: Analysis
    search: Search
    decisions: Decisions
    handovers: list[Json]  # the latest first
    options: DeskOptions

    @cached_property
    def version(self) -> str:
        """Tells this snapshot from any other."""
        return secrets.token_hex(6)

    @cached_property
    def request(self) -> Request:
        budget = self.decisions.last("words")
        return Request(int(budget.value or 0) if budget else self.options.words, lines_only=True)

    @property
    def title(self) -> str | None:
        decided = self.decisions.last("title")
        return decided.subject if decided else self.options.title or self.analysis.title

    @cached_property
    def edited(self) -> EditedSituation:
        return self.analysis.edited(self.analysis.whole, self.decisions)

    @property
    def is_first(self) -> bool:
        """Whether nobody has been told anything, so that all is new."""
        return not self.handovers and bool(self.analysis.since.open.all())

    @cached_property
    def whole(self) -> News:
        """The brief for a reader who has been told nothing."""
        return edited_news(self.edited, np.arange(len(self.analysis.batch.units)), Figures(), self.request, 0)

    @cached_property
    def since(self) -> News:
        """What is new since the last handover."""
        return self.whole if self.is_first else self._since(self.request)

    def _since(self, request: Request) -> News:
        batch, after = self.analysis.batch, self.handovers[0]["decisions"] if self.handovers else 0
        edited = self.analysis.edited(self.analysis.since, self.decisions)
        return edited_news(edited, batch.new_units, batch.given, request, after)

    def told(self, only_new: bool) -> News:
        """What a handover tells. New lines that it has no room for are held over for the next one."""
        news, since = (
            self.since if only_new else self.whole,
            self._since(replace(self.request, lines_only=False)),
        )
        return replace(news, waiting=sorted({*since.told, *since.waiting} - {*news.told}))

    def brief(self, only_new: bool, outages: list[str]) -> Brief:
        news, documents = self.since if only_new else self.whole, self.analysis.documents
        news = replace(news, notes=notes_of(news))
        heading: dict[str, Any] = {
            "signature": self.request.signature(decisions=len(self.decisions.log)),
            "input": Account(documents.height),
            "is_edited": bool(self.decisions.standing),
            "title": self.title,
            "zone": self.options.zone,
        }
        if only_new:
            return Update.of(
                replace(news, too_long=0), documents.filter("is_pending")["time"], outages, **heading
            )
        return Brief(
            lines=news.lines,
            figures=news.figures.current,
            comments=news.comments,
            notes=(*outages, *news.alerts, *news.notes),
            volume=volume(documents["time"]),
            **heading,
        )


def notes_of(news: News) -> tuple[str, ...]:
    """Its notes without their closing advice to run a command, which a brief's reader cannot take."""
    return tuple(note.partition(" `")[0] for note in news.notes)
