"""Budgeted greedy maximisation of f(S) = cut(S, the rest) - redundancy * sum of cos(i, j) within S.

Each step takes the highest gain / words^scaling, among gains that are not negative. The sum within S counts
each pair in both orders.
"""

import numpy as np

from tidings.spec import Parameter
from tidings.summarizers.classic.graphs import products
from tidings.summarizers.classic.selector import Selector, scoring_parameters


def parameters(redundancy: float, scaling: float) -> dict[str, Parameter]:
    return {
        "redundancy": Parameter(redundancy, "The weight of similarity within the summary.", low=0),
        "scaling": Parameter(scaling, "The power of a unit's length that divides its gain.", low=0, high=4),
        **scoring_parameters(cutoff=1.0),
    }


def greedy(selector: Selector, or_single: bool = False) -> None:
    """Graph cut less redundancy (Li, Li and Li, 2012)."""
    degrees = products(selector.units.index.vectors)(np.ones(len(selector.units)))
    single = selector.best(degrees) if or_single else None
    costs = selector.units.words ** selector.settings["scaling"]
    gains, value = degrees.copy(), 0.0
    while (unit := selector.best(gains / costs, gains > -1e-9)) is not None:
        selector.take(unit, f"gain {gains[unit]:.3g}")
        value += gains[unit]
        gains -= 2 * (1 + selector.settings["redundancy"]) * selector.cosines(unit)
    if single is not None and degrees[single] > value + 1e-9:
        selector.reasons = {single: "alone worth more than the greedy set"}
    elif selector.free.any():
        selector.notes.append("It stopped short of the budget: any other unit would lower its objective.")


def greedy_or_single(selector: Selector) -> None:
    """The greedy set, or the best single unit if that is worth more (Lin and Bilmes, 2010)."""
    greedy(selector, or_single=selector.penalty is None)
