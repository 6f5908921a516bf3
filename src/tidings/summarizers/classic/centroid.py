"""MEAD (Radev, Jing, Stys and Tam, 2004): centroid value + position + overlap with the first sentence.

Each feature runs up to 1. IDF comes from the input, as there is no background corpus.
"""

import numpy as np
import polars as pl

from tidings.spec import Parameter
from tidings.summarizers.classic.choosing import by_score, choice_parameters
from tidings.summarizers.classic.rows import Settings, classic
from tidings.summarizers.task import Selection, Task
from tidings.text.index import Floats
from tidings.text.units import Units


def mead(units: Units, settings: Settings) -> Floats:
    index = units.index
    centroid = index.counts.sum(axis=0) * index.idf
    centroid[np.argsort(-centroid, kind="stable")[settings["terms"] :]] = 0
    values = index.counts @ centroid
    documents = units.occurrences.group_by("document").agg(
        length=pl.col("position").max() + 1, opening=pl.col("unit").get(pl.col("position").arg_min())
    )
    places = units.table.select("document", "position").join(documents, on="document", maintain_order="left")
    position = 1 - (places["position"] / places["length"]).to_numpy()
    first = (index.vectors * index.vectors[places["opening"].to_numpy()]).sum(axis=1)
    return np.asarray(
        values / (values.max() or 1) + settings["position"] * position + settings["first"] * first
    )


def _run(task: Task, settings: Settings) -> Selection:
    return by_score(task, settings, mead(task.units, settings))


CENTROID = classic(
    "MEAD: the input's weightiest words, early in a document (TAC's baseline 2).",
    _run,
    {
        "terms": Parameter(100, "How many of the weightiest stems make the centroid.", low=1),
        "position": Parameter(1.0, "The weight of standing early in a document.", low=0),
        "first": Parameter(0.0, "The weight of the cosine with the document's first sentence.", low=0),
        **choice_parameters(shortest=9),
    },
)
