"""`brief`: expected coverage of what matters, with a penalty on paraphrases and nothing out of date."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from tidings.facts.changes import Changes
from tidings.facts.figures import may_hold_figure
from tidings.spec import Parameter
from tidings.summarizers.aspects import with_aspects
from tidings.summarizers.default import cues
from tidings.summarizers.default.admission import Admission
from tidings.summarizers.default.articles import article_strand
from tidings.summarizers.default.cover import WELL_FILLED, Choice, Likeness, cover
from tidings.summarizers.default.explaining import explain
from tidings.summarizers.default.model import Model, load, shipped
from tidings.summarizers.default.posts import CALLS, Posts, judge, post_strand
from tidings.summarizers.default.steering import already_read, steering
from tidings.summarizers.default.strands import Strand, best
from tidings.summarizers.task import Method, Pick, Selection, Task
from tidings.text.index import Floats, Integers

_CHANGES_SOUGHT = 200  # with `after`, this many units with a figure or a state are checked for a change
_CHANGE_BONUS = 3.0
_EMERGENCY_LINES = 0.25  # a brief is put in sections when this share of its lines tell of an emergency

PARAMETERS = {
    "model": Parameter(None, "A file from `tidings train`, in place of the shipped model."),
    "urgency": Parameter(0.3, "Posts: the power of a post's odds of being urgent.", low=0, high=5),
    "relevance": Parameter(0.6, "Posts: the power of its odds against being irrelevant.", low=0, high=5),
    "paraphrase": Parameter(0.52, "The likeness to a chosen line that halves a line's gain.", low=0, high=2),
    "early": Parameter(
        4.0, "Articles: the extra weight of a bigram in an opening sentence.", low=0, high=100
    ),
    "lead": Parameter(2.0, "Articles: the extra weight of an opening sentence itself.", low=0, high=100),
}


@dataclass(frozen=True, eq=False)
class Briefing:
    """A task and a model. What is costly is worked out once, and serves any budget and settings."""

    task: Task
    model: Model

    @cached_property
    def changes(self) -> Changes:
        return Changes(self.task.units, self.task.earlier)

    @cached_property
    def candidates(self) -> Integers:
        """The unread units that fit. Those with no word but stop words are a last resort."""
        units = self.task.units
        unread = ~already_read(self.task)
        worded = unread & (np.diff(units.index.counts.indptr) > 0) & (units.words <= self.task.words)
        return np.flatnonzero(worded if worded.any() else unread & (units.words <= self.task.words))

    @cached_property
    def steered(self) -> tuple[Floats, tuple[str, ...]]:
        factors, notes = steering(self.task)
        if self.task.earlier is not None:
            # A changed fact has few new words, and is the news.
            marks = self.task.units.table[self.candidates].select(
                may_hold_figure(pl.col("text")).is_not_null()
            )
            marked = self.candidates[marks.to_series().to_numpy()]
            latest = self.task.units.table["time"][marked].rank("ordinal").fill_null(0).to_numpy()
            unsteered = steering(replace(self.task, earlier=None))[0]
            for unit in marked[best(latest.astype(float), _CHANGES_SOUGHT)]:
                if self.changes.standing(int(unit)).replaces:
                    factors[unit] = _CHANGE_BONUS * unsteered[unit]
        return factors, notes

    def _of_kind(self, kind: str) -> Integers:
        return self.candidates.compress((self.task.units.table["kind"][self.candidates] == kind).to_numpy())

    @cached_property
    def posts(self) -> list[Posts]:
        rows = self._of_kind("post")
        return judge(self.task.units, rows, self.model, self.steered[0]) if len(rows) else []

    def _strands(self, words: int, settings: Mapping[str, Any]) -> list[Strand]:
        units, factors = self.task.units, self.steered[0]
        strands = [post_strand(posts, words, factors, settings) for posts in self.posts]
        if len(sentences := self._of_kind("article")):
            # Posts and articles share the brief by the square roots of their words, so that neither drowns.
            share = np.sqrt(units.words[sentences].sum() / max(units.words[self._of_kind("post")].sum(), 1))
            strands.append(replace(article_strand(units, sentences, factors, settings), share=float(share)))
        return strands

    def choose(self, words: int, settings: Mapping[str, Any]) -> list[Choice]:
        """The lines, in the order in which they were chosen."""
        if not (strands := self._strands(words, settings)):
            return []
        units = self.task.units
        likeness = Likeness(
            units, np.unique(np.concatenate([strand.rows for strand in strands])), self.model.lexicon
        )
        fill = partial(cover, strands, likeness, units.words, words, settings["paraphrase"])
        if units.words[self.candidates].sum() > words / WELL_FILLED:
            choices = fill(Admission(self.task, self.changes, plenty=True))
            if units.words[[choice.unit for choice in choices]].sum() >= WELL_FILLED * words:
                return choices
        return fill(Admission(self.task, self.changes, plenty=False))

    def arrange(self, choices: Sequence[Choice]) -> list[Pick]:
        """The lines by section, and by time within each."""
        units = self.task.units
        text = pl.col("text")
        emergency = cues.tells_of_emergency(text).mean() >= _EMERGENCY_LINES
        lines = units.table[[choice.unit for choice in choices]].with_row_index("choice")
        lines = lines.with_columns(
            section=pl.when(emergency & (units.index.language == "en")).then(cues.section(text))
        ).sort(
            pl.col("section").cast(pl.Enum(cues.SECTIONS)), "time", "document", "position", nulls_last=True
        )
        return [
            Pick(
                choices[place].unit,
                section,
                replaces=self.changes.standing(choices[place].unit).replaces,
                why=explain(units, choices[place]) if self.task.explain else None,
            )
            for place, section in lines.select("choice", "section").iter_rows()
        ]


def chosen_model(settings: Mapping[str, Any]) -> Model:
    return load(Path(settings["model"]).expanduser()) if settings["model"] else shipped()


def _run(task: Task, settings: Mapping[str, Any]) -> Selection:
    briefing = Briefing(task, chosen_model(settings))
    choices = briefing.choose(task.words, settings)
    notes = briefing.steered[1]
    if not choices:
        return Selection(
            [], (*notes, "Nothing new." if task.earlier is not None else "No current line fits.")
        )
    calls = {int(unit) for posts in briefing.posts if posts.reason == CALLS for unit in posts.stream.rows}
    if unshown := len(calls - {choice.unit for choice in choices}):
        notes += (f"Posts that look like calls for rescue and are not shown: {unshown:,} or more.",)
    selection = Selection(briefing.arrange(choices), notes)
    return with_aspects(selection, task.units, task.category) if task.category else selection


BRIEF = Method("What matters most, said once, and nothing out of date.", _run, PARAMETERS)
