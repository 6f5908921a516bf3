"""Budgeted greedy maximisation of f(S) = cut(S, the rest) - redundancy * sum of cos(i, j) within S.

Each step takes the highest gain / words^scaling, among gains that are not negative. The sum within S counts
each pair in both orders. Li, Li and Li (2012) weigh the two terms equally. Lin and Bilmes (2010) weigh
redundancy more, and in the end prefer the best single unit if it beats the greedy set.
"""

from functools import partial

import numpy as np

from tidings.spec import Parameter
from tidings.summarizers.classic.choosing import Choice, choice_parameters
from tidings.summarizers.classic.graphs import products
from tidings.summarizers.classic.rows import Settings, classic
from tidings.summarizers.task import Method, Pick, Selection, Task


def _run(task: Task, settings: Settings, single: bool) -> Selection:
    choice = Choice(task, settings)
    degrees = products(task.units.index.vectors)(np.ones(len(task.units)))
    alone = choice.best(degrees) if single and choice.overlap is None else None
    costs = task.units.words ** settings["scaling"]
    gains, value = degrees.copy(), 0.0
    while (unit := choice.best(gains / costs, gains > -1e-9)) is not None:
        value += gains[unit]
        gains -= 2 * (1 + settings["redundancy"]) * choice.take(unit, f"gain {gains[unit]:.3g}")
    if alone is not None and degrees[alone] > value + 1e-9:
        return Selection([Pick(alone, why="alone worth more than the greedy set")])
    if choice.free.any():
        return choice.selection("It stopped short of the budget: any other unit would lower its objective.")
    return choice.selection()


def _method(help: str, redundancy: float, scaling: float, single: bool) -> Method:
    parameters = {
        "redundancy": Parameter(redundancy, "The weight of similarity within the summary.", low=0),
        "scaling": Parameter(scaling, "The power of a unit's length that divides its gain.", low=0, high=4),
    }
    return classic(help, partial(_run, single=single), parameters | choice_parameters(cutoff=1.0))


SUBMODULAR1 = _method("Graph cut less redundancy (Li, Li and Li).", 1.0, 0.1, single=False)
SUBMODULAR2 = _method("Graph cut less a heavy redundancy term (Lin and Bilmes).", 4.0, 0.3, single=True)
