"""`brief`: the facts of a situation that matter most, each once, and nothing out of date."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from tidings.facts.reader import shipped
from tidings.facts.situation import SURE, Situation
from tidings.spec import Parameter, Value
from tidings.summarizers.aspects import with_aspects
from tidings.summarizers.default import articles
from tidings.summarizers.default.candidates import Candidates
from tidings.summarizers.default.coverage import cover
from tidings.summarizers.default.lines import fact_line, in_sections, title_of
from tidings.summarizers.default.preferences import preferences_of, priority_model
from tidings.summarizers.default.selection import Chooser, Fact
from tidings.summarizers.task import Method, Pick, Selection, Task
from tidings.text.cleaning import words_in
from tidings.text.index import Floats, Integers, Mask

PARAMETERS = {
    "model": Parameter(None, "A file from `tidings train`, whose priorities then weigh each post."),
    "fill": Parameter(False, "When the news runs out, fill the budget with what is widely said."),
    "urgency": Parameter(0.5, "Posts: the power of how much a post matters.", low=0, high=5),
    "relevance": Parameter(2.0, "Posts: the power of its chance of being about this event.", low=0, high=5),
    "paraphrase": Parameter(0.68, "The likeness to a chosen line that halves a line's gain.", low=0, high=2),
    **articles.PARAMETERS,
}
_LEAST_LANGUAGE_SHARE = 0.05
_FEW_FOREIGN = 20  # posts; so few may have whatever room is left
_HANDFUL = 3  # statements; of so few, something is always quoted


@dataclass(frozen=True, eq=False)
class Briefing:
    """A situation, and what is asked of it."""

    situation: Situation
    task: Task
    settings: Mapping[str, Any]
    new_units: Integers  # those that the user has not read, whether or not they are on the shortlist
    visible: Mask | None = None  # the documents that may be sources, where later ones are known too

    @cached_property
    def preferences(self) -> Floats:
        return preferences_of(self.situation, self.task, priority_model(self.settings["model"]))

    @cached_property
    def chooser(self) -> Chooser:
        is_asked = bool(self.task.query or self.settings["model"])
        return Chooser(Candidates(self.situation, self.preferences, self.settings, is_asked))

    @cached_property
    def by_facts(self) -> bool:
        """Whether posts are chosen for their news. On a topic that is no emergency, talk is what there is."""
        return self.situation.topic.is_emergency or not self.situation.topic.is_one_event

    @cached_property
    def picks(self) -> list[Pick]:
        """In reading order."""
        situation, stream, units = self.situation, self.situation.stream, self.situation.stream.units
        is_sentence = (units.table["kind"].gather(self.new_units) == "article").to_numpy()
        sentences, posts = self.new_units[is_sentence], self.new_units[~is_sentence]
        # Posts and articles share a brief by the square roots of their words, so that neither drowns.
        roots = np.sqrt([units.words[sentences].sum(), units.words[posts].sum()])
        picks = self._covering(sentences, int(self._room([]) * roots[0] / max(roots.sum(), 1)), [])
        if (situation.open & ~stream.is_article).any() and self.by_facts:
            picks += self._news(picks)
        picks += [self.pick_of(self.chooser.take(row)) for row in self._held_besides(picks)]
        if self.settings["fill"] or not self.by_facts:
            picks += self._covering(posts, self._room(picks), picks)
        if len(posts):
            picks += self._covering(sentences, self._room(picks), picks)
        if not picks and len(stream) <= _HANDFUL and not situation.told.any():
            fitting = np.flatnonzero((units.words[stream.unit] <= self.task.words) & (self._wanted > 0))
            picks = [
                self.pick_whole(int(unit), "It is all that there is") for unit in stream.unit[fitting[-1:]]
            ]
        return in_sections(picks, situation)

    def _news(self, chosen: list[Pick]) -> list[Pick]:
        """Lines from posts. Languages that the reader does not know get their share of the room."""
        situation, stream, room = self.situation, self.situation.stream, self._room(chosen)
        self.chooser.remember(np.array([pick.row for pick in chosen if pick.row is not None], dtype=int))
        share = float(1 - stream.statements.is_readable[situation.open].mean())
        is_foreign = situation.open & ~stream.statements.is_readable & ~stream.is_article
        foreign = np.unique(stream.unit[is_foreign & ((share >= _LEAST_LANGUAGE_SHARE) | situation.is_call)])
        reserved = min(int(share * room), int(stream.units.words[foreign].sum()))
        picks = [self.pick_of(fact) for fact in self.chooser.facts(room - reserved)]
        if share > 0.5 or len(foreign) < _FEW_FOREIGN:
            reserved = self._room(chosen + picks)
        return picks + self._covering(foreign, reserved, chosen + picks)

    def _room(self, picks: list[Pick]) -> int:
        stream = self.situation.stream
        held = int(stream.words[self._held_besides(picks)].sum())
        return self.task.words - held - sum(words_in(pick.text(stream.units)) for pick in picks)

    def _held_besides(self, picks: list[Pick]) -> list[int]:
        return [row for row in self.situation.held if row not in (pick.row for pick in picks)]

    def pick_of(self, fact: Fact) -> Pick:
        line = fact_line(self.situation, fact, self.task.explain, self.visible)
        return Pick(int(self.situation.stream.unit[fact.row]), line=line, row=fact.row)

    @cached_property
    def _wanted(self) -> Floats:
        situation = self.situation
        return np.asarray(
            self.preferences * situation.stream.trust * ~situation.known * (situation.replaced < SURE)
        )

    @cached_property
    def _rows(self) -> dict[int, int]:
        """Each unit's latest statement."""
        return {unit: row for row, unit in enumerate(self.situation.stream.unit.tolist())}

    def _covering(self, candidates: Integers, words: int, chosen: list[Pick]) -> list[Pick]:
        """Lines for what is widely said: from articles, and from posts that the reader cannot judge."""
        if not len(candidates) or words < 1:
            return []
        stream = self.situation.stream
        # What is off the shortlist was not read, so nothing says that it answers a query.
        preferences = np.full(len(stream.units), float(not self.task.query))
        preferences[stream.unit] = self._wanted * (~self.chooser.taken if chosen else 1)
        preferences[[*(pick.unit for pick in chosen), *stream.unit[list(self.situation.held)]]] = 0
        said = stream.statements.texts.filter(self.situation.told).to_list()
        said += [pick.text(stream.units) for pick in chosen]
        found = cover(
            stream.units,
            candidates,
            preferences[candidates],
            words,
            self.settings,
            pl.Series(said) if said else None,
        )
        return [self.pick_whole(unit, why) for unit, why in found]

    def pick_whole(self, unit: int, why: str | None) -> Pick:
        """A unit as a line, untrimmed. It may be off the shortlist."""
        row = self._rows.get(unit)
        pick = Pick(unit, why=why if self.task.explain else None, row=row)
        line = pick.line_of(self.situation.stream.units, self.visible)
        return replace(
            pick, line=line if row is None else replace(line, replaces=self.situation.replaces(row))
        )

    def notes(self) -> Iterator[str]:
        situation = self.situation
        if self.task.query and not self.preferences[situation.open].any():
            yield "Nothing in the input answers the query."
        elif not situation.topic.is_one_event:
            yield "Little here is about one event, so no figures are given."
        shown = {pick.row for pick in self.picks}
        if unshown := sum(case.closed_by is None and not shown & set(case.rows) for case in situation.cases):
            yield f"Open calls for help that are not shown here: {unshown:,}. `tidings calls` lists them."


