"""Greedy choice within a budget, with the redundancy cut-off and the update penalty."""

from collections.abc import Callable

import numpy as np

from tidings.spec import Parameter
from tidings.summarizers.classic import update
from tidings.summarizers.classic.rows import Settings, in_reading_order
from tidings.summarizers.task import Pick, Selection, Task
from tidings.text.index import Floats, Mask

_OVERLAPS_AT_ONCE = 256
_DIGITS = 9  # scores that differ by less are tied, and ties go to the earlier unit


def choice_parameters(cutoff: float = 0.7, shortest: int = 5) -> dict[str, Parameter]:
    """What every scoring method can be given."""
    return {
        "cutoff": Parameter(
            cutoff, "Skip a unit whose cosine with a chosen one is above this.", low=0, high=1
        ),
        "shortest": Parameter(shortest, "Skip units of fewer words, if there are enough others.", low=1),
        **update.PARAMETERS,
    }


class Choice:
    """A summary as it grows. `free` marks the units that may still join it."""

    def __init__(self, task: Task, settings: Settings) -> None:
        self.units, self.room, self.settings = task.units, task.words, settings
        self.picks: list[Pick] = []
        self.free: Mask = self.units.words <= self.room
        self.overlap = None
        if task.earlier is not None and settings["b"] > 0:
            self.overlap = update.Overlap(self.units, task.earlier, settings["overlap"])
            self.free &= ~self.overlap.copied
        long = self.free & (self.units.words >= settings["shortest"])
        if self.units.words[long].sum() >= 2 * self.room:
            self.free = long
        self._span: float | None = None

    def best(self, scores: Floats, among: Mask | None = None) -> int | None:
        """The free unit with the highest score, less its penalty. The first scores given set the scale."""
        if self._span is None:
            highest = float(np.abs(scores).max()) or 1.0
            span = float(np.ptp(scores))
            self._span = span if span > highest * 10**-_DIGITS else highest
        candidates = np.flatnonzero(self.free if among is None else self.free & among)
        if not len(candidates):
            return None
        scaled = scores[candidates] / self._span
        if self.overlap is None:
            return int(candidates[scaled.round(_DIGITS).argmax()])
        # A penalty only lowers a score, so a unit's own is not needed until that unit is in the lead.
        while True:
            left = (scaled - self.settings["b"] * self.overlap.values[candidates]).round(_DIGITS)
            if self.overlap.known[leader := int(candidates[left.argmax()])]:
                return leader
            left[self.overlap.known[candidates]] = -np.inf
            self.overlap.of(candidates[np.argsort(-left, kind="stable")[:_OVERLAPS_AT_ONCE]])

    def take(self, unit: int, why: str) -> Floats:
        """Add a unit, and give every unit's cosine with it."""
        vectors = self.units.index.vectors
        own = slice(vectors.indptr[unit], vectors.indptr[unit + 1])
        vector = np.zeros(vectors.shape[1])
        vector[vectors.indices[own]] = vectors.data[own]
        cosines: Floats = vectors @ vector
        if self.overlap is not None:
            why += f"; similarity to what was read {self.overlap.values[unit]:.2f}"
        self.picks.append(Pick(unit, why=why))
        self.room -= int(self.units.words[unit])
        self.free &= (self.units.words <= self.room) & (cosines <= self.settings["cutoff"] + 10**-_DIGITS)
        self.free[unit] = False
        return cosines

    def take_best(self, scores: Floats, lowered: Callable[[int], Floats] | None = None) -> None:
        """Fill the budget by score. `lowered(unit)` is what taking a unit costs each of the others."""
        left = scores.copy()
        while (unit := self.best(left)) is not None:
            self.take(unit, standing(scores, unit))
            if lowered:
                left -= lowered(unit)

    def selection(self, *notes: str) -> Selection:
        if not self.picks and self.overlap is not None:
            notes += ("Nothing new: all that fits the budget is a copy of what was already read.",)
        return Selection(in_reading_order(self.units, self.picks), notes)


def standing(scores: Floats, unit: int) -> str:
    return f"score {scores[unit]:.3g}, ranked {(scores > scores[unit]).sum() + 1:,} of {len(scores):,}"


def by_score(task: Task, settings: Settings, scores: Floats, *notes: str) -> Selection:
    choice = Choice(task, settings)
    choice.take_best(scores)
    return choice.selection(*notes)
