"""The facts that fit a budget, and the best quote for each.

Lines are taken greedily for the worth of the terms and figures that no line has yet said, for their length.
Each takes with it every statement that says the same.
"""

from dataclasses import dataclass, replace

import numpy as np

from tidings.facts.heads import KINDS
from tidings.facts.opposites import BEGUN, ENDED
from tidings.summarizers.default.candidates import Candidates
from tidings.text.index import Floats, Integers

_SAID = 0.1  # what is left of a term's worth once a line has it
_FIGURE_AGAIN = 0.25  # and of a line's, if it gives only a figure that another has
_SAME_KIND = 0.1  # each line of a kind lowers the gain of the next by about this share
_OPENING = 2.5 * np.isin(KINDS, ("event", "cause", "suspects"))  # the extra gain of a kind's first line
_STEEPNESS, _REPEAT = 18, 0.1  # a line so like a chosen one that it keeps less of its gain is a repeat
_OPPOSED = 0.75  # "closed" and "open" share their other words, so only this much of their likeness counts
_MOST_MISSES = 3  # once so many quotes in a row turn out not to fit, the brief is full
_IMPORTANT, _FEW_LINES, _MOST_WAITING = 0.75, 6, 10


@dataclass(frozen=True, eq=False)
class Fact:
    """A chosen statement, and those that say the same."""

    row: int
    echoes: Integers
    added: Integers  # its terms that no earlier line had, the worthiest first


