"""TextRank (Mihalcea and Tarau, 2004): PageRank with w_ij = shared words / (ln |i| + ln |j|).

Words are stems that are not stop words, and a unit counts as at least 2 long, as ln 1 is 0.
"""

import numpy as np

from tidings.summarizers.classic.graphs import DAMPING, pagerank, shared_columns
from tidings.summarizers.classic.selector import Selector, scoring_parameters
from tidings.text.index import Floats, Index

PARAMETERS = {"damping": DAMPING, **scoring_parameters()}
_NEGLIGIBLE = 1e-10


def select(selector: Selector) -> None:
    """PageRank on shared words."""
    selector.take_best(textrank(selector.units.index, selector.settings["damping"]))


def textrank(index: Index, damping: float = 0.85) -> Floats:
    held = shared_columns(index.counts.sign())
    lengths, group = np.unique(np.maximum(index.counts.sum(axis=1), 2), return_inverse=True)
    # 1 / (ln a + ln b) is a Cauchy matrix: a few of its eigenvectors give it to nine digits.
    values, vectors = np.linalg.eigh(1 / np.add.outer(np.log(lengths), np.log(lengths)))
    kept = values > _NEGLIGIBLE * values[-1]
    factors = (vectors[:, kept] * np.sqrt(values[kept]))[group]
    transposed, loops = held.T, held.sum(axis=1) * (factors**2).sum(axis=1)

    def graph(vector: Floats) -> Floats:
        spread = held @ (transposed @ (factors * vector[:, None]))
        return np.asarray(np.einsum("ij,ij->i", factors, spread) - loops * vector)

    return pagerank(graph, len(index), damping)
