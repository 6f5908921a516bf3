"""ClusterCMRW (Wan and Yang, 2008): a random walk whose edges are weighted by the units' themes.

w_ij = cos(i, j) * (source * g_i + (1 - source) * g_j), where g_i = cos(i, its cluster) * cos(its cluster,
the whole input). Clusters come from seeded k-means on the cosine.
"""

from math import isqrt
from typing import TYPE_CHECKING

import numpy as np

from tidings.spec import Parameter
from tidings.summarizers.classic.choosing import Choice, choice_parameters
from tidings.summarizers.classic.graphs import (
    DAMPING,
    diversity,
    inverse,
    neighbour_penalty,
    products,
    settle,
)
from tidings.summarizers.classic.rows import Settings, classic
from tidings.summarizers.task import Selection, Task
from tidings.text.index import Floats, Index, Integers, count_matrix, unit_rows

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_CLUSTERS = 256
_ROWS_AT_ONCE = 8192


def _centres(vectors: "csr_array", clusters: Integers, count: int) -> "csr_array":
    members = count_matrix(clusters, np.arange(len(clusters)), (count, len(clusters)))
    return unit_rows(members @ vectors, np.ones(vectors.shape[1]))


def kmeans(vectors: "csr_array", count: int, seed: int, rounds: int) -> Integers:
    """Each row's cluster. A row that is like no centre waits in one more cluster, numbered `count`."""
    size = vectors.shape[0]
    centres = vectors[np.random.default_rng(seed).choice(size, count, replace=False)]
    blocks = [vectors[first : first + _ROWS_AT_ONCE] for first in range(0, size, _ROWS_AT_ONCE)]
    clusters = np.full(size, count)
    for _ in range(rounds):
        dense = centres.T.toarray(order="C")
        nearest = [
            np.where((near := block @ dense).any(axis=1), near.argmax(axis=1), count) for block in blocks
        ]
        previous, clusters = clusters, np.concatenate(nearest)
        if (previous == clusters).all():
            break
        centres = _centres(vectors, clusters, count + 1)[:count]
    return clusters


def cluster_walk(index: Index, clusters: Integers, source: float, damping: float) -> Floats:
    vectors, size = index.vectors, len(index)
    centres = _centres(vectors, clusters, int(clusters.max()) + 1)
    whole = _centres(vectors, np.zeros(size, dtype=int), 1).toarray()[0]
    rows = np.repeat(np.arange(size), np.diff(vectors.indptr))
    own = vectors.data * centres.toarray()[clusters[rows], vectors.indices]
    themes = np.bincount(rows, own, size) * (centres @ whole)[clusters]
    cosines = products(vectors)
    shares = inverse(source * themes * cosines(np.ones(size)) + (1 - source) * cosines(themes))

    def step(scores: Floats) -> Floats:
        sent: Floats = source * cosines(themes * scores * shares)
        return np.asarray(sent + (1 - source) * themes * cosines(scores * shares))

    return settle(step, np.ones(size), damping)


def _run(task: Task, settings: Settings) -> Selection:
    index = task.units.index
    count = min(settings["clusters"] or isqrt(len(index)), len(index), _MOST_CLUSTERS)
    clusters = kmeans(index.vectors, count, settings["seed"], settings["rounds"])
    scores = cluster_walk(index, clusters, settings["source"], settings["damping"])
    choice = Choice(task, settings)
    choice.take_best(scores, neighbour_penalty(products(index.vectors), scores, settings["diversity"]))
    return choice.selection()


CLUSTERCMRW = classic(
    "A random walk that favours the heart of the main themes.",
    _run,
    {
        "clusters": Parameter(0, "How many; 0 is the square root of the units.", low=0, high=_MOST_CLUSTERS),
        "source": Parameter(
            0.5, "The share of an edge's weight that its source's theme sets.", low=0, high=1
        ),
        "seed": Parameter(0, "Picks the first centres.", low=0),
        "rounds": Parameter(20, "The most rounds of k-means.", low=1),
        **DAMPING,
        **diversity(1.0),
        **choice_parameters(),
    },
)
