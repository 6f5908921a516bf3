"""ClusterCMRW (Wan and Yang, 2008): a random walk whose edges are weighted by the units' themes.

w_ij = cos(i, j) * (source * g_i + (1 - source) * g_j), where g_i = cos(i, its cluster) * cos(its cluster,
the whole input). Clusters come from seeded k-means on the cosine.
"""

from math import isqrt

import numpy as np

from tidings.spec import Parameter
from tidings.summarizers.classic import graphs
from tidings.summarizers.classic.selector import Selector, scoring_parameters
from tidings.text.index import Floats, Integers, count_matrix, unit_rows

_MOST_CLUSTERS = 256
_ROWS_AT_ONCE = 8192
PARAMETERS = {
    "clusters": Parameter(0, "How many; 0 is the square root of the units.", low=0, high=_MOST_CLUSTERS),
    "source": Parameter(0.5, "The share of an edge's weight that its source's theme sets.", low=0, high=1),
    "seed": Parameter(0, "Picks the first centres.", low=0),
    "rounds": Parameter(20, "The most rounds of k-means.", low=1),
    "damping": graphs.DAMPING,
    "diversity": graphs.DIVERSITY,
    **scoring_parameters(),
}


def select(selector: Selector) -> None:
    """A random walk that favours the heart of the main themes."""
    vectors, size, settings = selector.units.index.vectors, len(selector.units), selector.settings
    count = min(settings["clusters"] or isqrt(size), size, _MOST_CLUSTERS)
    clusters = kmeans(vectors, count, settings["seed"], settings["rounds"])
    scores = walk(vectors, clusters, settings["source"], settings["damping"])
    lowered = graphs.neighbour_penalty(graphs.products(vectors), scores, settings["diversity"])
    selector.take_best(scores, lowered)


def kmeans(vectors: graphs.Sparse, count: int, seed: int, rounds: int) -> Integers:
    """Each row's cluster. A row that is like no centre waits in one more cluster, numbered `count`."""
    size = vectors.shape[0]
    centres = vectors[np.random.default_rng(seed).choice(size, count, replace=False)]
    blocks = [vectors[first : first + _ROWS_AT_ONCE] for first in range(0, size, _ROWS_AT_ONCE)]
    clusters = np.full(size, count)
    for _ in range(rounds):
        dense = centres.T.toarray(order="C")
        cosines = (block @ dense for block in blocks)
        nearest = np.concatenate([np.where(each.any(axis=1), each.argmax(axis=1), count) for each in cosines])
        if (nearest == clusters).all():
            break
        clusters, centres = nearest, _centres(vectors, nearest, count + 1)[:count]
    return clusters


def walk(vectors: graphs.Sparse, clusters: Integers, source: float, damping: float) -> Floats:
    size, cosines = len(clusters), graphs.products(vectors)
    centres = _centres(vectors, clusters, int(clusters.max()) + 1).toarray()
    whole = _centres(vectors, np.zeros(size, dtype=int), 1).toarray()[0]
    cells = vectors.tocoo()
    with_own_centre = np.bincount(cells.row, cells.data * centres[clusters[cells.row], cells.col], size)
    themes = with_own_centre * (centres @ whole)[clusters]
    shares = graphs.inverse(source * themes * cosines(np.ones(size)) + (1 - source) * cosines(themes))

    def step(scores: Floats) -> Floats:
        sent = scores * shares
        return np.asarray(source * cosines(themes * sent) + (1 - source) * themes * cosines(sent))

    return graphs.fixed_point(step, np.ones(size), damping)


def _centres(vectors: graphs.Sparse, clusters: Integers, count: int) -> graphs.Sparse:
    members = count_matrix(clusters, np.arange(len(clusters)), (count, len(clusters)))
    return unit_rows(members @ vectors, np.ones(vectors.shape[1]))
