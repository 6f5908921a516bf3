"""LexRank (Erkan and Radev, 2004): PageRank on the pairs whose TF-IDF cosine is above a threshold.

At threshold 0 it is the paper's continuous LexRank, whose edges weigh their cosines. Both have self-loops.
"""

from typing import TYPE_CHECKING

import numpy as np

from tidings.progress import track
from tidings.spec import Parameter
from tidings.summarizers.classic.choosing import by_score, choice_parameters
from tidings.summarizers.classic.graphs import DAMPING, Graph, pagerank, products, shared_columns
from tidings.summarizers.classic.rows import Settings, classic
from tidings.summarizers.task import Selection, Task
from tidings.text.index import Floats, Index

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Only the thresholded graph has to be built. These bound its memory and its time.
MOST_EDGES = 20_000_000
MOST_PRODUCTS = 300_000_000
_PAIRS_AT_ONCE = 8_000_000
_FEWEST_BLOCKS = 4
_PROBES = 64


def lexrank(index: Index, threshold: float = 0.1, damping: float = 0.85) -> Floats:
    links = _links(shared_columns(index.vectors), threshold) if threshold else products(index.vectors)
    loops = np.diff(index.vectors.indptr) > 0
    return pagerank(lambda vector: links(vector) + loops * vector, len(index), damping)


def is_too_dense(index: Index, threshold: float) -> bool:
    """Whether the thresholded graph would pass a bound. Its edges are estimated from evenly spaced rows."""
    vectors, size = index.vectors, len(index)
    if (np.bincount(vectors.indices).astype(np.float64) ** 2).sum() / 2 > MOST_PRODUCTS:
        return True
    if size * size / 2 <= MOST_EDGES:
        return False
    probes = vectors[np.linspace(0, size - 1, _PROBES).astype(int)]
    return bool(((vectors @ probes.T).data > threshold).sum() * size / _PROBES / 2 > MOST_EDGES)


def _links(rows: "csr_array", threshold: float) -> Graph:
    """The edges above the threshold. Each is found and stored once, from its later unit."""
    from scipy.sparse import csr_array, vstack

    size = rows.shape[0]
    step = max(1, min(_PAIRS_AT_ONCE // size, -(-size // _FEWEST_BLOCKS)))
    blocks = []
    for first in track(range(0, size, step), "Linking similar units", -(-size // step)):
        cosines = rows[first : first + step] @ rows[: first + step].T
        above = np.flatnonzero(cosines.data > threshold)
        row = np.repeat(np.arange(cosines.shape[0]), np.diff(np.searchsorted(above, cosines.indptr)))
        above = above[cosines.indices[above] < first + row]
        starts = np.searchsorted(above, cosines.indptr).astype(np.int32)
        edges = np.ones(len(above)), cosines.indices[above].astype(np.int32), starts
        blocks.append(csr_array(edges, shape=(cosines.shape[0], size)))
    lower = vstack(blocks, format="csr")
    upper = lower.T
    return lambda vector: lower @ vector + upper @ vector


def _run(task: Task, settings: Settings) -> Selection:
    index, threshold = task.units.index, settings["threshold"]
    notes = []
    if threshold and not settings["exact"] and is_too_dense(index, threshold):
        threshold = 0
        notes.append(
            "The thresholded graph would be too large, so this is continuous LexRank (threshold=0). "
            "lexrank(exact=true) builds it at any cost."
        )
    return by_score(task, settings, lexrank(index, threshold, settings["damping"]), *notes)


LEXRANK = classic(
    "PageRank on similar pairs (LexPageRank).",
    _run,
    {
        "threshold": Parameter(
            0.1, "The cosine above which two units are linked; 0 weighs every pair.", low=0, high=1
        ),
        "exact": Parameter(False, "Keep the threshold however large the graph."),
        **DAMPING,
        **choice_parameters(),
    },
)
