"""What a situation has for a reader who has had some of it. `update` and `timeline` both take this step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tidings.facts.situation import SURE, Situation
from tidings.spec import Value, signature, spell
from tidings.summarizers.brief import Comment, Line
from tidings.summarizers.default.lines import title_of
from tidings.summarizers.default.method import Briefing, described
from tidings.summarizers.default.selection import Fact
from tidings.summarizers.methods import resolve_method
from tidings.summarizers.pipeline import check_budget, select
from tidings.summarizers.task import Pick, Task
from tidings.text.index import Integers, Mask
from tidings.updates.given_figures import Figures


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
class News:
    lines: tuple[Line, ...]
    figures: Figures
    told: Sequence[int] = ()  # the statements that the reader now has
    unread: Sequence[int] = ()  # the units that are lines, though they were not on the shortlist
    waiting: Sequence[int] = ()  # the important statements that did not fit
    notes: tuple[str, ...] = ()
    left_out: int = 0  # new posts and sentences that were not chosen
    too_long: int = 0  # those of them that are news, and longer than the whole budget
    title: str | None = None
    rows: tuple[int | None, ...] = ()  # each line's statement, where it was on the shortlist
    comments: tuple[Comment, ...] = ()
    alerts: tuple[str, ...] = ()  # sentences on the analyst's decisions, which the reader must see
    weighed_all: bool = True  # false under a query or another method, which cannot say what is important

    def __bool__(self) -> bool:
        return bool(
            self.lines or self.figures.changed or self.figures.withdrawn or self.comments or self.alerts
        )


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
    figures = given.followed_by(situation.figures)
    quoted = [
        measure.quoted
        for measure, figure in zip(situation.measures, figures.current, strict=True)
        if figure in figures.changed
    ]
    told = [*(pick.row for pick in picks if pick.row is not None), *quoted]
    return News(
        lines=tuple(pick.line_of(stream.units) for pick in picks),
        figures=figures,
        rows=tuple(pick.row for pick in picks),
        told=told,
        unread=[pick.unit for pick in picks if pick.row is None],
        waiting=sorted({*waiting} - {*told}),
        notes=notes,
        left_out=max(len(new_units) - len(picks), 0),
        too_long=int((is_news & (stream.words > request.words)).sum()),
        title=None if request.lines_only else title_of(situation),
        weighed_all=name == "brief" and not request.query,
    )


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
