"""The baselines that read no words: chance, and where a unit stands."""

import numpy as np
import polars as pl

from tidings.spec import Parameter
from tidings.summarizers.classic.selector import Selector

ORDER = {"order": Parameter("time", "Documents by time, or as the input has them.", ("time", "input"))}
DRAWS = {
    "seed": Parameter(0, "The same seed gives the same draw.", low=0),
    "copies": Parameter(True, "Each copy of a unit is one more chance to be drawn."),
    "lines": Parameter(0, "The most units to draw; 0 is as many as fit.", low=0),
}


def random(selector: Selector) -> None:
    """Units drawn at random."""
    # Sorting exponential draws over weights samples without replacement in proportion to the weights.
    draws = np.random.default_rng(selector.settings["seed"]).exponential(size=len(selector.units))
    if selector.settings["copies"]:
        draws /= selector.units.table["copies"].to_numpy()
    selector.take_in_order(np.argsort(draws), "drawn at random", selector.settings["lines"])


def lead(selector: Selector) -> None:
    """The first units, up to the first that does not fit."""
    _take(selector, _places(selector), "comes first")


def lead_latest(selector: Selector) -> None:
    """The first sentences of the latest document (TAC's baseline 1)."""
    places = _places(selector)
    if places["time"].is_null().all() and len(selector.units.documents) > 1:
        selector.notes.append("No document has a time, so the last one in the input was taken as the latest.")
    newest = places.sort("time", "document", "position", descending=[True, True, False], nulls_last=True)
    _take(selector, newest, "leads the latest documents")


def coverage(selector: Selector) -> None:
    """Each document's first sentence, then each one's second, and so on."""
    rounds = _places(selector).sort("position", maintain_order=True)
    _take(selector, rounds, "next in its document", skips=True)


def _places(selector: Selector) -> pl.DataFrame:
    """Every copy of every unit, in the order of the documents: by default oldest first, and undated last."""
    places = selector.units.occurrences
    times = selector.units.documents.table.select(pl.coalesce("time", "reposted_at"))
    keys = ["document"] if selector.settings.get("order") == "input" else ["time", "document"]
    return places.hstack(times[places["document"]]).sort(*keys, "position", nulls_last=True)


def _take(selector: Selector, places: pl.DataFrame, why: str, skips: bool = False) -> None:
    """Take units in the order of `places`. Unless it `skips`, the first that does not fit ends it."""
    order = places["unit"].unique(maintain_order=True).to_numpy()
    order = order[selector.free[order]]
    selector.keeps_order = True
    selector.take_in_order(order[skips | (selector.units.words[order].cumsum() <= selector.room)], why)
