"""LexRank (Erkan and Radev, 2004): PageRank on the pairs whose TF-IDF cosine is above a threshold.

At threshold 0 it is the paper's continuous LexRank, whose edges weigh their cosines. Both have self-loops.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tidings.progress import track
from tidings.spec import Parameter
from tidings.summarizers.classic.graphs import DAMPING, Graph, Sparse, pagerank, products, shared_columns
from tidings.summarizers.classic.selector import Selector, scoring_parameters
from tidings.text.index import Floats, Index, Integers

PARAMETERS = {
    "threshold": Parameter(0.1, "The cosine that links two units; 0 weighs every pair.", low=0, high=1),
    "exact": Parameter(False, "Keep the threshold however large the graph."),
    "damping": DAMPING,
    **scoring_parameters(),
}
# Only the thresholded graph has to be built. These bound its memory and its time.
MOST_EDGES = 20_000_000
MOST_PRODUCTS = 300_000_000
_ROWS_AT_ONCE = 512
_THREADS = 4
_PROBES = 64


def select(selector: Selector) -> None:
    """PageRank on similar pairs (LexPageRank)."""
    index, threshold = selector.units.index, selector.settings["threshold"]
    if threshold and not selector.settings["exact"] and _is_too_dense(index.vectors, threshold):
        threshold = 0
        selector.notes.append(
            "The thresholded graph would be too large, so this is continuous LexRank (threshold=0). "
            "lexrank(exact=true) builds it at any cost."
        )
    selector.take_best(lexrank(index, threshold, selector.settings["damping"]))


def lexrank(index: Index, threshold: float = 0.1, damping: float = 0.85) -> Floats:
    links = _links(shared_columns(index.vectors), threshold) if threshold else products(index.vectors)
    loops = np.diff(index.vectors.indptr) > 0
    return pagerank(lambda vector: links(vector) + loops * vector, len(index), damping)


def _is_too_dense(vectors: Sparse, threshold: float) -> bool:
    """Whether the thresholded graph would pass a bound. Its edges are estimated from evenly spaced rows."""
    size = vectors.shape[0]
    if (np.bincount(vectors.indices).astype(np.float64) ** 2).sum() / 2 > MOST_PRODUCTS:
        return True
    if size * size / 2 <= MOST_EDGES:
        return False
    probes = vectors[np.linspace(0, size - 1, _PROBES).astype(int)]
    return bool(((vectors @ probes.T).data > threshold).sum() * size / _PROBES / 2 > MOST_EDGES)


def _links(rows: Sparse, threshold: float) -> Graph:
    """The edges above the threshold. Each is found and stored once, from its earlier unit to its later."""
    from scipy.sparse import coo_array

    def edges(first: int) -> Integers:
        cosines = (rows[: first + _ROWS_AT_ONCE] @ rows[first : first + _ROWS_AT_ONCE].T).tocoo(copy=False)
        above = np.flatnonzero(cosines.data > threshold)
        pairs = np.array([cosines.row[above], cosines.col[above] + first], dtype=np.int32)
        return pairs.compress(pairs[0] < pairs[1], axis=1)

    size = rows.shape[0]
    starts = range(0, size, _ROWS_AT_ONCE)
    with ThreadPoolExecutor(_THREADS) as pool:
        earlier, later = np.hstack(list(track(pool.map(edges, starts), "Linking similar units", len(starts))))
    upper = coo_array((np.ones(len(later)), (earlier, later)), shape=(size, size))
    lower = upper.T
    return lambda vector: np.ravel(upper @ vector + lower @ vector)
