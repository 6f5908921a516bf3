"""What the classic methods share: the budget, the redundancy cut-off, the update penalty and the notes."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tidings.documents import Documents
from tidings.spec import Parameter
from tidings.summarizers.aspects import Category, find_category, with_aspects
from tidings.summarizers.classic import penalty
from tidings.summarizers.task import Method, Pick, Selection, Task
from tidings.text.index import Floats, Integers, Mask
from tidings.text.units import Units


def classic(
    select: Callable[["Selector"], None], parameters: Mapping[str, Parameter], follows_query: bool = False
) -> Method:
    """A row of the table. It honours `--after` if it has a `b`, and `--category` if it has `aspects`."""

    def run(task: Task, settings: Mapping[str, Any]) -> Selection:
        if task.earlier and settings.get("against") == "summary":
            shown = run(replace(task, units=task.earlier, earlier=None), settings).picks
            texts = task.earlier.table.select("text")[[pick.unit for pick in shown]]
            task = replace(task, earlier=Units.of(Documents.of(texts)))
        selector = Selector(task, settings)
        notes = selector.notes
        if task.query and not follows_query:
            notes.append("This method cannot follow a query, so it ignored it. `manifold` and `brief` can.")
        if task.category:
            selector.category = find_category(task.category, settings.get("aspects"))
            if "aspects" not in settings:
                notes.append("The category only labels the lines: this method does not choose by aspects.")
        if task.earlier is not None and "b" not in settings:
            notes.append("This method has no scores to penalise, so it ignored what was already read.")
        select(selector)
        selection = selector.selection()
        return with_aspects(selection, task.units, selector.category) if selector.category else selection

    return Method(select.__doc__ or "", run, parameters)


def scoring_parameters(cutoff: float | None = 0.7, shortest: int = 5) -> dict[str, Parameter]:
    """The parameters that the `Selector` reads, with a method's own defaults."""
    similar = {"cutoff": Parameter(cutoff, "The highest cosine allowed with a chosen unit.", low=0, high=1)}
    short = {"shortest": Parameter(shortest, "Skip units of fewer words, if there are enough others.", low=1)}
    return (similar if cutoff else {}) | short | penalty.PARAMETERS


class Selector:
    """A summary as it grows. `free` marks the units that may still join it."""

    def __init__(self, task: Task, settings: Mapping[str, Any]) -> None:
        self.task, self.settings, self.units, self.room = task, settings, task.units, task.words
        self.reasons: dict[int, str] = {}  # each chosen unit, and why it was chosen
        self.notes: list[str] = []
        self.category: Category | None = None
        self.keeps_order = False  # whether lines are printed as they were taken, and not by time
        self.free: Mask = self.units.words <= self.room
        self.penalty = None
        if task.earlier is not None and settings.get("b"):
            self.penalty = penalty.UpdatePenalty(self.units, task.earlier, settings["b"], settings["overlap"])
            self.free &= ~self.penalty.is_copy
        long = self.free & (self.units.words >= settings.get("shortest", 0))
        if self.units.words[long].sum() >= 2 * self.room:
            self.free = long
        self._span = 0.0

    def best(self, scores: Floats, among: Mask | bool = True) -> int | None:
        """The free unit with the highest score, less its penalty. The first scores given set the scale."""
        if not self._span:
            highest, span = float(np.abs(scores).max()) or 1.0, float(np.ptp(scores))
            self._span = span if span > highest * 10**-penalty.DIGITS else highest
        candidates = np.flatnonzero(self.free & among)
        if not len(candidates):
            return None
        scaled = scores[candidates] / self._span
        if self.penalty:
            return self.penalty.best(candidates, scaled)
        return int(candidates[scaled.round(penalty.DIGITS).argmax()])

    def take(self, unit: int, why: str) -> None:
        """Add a unit. Those that no longer fit, or are too like it, stop being free."""
        if self.penalty:
            why += f"; similarity to what was read {self.penalty.similarities(np.array([unit]))[0]:.2f}"
        self.reasons[unit] = why
        self.room -= int(self.units.words[unit])
        self.free &= self.units.words <= self.room
        self.free[unit] = False
        if "cutoff" in self.settings:
            self.free &= self.cosines(unit) <= self.settings["cutoff"] + 10**-penalty.DIGITS

    def cosines(self, unit: int) -> Floats:
        """Every unit's cosine with this one."""
        vectors = self.units.index.vectors
        return np.asarray(vectors @ vectors[unit : unit + 1].toarray()[0])

    def take_best(self, scores: Floats, lowered: Callable[[int], Floats] | None = None) -> None:
        """Fill the budget by score. `lowered(unit)` is what taking a unit costs each of the others."""
        left = scores.copy()
        while (unit := self.best(left)) is not None:
            self.take(unit, standing(scores, unit))
            if lowered:
                left -= lowered(unit)

    def take_in_order(self, order: Integers, why: str, most: int = 0) -> None:
        """Fill the budget in this order, passing over any unit that does not fit, up to `most` units."""
        order = order[self.free[order]]
        for unit, words in zip(order.tolist(), self.units.words[order].tolist(), strict=True):
            if words <= self.room and (not most or len(self.reasons) < most):
                self.reasons[unit] = why
                self.room -= words

    def selection(self) -> Selection:
        """The chosen units: by time, and then as the input has them."""
        chosen = list(self.reasons)
        if not self.keeps_order:
            places = self.units.table.select("time", "document", "position").with_row_index("unit")[chosen]
            chosen = places.sort("time", "document", "position", nulls_last=True)["unit"].to_list()
        if self.penalty and not chosen and not self.free.any():
            self.notes.append("Nothing new: all that fits the budget is a copy of what was already read.")
        picks = [Pick(unit, why=self.reasons[unit] if self.task.explain else None) for unit in chosen]
        return Selection(picks, tuple(self.notes))


def standing(scores: Floats, unit: int) -> str:
    rank = (scores > scores[unit] * (1 + 10**-penalty.DIGITS)).sum() + 1
    return f"score {scores[unit]:.3g}, ranked {rank:,} of {len(scores):,}"
