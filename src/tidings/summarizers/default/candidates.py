"""Which statements may be lines, how good a line each would be, and what each term and figure is worth.

The constants were chosen on the open events of `benchmarks/brief_facts.py`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tidings.facts.merit import KEY, SOUND, STALE, UNPRINTABLE
from tidings.facts.situation import SURE, Situation
from tidings.text.index import Floats, Mask

# A line's quality is a product of chances, each to one of these powers.
_POWERS = {"printable": 7.0, "current": 2.0, "key": 0.35, "urgent": 0.2}
_LEAST_PRINTABLE, _LEAST_CURRENT, _LEAST_GAIN = 0.7, 0.5, 0.002
_KEY_WORTH = 3.0  # what a key statement adds to its terms' worth, against a sound one
_UNCONFIRMED = 1.5  # amid much news, so much of a term's support is discounted: one post may be wrong
_TOLL_WORTH = 12.0  # other figures are worth half, and a place's a tenth
_OVERHEAD = 6.0  # words that a line is taken to cost besides its own
_QUIET, _MANY = 5, 60  # statements of news


@dataclass(frozen=True, eq=False)
class Candidates:
    """The posts of a situation, as possible lines."""

    situation: Situation
    preferences: Floats  # a factor on each statement, for what the user asked
    settings: Mapping[str, Any]
    is_asked: bool  # a query or a user's model says what is wanted, so the bars are lower

    @cached_property
    def evidence(self) -> float:
        """From 0 to 1. A quiet update has room to spare, and must not lose its one report of a new street."""
        situation = self.situation
        news = int((situation.open & (situation.stream.statements["printable"] > 0.5)).sum())
        return min(situation.topic.evidence, max(news - 1, 0) / _QUIET)

    @property
    def least_gain(self) -> float:
        """A line that gains no more than this is not worth its room."""
        return _LEAST_GAIN * (self.evidence + 0.001) / (100 if self.is_asked else 1)

    @cached_property
    def eligible(self) -> Mask:
        """The statements that are new, printable, about this event and current."""
        situation, said = self.situation, self.situation.stream.statements
        bar, leniency = 0.5 + (_LEAST_PRINTABLE - 0.5) * self.evidence, 2 if self.is_asked else 1
        # In a long stream something always seems to reverse a statement, so there its merits decide.
        replaced = situation.replaced if situation.is_news.sum() < _MANY else situation.old_figure
        return np.asarray(
            (situation.open & ~situation.known & ~situation.stream.is_article & said.is_readable)
            & (self._factor > 0)
            & (np.minimum(np.maximum(said["printable"], self._wanted), self._printable) >= bar / leniency)
            & (self._relevance >= (bar - 0.1) / leniency)
            & (self._current >= _LEAST_CURRENT)
            & (np.maximum(replaced, situation.misleading) < SURE)
        )

    @cached_property
    def quality(self) -> Floats:
        """How good a line each statement is, for its length."""
        situation, said = self.situation, self.situation.stream.statements
        merit = (
            self._printable ** _POWERS["printable"]
            * self._current ** _POWERS["current"]
            * (0.03 + situation.merits[:, KEY]) ** _POWERS["key"]
            * (0.03 + said["urgent"]) ** _POWERS["urgent"]
            * self._importance ** self.settings["urgency"]
            * self._relevance ** self.settings["relevance"]
        )
        corrects = said["denial"] * (said["denial"] > 0.5) * np.where(situation.gives_figure, 3, 1)
        standing = 1 + 0.3 * said["authority"] + corrects
        soundness = (1 - 0.7 * np.maximum(said["rumour"], said["question"])) * (
            1 - 0.9 * situation.misleading
        )
        factors = standing * soundness * said["polish"] * self._factor
        return np.asarray(merit * factors / (said["words"] + _OVERHEAD))

    @cached_property
    def term_worth(self) -> Floats:
        """A term is worth the log of the current news that holds it."""
        situation, merits = self.situation, self.situation.merits
        news = merits[:, SOUND] * self._importance + self._wanted + _KEY_WORTH * merits[:, KEY]
        support = situation.stream.statements.terms.by_term(news * self._factor)
        support -= _UNCONFIRMED * situation.topic.evidence
        return np.asarray(np.log1p(2 * np.maximum(support, 0.05)))

    @cached_property
    def figure_worth(self) -> Floats:
        """Statements by figures: the worth of each figure that a statement gives."""
        worth = np.zeros((len(self.preferences), len(self.situation.measures)))
        for column, measure in enumerate(self.situation.measures):
            share = 0.1 if measure.scope else 1 if measure.name == "dead" else 0.5
            worth[measure.stating, column] = _TOLL_WORTH * share
        return worth

    @cached_property
    def _factor(self) -> Floats:
        stream = self.situation.stream
        return self.preferences * stream.trust * stream.statements.language_weights

    @cached_property
    def _wanted(self) -> Floats:
        """Only a user's own model gives a factor above 1. What it favours counts as printable and vital."""
        return np.clip(2 * (self.preferences - 1), 0, 1)

    @cached_property
    def _printable(self) -> Floats:
        return self._inherited(np.maximum(1 - self.situation.merits[:, UNPRINTABLE], self._wanted))

    @cached_property
    def _importance(self) -> Floats:
        said = self.situation.stream.statements
        return np.maximum((0.1 + said["useful"] + said["vital"]) / 2.1, self._wanted)

    @cached_property
    def _relevance(self) -> Floats:
        topic = self.situation.topic
        return self._inherited(np.maximum(topic.relevance, topic.benefit_of_doubt(self.evidence)))

    def _inherited(self, chances: Floats) -> Floats:
        """What overturns news is news. Without it, a ban that is imposed again would pass for lifted."""
        (old, new), said = self.situation.reversals, self.situation.stream.statements
        np.maximum.at(chances, new, chances[old] * said["printable"][new] ** 0.5 * (1 - self.evidence**2))
        return chances

    @cached_property
    def _current(self) -> Floats:
        """The chance that a statement is not stale, if it is printable."""
        merits = self.situation.merits
        return np.asarray(1 - merits[:, STALE] / np.maximum(1 - merits[:, UNPRINTABLE], 1e-3))
