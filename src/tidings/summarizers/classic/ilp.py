"""Concept coverage as an integer program (Gillick and Favre, 2009), solved by HiGHS.

Maximise the weight of the bigrams that the chosen units hold, within the budget. A bigram weighs the number
of documents that hold it. With `--after`, a unit is charged b * its similarity * the weight of its bigrams.
"""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from tidings.progress import stage
from tidings.spec import Parameter
from tidings.summarizers.classic.choosing import Choice, choice_parameters
from tidings.summarizers.classic.positions import fill
from tidings.summarizers.classic.rows import Settings, classic
from tidings.summarizers.task import Pick, Selection, Task
from tidings.text.index import Floats, Integers, Mask, count_matrix
from tidings.text.units import Units

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_SHORTLISTED = 5000  # the greedy search and the update penalty look at no more units


def concepts(units: Units, support: int) -> tuple["csr_array", Floats]:
    """Units by bigrams that are not two stop words, and each bigram's weight."""
    counts, pairs = units.index.bigrams()
    held = counts.sign()[:, ~units.index.is_stop[pairs].all(axis=1)]
    # A post is one document, however often it was copied. With too few documents, sentences are counted.
    places = units.occurrences.with_columns(kind=units.table["kind"][units.occurrences["unit"]])
    places = places.filter((pl.col("kind") == "article") | pl.col("unit").is_first_distinct())
    if places["document"].n_unique() < support:
        return held, held.sum(axis=0)
    shape = len(units.documents), len(units)
    holders = count_matrix(places["document"].to_numpy(), places["unit"].to_numpy(), shape)
    return held, (holders @ held).sign().sum(axis=0)


def _greedy(held: "csr_array", weights: Floats, charges: Floats, costs: Integers, room: int) -> Mask:
    chosen, left = np.zeros(len(costs), dtype=bool), weights.copy()
    while (gains := (held @ left - charges) / costs * (~chosen & (costs <= room))).max() > 0:
        chosen[best := gains.argmax()] = True
        room -= costs[best]
        left[held.indices[held.indptr[best] : held.indptr[best + 1]]] = 0
    return chosen


def _solve(
    held: "csr_array", weights: Floats, charges: Floats, costs: Integers, room: int, settings: Settings
) -> tuple[Mask, float]:
    """The best set that the solver found, and its bound on the optimum."""
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import block_array, eye_array

    # A bigram that one unit holds needs no variable: its weight is that unit's own.
    holders = held.sum(axis=0)
    own, shared = held @ (weights * (holders == 1)) - charges, holders > 1
    size, count = len(costs), int(shared.sum())
    rules = block_array([[costs[None, :], None], [-held[:, shared].T, eye_array(count)]])
    result = milp(
        -np.concatenate([own, weights[shared]]),
        constraints=LinearConstraint(rules, ub=np.append(room, np.zeros(count))),
        integrality=1,  # with any continuous variable, HiGHS sometimes prints a line on standard output
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0, "node_limit": settings["nodes"], "time_limit": settings["seconds"]},
    )
    if result.x is None:
        return np.zeros(size, dtype=bool), np.inf
    return result.x[:size] > 0.5, -result.mip_dual_bound


def _run(task: Task, settings: Settings) -> Selection:
    choice, notes = Choice(task, {**settings, "cutoff": 1}), []
    held, weights = concepts(task.units, settings["support"])
    costs = task.units.words
    for support in range(min(settings["support"], int(weights.max(initial=1))), 0, -1):
        values = held @ (weights * (weights >= support))
        useful = np.flatnonzero(choice.free & (values > 0))
        if costs[useful].sum() >= task.words:
            break
    if not len(useful):
        choice.picks = [Pick(unit) for unit in fill(np.flatnonzero(choice.free), costs, task.words)]
        return choice.selection(*["No unit has a bigram, so these are the first."] * bool(choice.picks))
    if support < settings["support"]:
        notes.append(f"Too few bigrams recur to fill the budget, so support was lowered to {support}.")
    kept = useful[np.argsort(-(values / costs)[useful], kind="stable")[:_MOST_SHORTLISTED]]
    charges = values[kept] * (settings["b"] * choice.overlap.of(kept) if choice.overlap else 0)
    held, weights = held[kept][:, weights >= support], weights[weights >= support]
    greedy = _greedy(held, weights, charges, costs[kept], task.words)
    best = greedy | _promising(held, weights, charges, costs[kept], greedy, settings["candidates"])
    kept, held, charges, greedy = kept[best], held[best], charges[best], greedy[best]
    if len(kept) < len(useful):
        notes.append(f"Pruned {len(useful):,} candidates to the {len(kept):,} most promising before solving.")

    def worth(chosen: Mask) -> float:
        return float(weights[held.T @ chosen.astype(float) > 0].sum() - charges[chosen].sum())

    stage("Solving")
    solved, bound = _solve(held, weights, charges, costs[kept], task.words, settings)
    chosen = max(solved, greedy, key=worth)
    if (value := worth(chosen)) < bound - 1e-4:
        gap = f"at most {1 - value / bound:.2%} below it" if np.isfinite(bound) else "a greedy choice"
        notes.append(f"The solver reached its limit before proving the optimum: this is {gap}.")
    for at in np.flatnonzero(chosen)[::-1]:
        chosen[at] = False
        chosen[at] = worth(chosen) < value - 1e-9  # the solver is free to add a unit that adds nothing
    if not chosen.any():
        return Selection([], (*notes, "Nothing new: the penalty outweighs all that any unit would add."))
    choice.picks = [Pick(int(unit), why=f"its bigrams weigh {values[unit]:g}") for unit in kept[chosen]]
    return choice.selection(*notes)


def _promising(
    held: "csr_array", weights: Floats, charges: Floats, costs: Integers, greedy: Mask, count: int
) -> Mask:
    """The units with the most weight for their length, were the greedy set's bigrams worth half."""
    covered = held.T @ greedy.astype(float) > 0
    promise = (held @ np.where(covered, weights / 2, weights) - charges / 2) / costs
    return np.asarray(np.argsort(-promise, kind="stable").argsort() < count)


_SHARED = {name: parameter for name, parameter in choice_parameters().items() if name != "cutoff"}
ILP = classic(
    "The set that covers the most recurring bigrams, by integer programming.",
    _run,
    {
        "support": Parameter(3, "The fewest documents that must hold a bigram.", low=1, high=1000),
        "candidates": Parameter(
            300, "How many units the solver gets, beside a greedy set.", low=1, high=_MOST_SHORTLISTED
        ),
        "nodes": Parameter(100, "The most nodes that the solver explores.", low=1, high=2**31 - 1),
        "seconds": Parameter(60.0, "The most time that the solver takes.", low=0.001),
        **_SHARED,
    },
)
