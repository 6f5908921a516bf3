"""MEAD (Radev, Jing, Stys and Tam, 2004): centroid value + position + overlap with the first sentence.

Each feature runs up to 1. IDF comes from the input, as there is no background corpus.
"""

import numpy as np
import polars as pl

from tidings.spec import Parameter
from tidings.summarizers.classic.selector import Selector, scoring_parameters
from tidings.text.index import Floats
from tidings.text.units import Units

PARAMETERS = {
    "terms": Parameter(100, "How many of the weightiest stems make the centroid.", low=1),
    "position": Parameter(1.0, "The weight of standing early in a document.", low=0),
    "first": Parameter(0.0, "The weight of the cosine with the document's first sentence.", low=0),
    **scoring_parameters(shortest=9),
}


def select(selector: Selector) -> None:
    """MEAD: the input's weightiest words, early in a document (TAC's baseline 2)."""
    settings = selector.settings
    selector.take_best(mead(selector.units, settings["terms"], settings["position"], settings["first"]))


def mead(units: Units, terms: int, position: float, first: float) -> Floats:
    index = units.index
    centroid = index.counts.sum(axis=0) * index.idf
    centroid[np.argsort(-centroid, kind="stable")[terms:]] = 0
    values = index.counts @ centroid
    documents = units.occurrences.group_by("document").agg(
        length=pl.col("position").max() + 1, opening=pl.col("unit").get(pl.col("position").arg_min())
    )
    places = units.table.select("document", "position").join(documents, on="document", maintain_order="left")
    earliness = 1 - (places["position"] / places["length"]).to_numpy()
    overlaps = (index.vectors * index.vectors[places["opening"].to_numpy()]).sum(axis=1)
    return np.asarray(values / (values.max() or 1) + position * earliness + first * overlaps)
