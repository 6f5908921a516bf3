"""Choosing facts within a budget, and the best quote for each.

A term is worth the news that holds it. Lines are taken greedily for the worth of the terms and figures that
no line has yet said, for their length. Each takes with it every statement that says the same.
"""

from dataclasses import dataclass, replace

import numpy as np

from tidings.facts.heads import KINDS
from tidings.facts.merit import KEY, SOUND, STALE, UNPRINTABLE
from tidings.facts.opposites import BEGUN, ENDED
from tidings.facts.situation import SURE, Situation
from tidings.text.index import Floats, Integers, Mask


@dataclass(frozen=True)
class Taste:
    """The constants of selection. `benchmarks/brief_facts.py` measures them."""

    # Powers of the chances that a line is printable, is not stale, and states a key fact.
    printable: float = 7.0
    current: float = 2.0
    key: float = 0.35
    urgent: float = 0.2  # and that a responder would call it urgent
    keyness: float = 3.0  # what a key statement adds to its terms' worth, against a sound one
    alone: float = 1.5
    opening: float = 2.5  # the extra gain of the first line on what happened, on why, and on who did it
    overhead: float = 6.0  # words that a line is taken to cost besides its own
    figure: float = 12.0  # the worth of the death toll; other figures are worth half
    said: float = 0.1  # what is left of a term's worth once a line has it
    figure_again: float = 0.25  # and of a line's, if it gives a figure that another has
    same_kind: float = 0.1  # each line of a kind lowers the gain of the next by about this share
    least_printable: float = 0.7
    least_current: float = 0.5
    least_gain: float = 0.002


TASTE = Taste()
_STEEPNESS, _REPEAT = 18, 0.1  # a line so like a chosen one that it keeps less of its gain is a repeat
_IMPORTANT, _FEW_LINES, _MOST_WAITING = 0.75, 6, 10
_OPENING = np.isin(KINDS, ("event", "cause", "suspects"))
_OPPOSED = 0.75
_QUIET, _MANY = 5, 60  # statements of news


@dataclass(frozen=True, eq=False)
class Fact:
    """A chosen statement, and those that say the same."""

    row: int
    echoes: Integers
    added: Integers  # its terms that no earlier line had, the worthiest first


