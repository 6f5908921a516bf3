"""The two guided runs of Li, Song and Wang (TAC 2010): manifold ranking, steered by a category's aspects."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tidings.spec import Parameter
from tidings.summarizers.aspects import find_category, infer_category, with_aspects
from tidings.summarizers.classic import manifold
from tidings.summarizers.classic.choosing import Choice, choice_parameters, standing
from tidings.summarizers.classic.graphs import diversity, neighbour_penalty
from tidings.summarizers.classic.rows import Settings, classic
from tidings.summarizers.task import Method, Selection, Task
from tidings.text.index import Floats

_TIE_BREAK = 1e-4
_FEWEST_WORDS = 12  # a shorter unit counts as this long, so that a fragment is not the densest


def aspect_scores(counts: Floats) -> Floats:
    """Equation 1: -sum_a tf(a) * log((N(a) + 1) / N). An aspect that every unit has weighs 0, not less."""
    weights = -np.log(((counts > 0).sum(axis=0) + 1) / len(counts))
    return np.asarray((counts * np.maximum(weights, 0)).sum(axis=1))


def _cover(choice: Choice, ranking: manifold.Ranking, counts: Floats, settings: Settings) -> None:
    """Run 1. When no unit adds an aspect, every aspect counts as open again."""
    has, left = counts > 0, ranking.scores.copy()
    lowered = neighbour_penalty(ranking.graph, ranking.scores, settings["diversity"])
    covered = np.zeros(has.shape[1], dtype=bool)
    while True:
        unit = choice.best(left, has @ ~covered)
        if unit is None and settings["fill"]:
            covered[:] = False
            unit = choice.best(left, has @ ~covered if has[choice.free].any() else None)
        if unit is None:
            return
        choice.take(unit, standing(ranking.scores, unit))
        covered |= has[unit]
        left -= lowered(unit)


def _weigh(choice: Choice, ranking: manifold.Ranking, counts: Floats, settings: Settings) -> None:
    """Run 2. Units with no aspect all score 0 in the product, so their manifold scores order them."""
    if settings["tf"] == "relative":
        counts = counts / np.maximum(np.diff(choice.units.index.offsets), _FEWEST_WORDS)[:, None]
    aspects, ranks = (scores / (scores.max() or 1) for scores in (aspect_scores(counts), ranking.scores))
    if settings["combine"] == "product":
        scores = (aspects + _TIE_BREAK) * ranks
    else:
        scores = settings["weight"] * aspects + (1 - settings["weight"]) * ranks
    choice.take_best(scores, neighbour_penalty(ranking.graph, scores, settings["diversity"]))


def _run(
    task: Task, settings: Settings, choose: Callable[[Choice, manifold.Ranking, Floats, Settings], None]
) -> Selection:
    units, notes = task.units, []
    if task.category:
        category = find_category(task.category, settings["aspects"])
    else:
        category, holders = infer_category(units, settings["aspects"])
        notes.append(
            f"Inferred the category {category.name}: {holders:,} of {len(units):,} sentences and posts have "
            "its cue words. Choose another with --category."
            if holders
            else f"Nothing points to a category, so {category.name} was assumed. Choose one with --category."
        )
    ranking, choice = manifold.rank(task, settings), Choice(task, settings)
    counts = category.counts(units.table["text"], units.index)
    if not counts.any():
        notes.append(f"Nothing in the input has an aspect word of the category {category.name}.")
    choose(choice, ranking, counts, settings)
    return with_aspects(choice.selection(*notes, *ranking.notes), units, category)


def _method(
    help: str, choose: Callable[[Choice, manifold.Ranking, Floats, Settings], None], **own: Parameter
) -> Method:
    aspects = {"aspects": Parameter(None, "A TOML file that extends or replaces the aspect words.")}
    parameters = own | aspects | manifold.PARAMETERS | diversity(1.0) | choice_parameters(cutoff=0.5)
    return classic(help, partial(_run, choose=choose), parameters, guided=True)


GUIDED_COVER = _method(
    "In manifold order, each unit that adds an aspect (the TAC paper's run 1).",
    _cover,
    fill=Parameter(True, "Go on to fill the budget once no unit adds an aspect."),
)
GUIDED_WEIGHT = _method(
    "The manifold score, weighted by rare aspects (the TAC paper's run 2).",
    _weigh,
    tf=Parameter(
        "relative", "An aspect's frequency: for the unit's length, or a count.", ("relative", "count")
    ),
    combine=Parameter("product", "Multiply the two scores, or add them.", ("product", "linear")),
    weight=Parameter(0.5, "With combine=linear: the aspect score's share.", low=0, high=1),
)
