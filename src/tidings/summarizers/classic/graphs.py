"""Similarity graphs that are never built. With rows X, the edges are X X^T, so a step is two products."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from tidings.spec import Parameter
from tidings.text.index import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Sparse: TypeAlias = "csr_array"  # SciPy is slow to import, and the default method does not need it
# A symmetric matrix of edge weights, as the function that multiplies a vector by it.
Graph: TypeAlias = Callable[[Floats], Floats]

DAMPING = Parameter(0.85, "The chance that the walk follows an edge.", low=0, high=0.99)
DIVERSITY = Parameter(1.0, "The weight of the penalty on a chosen unit's neighbours.", low=0)
_TOLERANCE = 1e-7


def shared_columns(rows: Sparse) -> Sparse:
    """The columns that several rows have. The others make no edge, only rounding errors in a degree."""
    return rows[:, np.bincount(rows.indices, minlength=rows.shape[1]) > 1]


def products(rows: Sparse) -> Graph:
    """The inner products of the rows, with no edge from a row to itself."""
    shared = shared_columns(rows)
    transposed, loops = shared.T, shared.power(2).sum(axis=1)
    return lambda vector: shared @ (transposed @ vector) - loops * vector


def inverse(values: Floats) -> Floats:
    """1 / x, and 0 for 0."""
    return np.divide(1, values, out=np.zeros(len(values)), where=values > 0)


def fixed_point(step: Graph, source: Floats, damping: float) -> Floats:
    """The solution of u = damping * step(u) + (1 - damping) * source, by power iteration."""
    scores, change = source, np.inf
    while change > _TOLERANCE * source.sum():
        previous, scores = scores, damping * step(scores) + (1 - damping) * source
        change = np.abs(scores - previous).sum()
    return scores


def pagerank(graph: Graph, size: int, damping: float) -> Floats:
    """u_i = (1 - d) + d * sum_j u_j * w_ij / degree_j."""
    shares = inverse(graph(np.ones(size)))
    return fixed_point(lambda scores: graph(scores * shares), np.ones(size), damping)


def neighbour_penalty(graph: Graph, scores: Floats, weight: float) -> Callable[[int], Floats]:
    """Wan's diversity penalty: taking unit i costs unit j weight * score_i * w_ji / degree_j."""
    shares = weight * inverse(graph(np.ones(len(scores))))
    return lambda unit: shares * graph(np.where(np.arange(len(scores)) == unit, scores, 0))