class Chooser:
    """A brief as it grows. `wishes` is a factor on each statement, for what the reader has asked."""

    def __init__(
        self,
        situation: Situation,
        wishes: Floats,
        among: Mask,
        urgency: float,
        relevance: float,
        paraphrase: float,
        is_asked: bool,
    ) -> None:
        self.situation, self.paraphrase = situation, paraphrase
        stream, said, taste = situation.stream, situation.stream.statements, TASTE
        # A quiet update has room to spare, and its one report of an unheard-of street must not be lost.
        rivals = max(int((situation.open & (said["printable"] > 0.5)).sum()) - 1, 0)
        evidence = min(situation.topic.evidence, rivals / _QUIET)
        belongs = np.maximum(situation.topic.relevance, situation.topic.benefit_of_doubt(evidence))
        self.terms = said.quoted_terms
        merits = situation.merits
        current = 1 - merits[:, STALE] / np.maximum(1 - merits[:, UNPRINTABLE], 1e-3)
        # Only a user's own model gives a factor above 1, and what it calls urgent is printable for that user.
        wanted = np.clip(2 * (wishes - 1), 0, 1)
        printable = np.maximum(1 - merits[:, UNPRINTABLE], wanted)
        # In a long stream something always seems to reverse a statement, so there its merits decide.
        is_replaced = (
            np.maximum(situation.old_figure, situation.overturned * (situation.is_news.sum() < _MANY)) >= SURE
        )
        matters = np.maximum((0.1 + said["useful"] + said["vital"]) / 2.1, wanted)
        wishes = wishes * stream.trust * said.language_weights
        news = (merits[:, SOUND] * matters + wanted + taste.keyness * merits[:, KEY]) * wishes
        # Amid much news, what one post alone says is less likely to be true, or to matter.
        alone = taste.alone * situation.topic.evidence
        self.worth = np.log1p(2 * np.maximum(said.terms.by_term(news) - alone, 0.05))
        self.left = np.ones(len(self.worth))
        self.figures = np.zeros((len(stream), len(situation.measures)))
        for column, measure in enumerate(situation.measures):
            worth = 0.1 if measure.scope else 1 if measure.name == "dead" else 0.5
            self.figures[measure.stating, column] = taste.figure * worth
        self._gives = self.figures > 0
        self.repeats_figure = np.zeros(len(stream), dtype=bool)
        self.quality = (
            printable**taste.printable
            * current**taste.current
            * (0.03 + merits[:, KEY]) ** taste.key
            * (0.03 + said["urgent"]) ** taste.urgent
            * matters**urgency
            * belongs**relevance
            * (
                1
                + 0.3 * said["authority"]
                + (1 + 2 * situation.gives_figure) * said["denial"] * (said["denial"] > 0.5)
            )
            * (1 - 0.7 * np.maximum(said["rumour"], said["question"]))
            * (1 - 0.9 * situation.misleading)
            * said["polish"]
            * wishes
        ) / (stream.words + taste.overhead)
        least = 0.5 + (taste.least_printable - 0.5) * evidence
        is_printable = np.minimum(np.maximum(said["printable"], wanted), printable) >= least / (1 + is_asked)
        self.free: Mask = among & situation.open & ~situation.known & (wishes > 0) & said.is_readable
        self.free &= (
            (situation.misleading < SURE)
            & (belongs >= (least - 0.1) / (1 + is_asked))
            & is_printable
            & (current >= taste.least_current)
            & ~is_replaced
        )
        self.least_gain = taste.least_gain * (evidence + 0.001) / (1 + 99 * is_asked)
        self.calls = 0
        self.closest, self.kinds = np.zeros(len(stream)), np.zeros(len(KINDS))
        self.taken = np.zeros(len(stream), dtype=bool)
        is_reissued = np.isin(stream.unit, stream.unit[self.free])
        self.remember(np.flatnonzero(situation.told & (situation.replaced < 0.5) & ~is_reissued))

    def remember(self, rows: Integers) -> None:
        """Lower the worth of all that these statements say, in any words."""
        if not len(rows):
            return
        said, terms = self.situation.stream.statements, self.terms
        held, live = np.unique(terms.take(rows).ids), np.flatnonzero(self.free)
        wanted = np.flatnonzero(terms.by_term(1.0 * self.free))
        synonymy = np.clip((terms.directions[wanted] @ terms.directions[held].T - 0.5) / 0.4, 0, 1)
        self.left[wanted] = np.minimum(
            self.left[wanted], 1 - synonymy.max(axis=1, initial=0).round(2) * (1 - TASTE.said)
        )
        given = self.figures[rows].any(axis=0)
        self.repeats_figure |= self.figures[:, given].any(axis=1)
        self.figures[:, given] = 0
        likeness = (said.vectors[live] @ said.vectors[rows].T).round(3)
        # "Closed" and "open" share their other words, and are no paraphrase.
        new, old = said.sides[live, None], said.sides[rows]
        likeness *= np.where(
            (new[..., BEGUN] & old[:, ENDED]) | (new[..., ENDED] & old[:, BEGUN]), _OPPOSED, 1
        )
        self.closest[live] = np.maximum(self.closest[live], likeness.max(axis=1))

    def gains(self) -> Floats:
        kinds = self.situation.stream.statements.kinds
        figures = self.figures.sum(axis=1)
        worth = self.terms.by_text(self.worth * self.left) + figures
        fresh = 1 / (1 + np.exp(_STEEPNESS * (self.closest - self.paraphrase - 0.15 * (figures > 0))))
        fresh[fresh < _REPEAT] = 0
        # Two calls for help are never one, and among little news neither are two places' reports.
        has_new_name = self.terms.by_text(self.terms.is_name * (self.left > 0.5)) > 0
        fresh = np.maximum(fresh, 0.5 * has_new_name * (1 - self.situation.topic.evidence) ** 2)
        fresh = np.where(self.situation.is_call, 1 / (1 + self.calls), fresh)
        by_kind = 1 / (1 + TASTE.same_kind * self.kinds) + TASTE.opening * _OPENING * (self.kinds < 0.5)
        gains = worth * self.quality * fresh * (kinds @ by_kind)
        return np.where(self.free, gains, 0) * np.where(
            self.repeats_figure & (figures == 0), TASTE.figure_again, 1
        )

    def take(self, row: int) -> Fact:
        situation = self.situation
        echoes = situation.echoes(row, situation.is_news & (situation.replaced < 0.5))
        held = self.terms.of(row)
        added = held[self.left[held] > 0.5]
        spent = [row, *np.setdiff1d(echoes, situation.held).astype(int)]
        self.free[spent], self.taken[spent] = False, True
        self.remember(np.array([row]))
        self.calls += int(situation.is_call[row])
        self.kinds += situation.stream.statements.kinds[row]
        return Fact(row, echoes, added[np.argsort(-self.worth[added], kind="stable")])

    def facts(self, budget: int) -> list[Fact]:
        """Take lines until the budget is spent, or the news is."""
        # A held line's room has been set aside. It is taken in its turn, so that holding it moves no other.
        situation, words, facts = self.situation, self.situation.stream.words.copy(), list[Fact]()
        words[list(situation.held)] = 0
        vectors, refund = situation.stream.statements.vectors, np.zeros(len(words), dtype=int)
        # A fuller quote needs room only for what it adds to the line whose place it would take.
        while (gains := self.gains() * (words <= budget + refund)).max(initial=0) > self.least_gain:
            fact = self.take(int(gains.argmax()))
            other = _saying_the_same(fact, facts)
            if words[fact.row] <= budget + (words[other.row] if other else 0):
                budget += self._place(fact, facts, words) - int(words[fact.row])
                refund[vectors @ vectors[fact.row] > self.paraphrase - 0.1] = words[fact.row]
        for row in situation.held:
            if not self.taken[row]:
                self._place(self.take(row), facts, words)
        return facts

    def _place(self, fact: Fact, facts: list[Fact], costs: Integers) -> int:
        """Add a fact. If an earlier line says the same, one of the two gives way: this returns its cost."""
        other = _saying_the_same(fact, facts)
        held, words = self.situation.held, self.situation.stream.words
        if other is None or (fact.row in held and other.row in held):
            facts.append(fact)
            return 0
        is_fuller = (
            words[fact.row] > words[other.row] and (self._gives[fact.row] >= self._gives[other.row]).all()
        )
        is_better = fact.row in held or (is_fuller and other.row not in held)
        kept, dropped = (fact, other) if is_better else (other, fact)
        echoes = np.setdiff1d([*fact.echoes, *other.echoes, dropped.row], [kept.row]).astype(int)
        facts[facts.index(other)] = replace(kept, echoes=echoes)
        return int(costs[dropped.row])

    def important(self, lines: int) -> list[int]:
        """After so many lines: the statements that should not go untold for want of room."""
        said, rows = self.situation.stream.statements, list[int]()
        is_important = said["useful" if lines < _FEW_LINES else "vital"] >= _IMPORTANT
        while (
            len(rows) < _MOST_WAITING
            and (gains := self.gains() * is_important).max(initial=0) > 5 * self.least_gain
        ):
            rows.append(self.take(int(gains.argmax())).row)
        return rows


def _saying_the_same(fact: Fact, facts: list[Fact]) -> Fact | None:
    return next((other for other in facts if other.row in fact.echoes), None)
