"""The baselines that read no words: chance, and where a unit stands."""

import numpy as np
import polars as pl

from tidings.spec import Parameter
from tidings.summarizers.classic.rows import Settings, classic, in_reading_order
from tidings.summarizers.task import Pick, Selection, Task
from tidings.text.index import Integers
from tidings.text.units import Units

_ORDER = {"order": Parameter("time", "Documents by time, or as the input has them.", ("time", "input"))}


def fill(order: Integers, costs: Integers, room: int, skip: bool = True) -> list[int]:
    """Take units in order while they fit; with `skip`, go on past one that does not."""
    taken: list[int] = []
    while len(order := order[costs[order] <= room]):
        count = int(np.searchsorted(np.cumsum(costs[order]), room, side="right"))
        taken += order[:count].tolist()
        room -= int(costs[order[:count]].sum())
        order = order[count:] if skip else order[:0]
    return taken


def _random(task: Task, settings: Settings) -> Selection:
    # Sorting exponential draws over weights samples without replacement in proportion to the weights.
    draws = np.random.default_rng(settings["seed"]).exponential(size=len(task.units))
    if settings["copies"]:
        draws /= task.units.table["copies"].to_numpy()
    taken = fill(np.argsort(draws), task.units.words, task.words)[: settings["lines"] or None]
    return Selection(in_reading_order(task.units, [Pick(unit, why="drawn at random") for unit in taken]))


def _places(units: Units, settings: Settings) -> pl.DataFrame:
    """Every copy of every unit, with its document's `rank`: oldest first, and the undated last."""
    places = units.occurrences.with_columns(
        time=units.documents.table["time"].fill_null(units.documents.table["reposted_at"])[
            units.occurrences["document"]
        ]
    )
    keys = ["time", "document"] if settings.get("order") != "input" else ["document"]
    places = places.sort(*keys, "position", nulls_last=True)
    return places.with_columns(rank=pl.col("document").rle_id().cast(pl.Int64))


def _take(task: Task, places: pl.DataFrame, why: str, skip: bool = False) -> list[Pick]:
    order = places["unit"].unique(maintain_order=True).to_numpy()
    return [Pick(unit, why=why) for unit in fill(order, task.units.words, task.words, skip)]


def _lead(task: Task, settings: Settings) -> Selection:
    return Selection(_take(task, _places(task.units, settings), "comes first"))


def _lead_latest(task: Task, settings: Settings) -> Selection:
    places = _places(task.units, settings)
    newest = places.sort("time", "rank", "position", descending=[True, True, False], nulls_last=True)
    undated = places["time"].is_null().all() and len(task.units.documents) > 1
    notes = ("No document has a time, so the last one in the input was taken as the latest.",) * undated
    return Selection(_take(task, newest, "leads the latest documents"), notes)


def _coverage(task: Task, settings: Settings) -> Selection:
    rounds = _places(task.units, settings).sort("position", "rank")
    return Selection(_take(task, rounds, "next in its document", skip=True))


RANDOM = classic(
    "Units drawn at random.",
    _random,
    {
        "seed": Parameter(0, "The same seed gives the same draw.", low=0),
        "copies": Parameter(True, "Each copy of a unit is one more chance to be drawn."),
        "lines": Parameter(0, "The most units to draw; 0 is as many as fit.", low=0),
    },
)
LEAD = classic("The first units, up to the first that does not fit.", _lead, _ORDER)
LEAD_LATEST = classic("The first sentences of the latest document (TAC's baseline 1).", _lead_latest, {})
COVERAGE = classic("Each document's first sentence, then each one's second, and so on.", _coverage, _ORDER)
