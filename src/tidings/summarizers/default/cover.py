"""Greedy selection: the strand that is furthest behind its share gives the line with the highest gain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tidings.summarizers.default.model import Lexicon
from tidings.summarizers.default.salience import Stream
from tidings.summarizers.default.strands import Strand
from tidings.text.index import Floats, Integers, unit_rows
from tidings.text.units import Units

WELL_FILLED = 0.8  # past this share of the budget, a line is not added merely because it fits
_WORTH_ADDING = 0.3  # of the gain of the strand's last line
_STEEPNESS = 15
_ALIKE = 3
_OPPOSED = 0.6  # "safe" and "not safe" share their words, and are no paraphrase
_NEGATION = r"(?i-u)\b(?:not|no|never|cannot|unsafe)\b|n't\b"
_PATIENCE, _KIN = 30, 0.75  # after so many refusals in a row, each takes with it the candidates so like it


class Likeness:
    """How alike two units are, from 0 to 1: the mean of the cosines of their stems and of their meanings.

    The stems have no IDF: two posts that share little beyond the event's name still read as a repeat.
    """

    def __init__(self, units: Units, rows: Integers, lexicon: Lexicon) -> None:
        self.rows = rows
        self.stems = unit_rows(units.index.take(rows).counts.sign(), np.ones(len(units.index.vocabulary)))
        texts = units.table["text"][rows].str.replace_all("’", "'", literal=True)
        self.negated = texts.str.contains(_NEGATION).to_numpy()
        self.meanings = None
        if units.index.language == lexicon.language and lexicon.vectors.any():
            self.meanings = Stream.of(units, rows, lexicon).wording.meanings

    def to(self, unit: int) -> Floats:
        """For each of `rows`; zeros for a unit that is not among them."""
        place = np.searchsorted(self.rows, unit)
        if place == len(self.rows) or self.rows[place] != unit:
            return np.zeros(len(self.rows))
        by_stem = self.stems @ self.stems[[place]].toarray()[0]
        near = by_stem
        if self.meanings is not None and self.meanings[place].any():
            near = (by_stem + self.meanings @ self.meanings[place]) / 2
        opposed = (self.negated != self.negated[place]) & (near > _KIN)
        return np.asarray(near * np.where(opposed, _OPPOSED, 1))


@dataclass(frozen=True)
class Choice:
    unit: int
    strand: Strand
    place: int  # of the candidate in the strand; `unit` is another where that one replaced it
    added: tuple[int, ...]  # the strand's bigrams that it was the first to say


class _Progress:
    """How much of a strand has been said."""

    def __init__(self, strand: Strand, likeness: Likeness) -> None:
        self.strand, self.words, self.last_gain = strand, 0, 0.0
        self.in_pool = np.searchsorted(likeness.rows, strand.rows)
        self.worth = strand.worth.copy()
        self.said = np.zeros(len(self.worth))

    def gains(self) -> Floats:
        # The floor orders what adds nothing new by its quality.
        return np.asarray((self.strand.bigrams @ self.worth + 1e-6) / self.strand.cost * self.strand.quality)

    def say(self, place: int) -> tuple[int, ...]:
        bigrams = self.strand.bigrams
        held = bigrams.indices[bigrams.indptr[place] : bigrams.indptr[place + 1]]
        first = held[self.said[held] == 0]
        self.said[held] += 1
        if self.strand.expected is None:
            self.worth[held] = 0
        else:  # P(count >= k + 1) is P(count >= k) less the Poisson chance of exactly k
            rate, times = np.maximum(self.strand.expected[held], 1e-300), self.said[held].astype(int)
            log_factorials = np.log(np.arange(1, times.max(initial=1) + 1)).cumsum()[times - 1]
            self.worth[held] = np.maximum(
                self.worth[held] - np.exp(times * np.log(rate) - rate - log_factorials), 0
            )
        return tuple(first.tolist())


class Gate(Protocol):
    """Has the last word on each line."""

    def admit(self, unit: int, alike: Sequence[int]) -> int | None:
        """Given a candidate and the lines most like it: the candidate, a unit that replaces it, or None."""

    def record(self, unit: int) -> None:
        """This unit is now a line."""


def cover(
    strands: Sequence[Strand],
    likeness: Likeness,
    lengths: Integers,
    budget: int,
    paraphrase: float,
    gate: Gate,
) -> list[Choice]:
    """Fill the budget. A likeness of `paraphrase` to a chosen line halves a candidate's gain."""
    live = [_Progress(strand, likeness) for strand in strands]
    free = np.ones(len(lengths), dtype=bool)
    closest = np.zeros(len(likeness.rows))
    alike = np.full((len(likeness.rows), _ALIKE), -1)  # each candidate's closest lines
    choices: list[Choice] = []
    room = budget = min(budget, 10**9)
    total = sum(strand.share for strand in strands)
    while live:
        turn = min(live, key=lambda progress: progress.words / progress.strand.share)
        strand = turn.strand
        fresh = 1 / (1 + np.exp(_STEEPNESS * (closest[turn.in_pool] - paraphrase - strand.leeway)))
        gains = np.where(free[strand.rows] & (lengths[strand.rows] <= room), turn.gains() * fresh, -1)
        least = (
            _WORTH_ADDING * turn.last_gain
            if budget - room >= WELL_FILLED * budget and not strand.capped
            else 0
        )
        unit, refused = None, 0
        while unit is None and gains[place := int(gains.argmax())] >= least:
            candidate = int(strand.rows[place])
            unit = gate.admit(candidate, [line for line in alike[turn.in_pool[place]].tolist() if line >= 0])
            if unit is not None and (not free[unit] or lengths[unit] > room):
                unit = None
            gain, gains[place], free[candidate] = gains[place], -1, False
            if unit is None and (refused := refused + 1) > _PATIENCE:
                # A template's thousands of posts would be refused one by one.
                kin = likeness.to(candidate)[turn.in_pool] > _KIN
                gains[kin], free[strand.rows[kin]] = -1, False
        if unit is None:
            live.remove(turn)
            continue
        gate.record(unit)
        free[unit] = False
        room -= int(lengths[unit])
        turn.words, turn.last_gain = turn.words + lengths[unit], gain
        choices.append(Choice(unit, strand, place, turn.say(place)))
        near = np.max([likeness.to(each) for each in {unit, candidate}], axis=0)
        nearer = np.flatnonzero(near > np.maximum(closest - 0.1, paraphrase))
        alike[nearer] = np.column_stack([np.full(len(nearer), unit), alike[nearer, :-1]])
        closest = np.maximum(closest, near)
        if strand.capped and turn.words >= budget * strand.share / total:
            live.remove(turn)
    return choices
