"""Concept coverage as an integer program (Gillick and Favre, 2009), solved by HiGHS.

Maximise the weight of the bigrams that the chosen units hold, within the budget. A bigram weighs the number
of documents that hold it. With `--after`, a unit is charged b * its similarity * the weight of its bigrams.
"""

import numpy as np
import polars as pl

from tidings.progress import stage
from tidings.spec import Parameter
from tidings.summarizers.classic.graphs import Sparse
from tidings.summarizers.classic.selector import Selector, scoring_parameters
from tidings.text.index import Floats, Integers, Mask, count_matrix
from tidings.text.units import Units

_SHORTLIST = 5000  # the greedy search and the update penalty look at no more units
PARAMETERS = {
    "support": Parameter(3, "The fewest documents that must hold a bigram.", low=1, high=1000),
    "candidates": Parameter(300, "Units for the solver, beside a greedy set.", low=1, high=_SHORTLIST),
    "nodes": Parameter(100, "The most nodes that the solver explores.", low=1, high=2**31 - 1),
    "seconds": Parameter(60.0, "The most time that the solver takes.", low=0.001),
    **scoring_parameters(cutoff=None),
}


def select(selector: Selector) -> None:
    """The set that covers the most recurring bigrams, by integer programming."""
    settings, notes, penalty = selector.settings, selector.notes, selector.penalty
    costs = selector.units.words
    held, weights = _bigrams(selector.units, settings["support"])
    for support in range(min(settings["support"], int(weights.max(initial=1))), 0, -1):
        values = held @ (weights * (weights >= support))
        useful = np.flatnonzero(selector.free & (values > 0))
        if costs[useful].sum() >= selector.room:
            break
    if not len(useful):
        if selector.free.any():
            notes.append("No unit has a bigram, so these are the first.")
        selector.take_in_order(np.arange(len(costs)), "comes first")
        return
    if support < settings["support"]:
        notes.append(f"Too few bigrams recur to fill the budget, so support was lowered to {support}.")
    kept = useful[np.argsort(-(values / costs)[useful], kind="stable")[:_SHORTLIST]]
    charges = values[kept] * (penalty.b * penalty.similarities(kept) if penalty else 0)
    held, weights = held[kept][:, weights >= support], weights[weights >= support]
    greedy = _greedy(held, weights, charges, costs[kept], selector.room)
    # The solver also gets the units with the most weight a word, with the greedy set's bigrams at half.
    promise = (held @ np.where(held.T @ greedy > 0, weights / 2, weights) - charges / 2) / costs[kept]
    best = greedy | (np.argsort(-promise, kind="stable").argsort() < settings["candidates"])
    if (count := best.sum()) < len(useful):
        notes.append(f"Pruned {len(useful):,} candidates to the {count:,} most promising before solving.")
    chosen = _solve(held[best], weights, charges[best], costs[kept[best]], greedy[best], selector)
    for unit in kept[best][chosen].tolist():
        selector.take(unit, f"its bigrams weigh {values[unit]:g}")
    if not chosen.any():
        notes.append("Nothing new: the penalty outweighs all that any unit would add.")


def _bigrams(units: Units, support: int) -> tuple[Sparse, Floats]:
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


def _greedy(held: Sparse, weights: Floats, charges: Floats, costs: Integers, room: int) -> Mask:
    chosen, left = np.zeros(len(costs), dtype=bool), weights.copy()
    while (gains := (held @ left - charges) / costs * (~chosen & (costs <= room))).max() > 0:
        chosen[best := gains.argmax()] = True
        room -= costs[best]
        left[held[[best]].indices] = 0
    return chosen


def _solve(
    held: Sparse, weights: Floats, charges: Floats, costs: Integers, greedy: Mask, selector: Selector
) -> Mask:
    """The best set that the solver finds within its limits, or the greedy set if that is better."""
    from scipy.optimize import milp
    from scipy.sparse import block_array, eye_array

    def worth(chosen: Mask) -> float:
        return float(weights[held.T @ chosen > 0].sum() - charges[chosen].sum())

    stage("Solving")
    # A bigram that one unit holds needs no variable: its weight is that unit's own.
    holders, settings = held.sum(axis=0), selector.settings
    own, shared = held @ (weights * (holders == 1)) - charges, holders > 1
    rules = block_array([[costs[None, :], None], [-held[:, shared].T, eye_array(shared.sum())]])
    result = milp(
        -np.concatenate([own, weights[shared]]),
        constraints=(rules, -np.inf, np.append(selector.room, np.zeros(shared.sum()))),
        integrality=1,  # with any continuous variable, HiGHS sometimes prints a line on standard output
        bounds=(0, 1),
        options={"mip_rel_gap": 0, "node_limit": settings["nodes"], "time_limit": settings["seconds"]},
    )
    chosen, bound = greedy, np.inf
    if result.x is not None:
        chosen, bound = max(result.x[: len(costs)] > 0.5, greedy, key=worth), -result.mip_dual_bound
    if (value := worth(chosen)) < bound - 1e-4:
        gap = f"at most {1 - value / bound:.2%} below it" if np.isfinite(bound) else "a greedy choice"
        selector.notes.append(f"The solver reached its limit before proving the optimum: this is {gap}.")
    for at in np.flatnonzero(chosen)[::-1]:
        chosen[at] = False
        chosen[at] = worth(chosen) < value - 1e-9  # the solver is free to add a unit that adds nothing
    return chosen