class Chooser:
    """A brief as it grows."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates, self.situation = candidates, candidates.situation
        stream, situation = self.situation.stream, self.situation
        self.said = said = stream.statements
        self.free, self.taken = candidates.eligible.copy(), np.zeros(len(stream), dtype=bool)
        self.left = np.ones(len(candidates.term_worth))  # the share of each term's worth that is untold
        self.figures_told = np.zeros(len(situation.measures), dtype=bool)
        self.kinds, self.calls = np.zeros(len(KINDS)), 0  # how many lines of each there are

        # Few statements are eligible, so their columns are gathered once.
        self._rows = np.flatnonzero(self.free)
        self._vectors, self._terms = said.vectors[self._rows], said.quoted_terms.take(self._rows)
        self._term_ids = np.unique(self._terms.ids)
        self._directions = said.terms.directions[self._term_ids]
        self._closest = np.zeros(len(self._rows))  # each one's likeness to what has been told

        is_reissued = np.isin(stream.unit, stream.unit[self.free])
        self.remember(np.flatnonzero(situation.told & (situation.replaced < 0.5) & ~is_reissued))

    def remember(self, rows: Integers) -> None:
        """Lower the worth of all that these statements say, in any words."""
        said = self.said
        directions = said.terms.directions[np.unique(said.quoted_terms.take(rows).ids)]
        synonymy = np.clip(((self._directions @ directions.T).max(axis=1, initial=0) - 0.5) / 0.4, 0, 1)
        self.left[self._term_ids] = np.minimum(self.left[self._term_ids], 1 - synonymy.round(2) * (1 - _SAID))
        self.figures_told |= self.candidates.figure_worth[rows].any(axis=0)
        new, old = said.sides[self._rows, None], said.sides[rows]
        are_opposed = (new[..., BEGUN] & old[:, ENDED]) | (new[..., ENDED] & old[:, BEGUN])
        likeness = (self._vectors @ said.vectors[rows].T).round(3) * np.where(are_opposed, _OPPOSED, 1)
        self._closest = np.maximum(self._closest, likeness.max(axis=1, initial=0))

    def gains(self) -> Floats:
        """What each statement would add as the next line; 0 for one that cannot be."""
        candidates, rows = self.candidates, self._rows
        figures = candidates.figure_worth[rows]
        new_figures = figures @ ~self.figures_told
        worth = self._terms.by_text(candidates.term_worth * self.left) + new_figures
        worth[figures.any(axis=1) & (new_figures == 0)] *= _FIGURE_AGAIN
        by_kind = self.said.kinds[rows] @ (1 / (1 + _SAME_KIND * self.kinds) + _OPENING * (self.kinds < 0.5))
        gains = np.zeros(len(self.free))
        gains[rows] = worth * candidates.quality[rows] * self._novelty(new_figures) * by_kind
        return gains * self.free

    def _novelty(self, new_figures: Floats) -> Floats:
        """From 0 for a paraphrase of what has been told, to 1. A new figure may come in old words."""
        halving = self.candidates.settings["paraphrase"] + 0.15 * (new_figures > 0)
        novelty = 1 / (1 + np.exp(_STEEPNESS * (self._closest - halving)))
        novelty[novelty < _REPEAT] = 0
        # Two calls for help are never one, and among little news neither are two places' reports.
        has_new_name = self._terms.by_text(self._terms.is_name & (self.left > 0.5)) > 0
        novelty = np.maximum(novelty, 0.5 * has_new_name * (1 - self.situation.topic.evidence) ** 2)
        return np.where(self.situation.is_call[self._rows], 1 / (1 + self.calls), novelty)

    def take(self, row: int) -> Fact:
        situation, terms = self.situation, self.said.quoted_terms.of(row)
        echoes = situation.echoes(row, situation.is_news & (situation.replaced < 0.5))
        added = terms[self.left[terms] > 0.5]
        spent = [row, *np.setdiff1d(echoes, situation.held).astype(int)]
        self.free[spent], self.taken[spent] = False, True
        self.remember(np.array([row]))
        self.calls += int(situation.is_call[row])
        self.kinds += self.said.kinds[row]
        return Fact(row, echoes, added[np.argsort(-self.candidates.term_worth[added], kind="stable")])

    def facts(self, budget: int) -> list[Fact]:
        """Take lines until the budget is spent, or the news is."""
        # A held line's room has been set aside. It is taken in its turn, so that holding it moves no other.
        costs, facts, misses = self.situation.stream.words, list[Fact](), 0
        costs[list(self.situation.held)] = 0
        # A fuller quote needs room only for what it adds to the line whose place it would take.
        refund, alike = np.zeros_like(costs), self.candidates.settings["paraphrase"] - 0.1
        while (gains := self.gains() * (costs <= budget + refund)).max(
            initial=0
        ) > self.candidates.least_gain:
            fact = self.take(int(gains.argmax()))
            other = _saying_the_same(fact, facts)
            if costs[fact.row] <= budget + (costs[other.row] if other else 0):
                budget += self._place(fact, facts, costs) - int(costs[fact.row])
                refund[self._rows[self._vectors @ self.said.vectors[fact.row] > alike]] = costs[fact.row]
                misses = 0
            elif (misses := misses + 1) == _MOST_MISSES:
                break
        for row in self.situation.held:
            if not self.taken[row]:
                self._place(self.take(row), facts, costs)
        return facts

    def _place(self, fact: Fact, facts: list[Fact], costs: Integers) -> int:
        """Add a fact. If an earlier line says the same, one of the two gives way: this returns its cost."""
        other, held = _saying_the_same(fact, facts), self.situation.held
        if other is None or (fact.row in held and other.row in held):
            facts.append(fact)
            return 0
        words, figures = self.said["words"], self.candidates.figure_worth
        is_fuller = words[fact.row] > words[other.row] and (figures[fact.row] >= figures[other.row]).all()
        is_better = fact.row in held or (is_fuller and other.row not in held)
        kept, dropped = (fact, other) if is_better else (other, fact)
        echoes = np.setdiff1d([*fact.echoes, *other.echoes, dropped.row], [kept.row]).astype(int)
        facts[facts.index(other)] = replace(kept, echoes=echoes)
        return int(costs[dropped.row])

    def important(self, lines: int) -> list[int]:
        """After so many lines: the statements that should not go untold for want of room."""
        is_important, rows = self.said["useful" if lines < _FEW_LINES else "vital"] >= _IMPORTANT, list[int]()
        while len(rows) < _MOST_WAITING:
            gains = self.gains() * is_important
            if gains.max(initial=0) <= 5 * self.candidates.least_gain:
                break
            rows.append(self.take(int(gains.argmax())).row)
        return rows


def _saying_the_same(fact: Fact, facts: list[Fact]) -> Fact | None:
    return next((other for other in facts if other.row in fact.echoes), None)
