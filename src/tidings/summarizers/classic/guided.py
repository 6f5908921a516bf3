"""The two guided runs of Li, Song and Wang (TAC 2010): manifold ranking, steered by a category's aspects."""

import numpy as np

from tidings.spec import Parameter
from tidings.summarizers.aspects import infer_category
from tidings.summarizers.classic import manifold
from tidings.summarizers.classic.graphs import DIVERSITY, neighbour_penalty
from tidings.summarizers.classic.selector import Selector, scoring_parameters, standing
from tidings.text.index import Floats

_SHARED = {
    "aspects": Parameter(None, "A TOML file that extends or replaces the aspect words."),
    **manifold.PARAMETERS,
    "diversity": DIVERSITY,
    **scoring_parameters(cutoff=0.5),
}
COVER = {"fill": Parameter(True, "Go on to fill the budget once no unit adds an aspect."), **_SHARED}
WEIGHT = {
    "tf": Parameter("relative", "An aspect's frequency: per word, or a count.", ("relative", "count")),
    "combine": Parameter("product", "Multiply the two scores, or add them.", ("product", "linear")),
    "weight": Parameter(0.5, "With combine=linear: the aspect score's share.", low=0, high=1),
    **_SHARED,
}
_TIE_BREAK = 1e-4  # so that the manifold score orders the units that have no aspect
_FEWEST_WORDS = 12  # a shorter unit counts as this long, so that a fragment is not the densest


def cover(selector: Selector) -> None:
    """In manifold order, each unit that adds an aspect (the paper's run 1)."""
    has = _aspect_counts(selector) > 0
    scores, graph = manifold.rank(selector)
    left, lowered = scores.copy(), neighbour_penalty(graph, scores, selector.settings["diversity"])
    covered = np.zeros(has.shape[1], dtype=bool)
    while True:
        unit = selector.best(left, has @ ~covered)
        if unit is None and selector.settings["fill"]:
            covered[:] = False  # every aspect counts as new again
            unit = selector.best(left, has @ ~covered if has[selector.free].any() else True)
        if unit is None:
            return
        selector.take(unit, standing(scores, unit))
        covered |= has[unit]
        left -= lowered(unit)


def weight(selector: Selector) -> None:
    """The manifold score, weighted by rare aspects (the paper's run 2)."""
    settings, counts = selector.settings, _aspect_counts(selector)
    ranks, graph = manifold.rank(selector)
    if settings["tf"] == "relative":
        counts = counts / np.maximum(np.diff(selector.units.index.offsets), _FEWEST_WORDS)[:, None]
    aspects, ranks = (scores / (scores.max() or 1) for scores in (aspect_scores(counts), ranks))
    if settings["combine"] == "product":
        scores = (aspects + _TIE_BREAK) * ranks
    else:
        scores = settings["weight"] * aspects + (1 - settings["weight"]) * ranks
    selector.take_best(scores, neighbour_penalty(graph, scores, settings["diversity"]))


def aspect_scores(counts: Floats) -> Floats:
    """Equation 1: -sum_a tf(a) * log((N(a) + 1) / N). An aspect that every unit has weighs 0, not less."""
    weights = -np.log(((counts > 0).sum(axis=0) + 1) / len(counts))
    return np.asarray((counts * np.maximum(weights, 0)).sum(axis=1))


def _aspect_counts(selector: Selector) -> Floats:
    """Units by aspects, for the category that was given, or else for an inferred one."""
    units, notes = selector.units, selector.notes
    if selector.category is None:
        selector.category, holders = infer_category(units, selector.settings["aspects"])
        name = selector.category.name
        notes.append(
            f"Inferred the category {name}: {holders:,} of {len(units):,} sentences and posts have "
            "its cue words. Choose another with --category."
            if holders
            else f"Nothing points to a category, so {name} was assumed. Choose one with --category."
        )
    counts = selector.category.counts(units.table["text"], units.index)
    if not counts.any():
        notes.append(f"Nothing in the input has an aspect word of the category {selector.category.name}.")
    return counts