def described(languages: tuple[str, ...]) -> dict[str, Value]:
    """What a brief rests on besides its settings, for its signature."""
    return {"reader": shipped().header["name"]} | ({"languages": ",".join(languages)} if languages else {})


def trained_on(settings: Mapping[str, Any]) -> set[str]:
    """The events that the reader or the user's model has seen, in lower case."""
    model = priority_model(settings["model"])
    return set(map(str.lower, [*shipped().header["events"], *(model.events if model else ())]))


def _run(task: Task, settings: Mapping[str, Any]) -> Selection:
    situation = Situation.of(task.units, task.earlier, task.query)
    units = situation.stream.units
    is_read = units.holders(np.arange(len(units.documents)) >= len(task.units.documents)) > 0
    briefing = Briefing(situation, task, settings, np.flatnonzero(~is_read))
    notes = tuple(briefing.notes())
    if not briefing.picks and not (task.query and notes):
        notes = (
            "Nothing new." if task.earlier is not None else "No news that can be quoted fits the budget.",
            *notes,
        )
    selection = Selection(briefing.picks, notes, figures=situation.figures, title=title_of(situation))
    return with_aspects(selection, units, task.category) if task.category else selection


BRIEF = Method("What matters most, said once, and nothing out of date.", _run, PARAMETERS)
