"""What a situation has for a reader who has had some of it. `update` and `timeline` both take this step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import polars as pl

from tidings.documents import Account
from tidings.facts.figure import Figure
from tidings.facts.situation import SURE, Situation
from tidings.privacy.mask import with_masked
from tidings.spec import Value, signature, spell
from tidings.summarizers.brief import Brief
from tidings.summarizers.default.lines import title_of
from tidings.summarizers.default.method import Briefing, described
from tidings.summarizers.default.selection import Fact
from tidings.summarizers.methods import resolve_method
from tidings.summarizers.pipeline import check_budget, select
from tidings.summarizers.task import Pick, Task
from tidings.summarizers.volume import volume
from tidings.text.index import Integers, Mask

Figures = tuple[Figure, ...]

# In plain reports: the head start of the value that the reader has, and the handicap of one that it replaced.
_HELD, _SWING = 0.08, 0.12
_HELD_MAGNITUDE = 1.0  # agencies go on differing, though the quake has not changed


@dataclass(frozen=True)
class Request:
    """What the reader asks of an update, or of each period of a timeline."""

    words: int
    method: str = "brief"
    query: str | None = None
    explain: bool = False
    languages: tuple[str, ...] = ()
    lines_only: bool = False  # quicker, since it seeks neither a title nor the news to hold over

    def __post_init__(self) -> None:
        check_budget(self.words)
        resolve_method(self.method)

    def signature(self, **more: Value) -> str:
        name, _, settings = resolve_method(self.method)
        return signature(
            spell(name, settings), words=self.words, query=self.query, **more, **described(self.languages)
        )


@dataclass(frozen=True)
class Update(Brief):
    """A brief of what is new. `figures` has all the latest figures, and `changed` those that are news."""

    report: ClassVar[str] = "update"

    changed: Figures = ()
    withdrawn: Figures = ()  # the whole event's figures that were given, and are no longer supported
    new: int = 0  # documents that no earlier call had read
    left_out: int = 0  # new posts and sentences that were not chosen
    too_long: int = 0  # those of them that are news, and longer than the whole budget

    @classmethod
    def of_figures(cls, given: Figures, latest: Figures) -> "Update":
        """The latest figures alone, for a reader who has the `given` ones."""
        believed = {(old.name, old.scope, old.unit, old.value) for old in given}
        changed = tuple(new for new in latest if (new.name, new.scope, new.unit, new.value) not in believed)
        named = {figure.name for figure in latest}
        withdrawn = tuple(old for old in given if old.scope is None and old.name not in named)
        return cls("", (), Account(), latest, changed=changed, withdrawn=withdrawn)

    def headed(self, times: pl.Series, outages: Sequence[str], **heading: Any) -> "Update":
        """Ready for its reader. `times` has the time of each new document, and `heading` has other fields."""
        is_quiet = not (self.has_news or self.alerts or outages or self.too_long)
        notes = ("There is nothing new.", *self.notes) if is_quiet else self.notes
        alerts = (*outages, *self.alerts)
        return replace(self, notes=notes, alerts=alerts, new=len(times), volume=volume(times), **heading)

    @property
    def has_news(self) -> bool:
        return bool(self.lines or self.changed or self.withdrawn or self.comments)

    def to_dict(self) -> dict[str, Any]:
        update = super().to_dict() | {
            "figures": [figure.to_dict() | {"changed": figure in self.changed} for figure in self.figures],
            "withdrawn": [figure.to_dict() for figure in self.withdrawn],
            "new": self.new,
            "left_out": self.left_out,
            "alerts": list(self.alerts),
        }
        return with_masked(update)


@dataclass(frozen=True)
class News:
    """An update, and what a state must remember once the reader has it."""

    update: Update
    rows: Sequence[int | None]  # each line's statement, where it was on the shortlist
    unread: Sequence[int]  # the units of the other lines
    told: Sequence[int]  # the statements that the reader then has
    waiting: Sequence[int]  # the important statements that did not fit
    weighed_all: bool  # false under a query or another method, which cannot say what is important


def doubts(given: Figures) -> dict[str, dict[float, float]]:
    """So that no figure swings to and fro, the given value wins a close call, and an older one loses."""
    return {
        figure.name: dict.fromkeys((claim.value for claim in figure.earlier), _SWING)
        | {figure.value: -(_HELD_MAGNITUDE if figure.name == "magnitude" else _HELD)}
        for figure in given
        if figure.scope is None
    }


def news_of(
    situation: Situation, new_units: Integers, given: Figures, request: Request, visible: Mask | None = None
) -> News:
    """`new_units` has the units that could become lines, and `given` the figures that the reader has had.

    `visible` marks the documents that may be sources, where the stream also has later ones.
    """
    stream = situation.stream
    name, _, settings = resolve_method(request.method)
    task = Task(
        stream.units, request.words, request.query, explain=request.explain, languages=request.languages
    )
    is_news = situation.open & ~situation.known & (situation.replaced < SURE)
    briefing = Briefing(situation, task, settings, new_units, visible)
    if name == "brief":
        picks, notes = briefing.picks, tuple(briefing.notes())
        is_news &= briefing.chooser.free | (not briefing.by_facts)
        waiting = [] if request.lines_only else briefing.chooser.important(len(picks))
    else:
        picks = [briefing.pick_of(Fact(row, new_units[:0], new_units[:0])) for row in situation.held]
        is_news[list(situation.held)] = False
        task = replace(task, words=task.words - int(stream.words[list(situation.held)].sum()))
        picks += _classic(briefing, is_news, task, request.method)
        notes, waiting = (), []
    update = replace(
        Update.of_figures(given, situation.figures),
        lines=tuple(pick.line_of(stream.units) for pick in picks),
        notes=notes,
        left_out=max(len(new_units) - len(picks), 0),
        too_long=int((is_news & (stream.words > request.words)).sum()),
        title=None if request.lines_only else title_of(situation),
    )
    figures = zip(situation.measures, update.figures, strict=True)
    told = [pick.row for pick in picks if pick.row is not None]
    told += [measure.quoted for measure, figure in figures if figure in update.changed]
    rows, unread = [pick.row for pick in picks], [pick.unit for pick in picks if pick.row is None]
    weighed_all = name == "brief" and not request.query
    return News(update, rows, unread, told, sorted({*waiting} - {*told}), weighed_all)


def _classic(briefing: Briefing, is_news: Mask, task: Task, method: str) -> list[Pick]:
    """Another method's choice, among what is neither known nor out of date."""
    situation = briefing.situation
    stream, units = situation.stream, situation.stream.units
    candidates = np.union1d(np.setdiff1d(briefing.new_units, stream.unit), stream.unit[is_news])
    if not len(candidates) or task.words < 1:
        return []
    told = np.setdiff1d(stream.unit[situation.told], candidates)
    chosen = select(
        replace(task, units=units.take(candidates), earlier=units.take(told) if len(told) else None), method
    )
    return [briefing.pick_whole(int(candidates[pick.unit]), pick.why) for pick in chosen.picks]
