"""Manifold ranking (Wan, Yang and Xiao, 2007): relevance spreads from the topic along similar units.

f = alpha * D^-1/2 W D^-1/2 f + (1 - alpha) * y, where y marks the topic's node and W holds cosines, those
within one document weighted less. Without a query, the topic is the input's centroid.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from tidings.spec import Parameter
from tidings.summarizers.classic import graphs
from tidings.summarizers.classic.selector import Selector, scoring_parameters
from tidings.text.index import Floats, Index
from tidings.text.units import Units

PARAMETERS = {
    "alpha": Parameter(0.6, "How much of a score comes from the neighbours.", low=0.01, high=0.99),
    "within": Parameter(0.3, "The weight of an edge within one document.", low=0.01, high=1),
    "diversity": replace(graphs.DIVERSITY, default=8.0),
    **scoring_parameters(),
}


def select(selector: Selector) -> None:
    """Relevance to the query, spread along similar units."""
    scores, graph = rank(selector)
    selector.take_best(scores, graphs.neighbour_penalty(graph, scores, selector.settings["diversity"]))


def rank(selector: Selector) -> tuple[Floats, graphs.Graph]:
    """The units' scores, and their graph without the topic's node."""
    index, topic = selector.units.index, _topic(selector)
    relevance = index.vectors @ topic / (np.linalg.norm(topic) or 1)
    graph = _graph(selector.units, selector.settings["within"])

    def with_topic(vector: Floats) -> Floats:
        return np.append(graph(vector[:-1]) + relevance * vector[-1], (relevance * vector[:-1]).sum())

    scale = np.sqrt(graphs.inverse(with_topic(np.ones(len(index) + 1))))
    source, alpha = np.append(np.zeros(len(index)), 1), selector.settings["alpha"]
    return graphs.fixed_point(lambda vector: scale * with_topic(scale * vector), source, alpha)[:-1], graph


def _topic(selector: Selector) -> Floats:
    """The TF-IDF vector of the query, or else the centroid."""
    index = selector.units.index
    if selector.task.query:
        query = Index.build(pl.Series([selector.task.query]), index.language)
        terms = index.locate(query.vocabulary)[query.terms]
        counts = np.bincount(terms[terms >= 0], minlength=len(index.vocabulary)) * ~index.is_stop
        if counts.any():
            return counts * index.idf
        selector.notes.append("No word of the query is in the input, so the input's centroid is the topic.")
    return np.asarray(index.vectors.sum(axis=0))


def _graph(units: Units, within: float) -> graphs.Graph:
    from scipy.sparse import csr_array

    vectors, documents = units.index.vectors, units.table["document"].cast(pl.Int64)
    every = graphs.products(vectors)
    # With a column for each document and stem, only units of one document have a product.
    codes = np.repeat(documents.to_numpy(), np.diff(vectors.indptr)) * vectors.shape[1] + vectors.indices
    distinct, columns = np.unique(codes, return_inverse=True)
    inside = graphs.products(csr_array((vectors.data, columns, vectors.indptr), (len(units), len(distinct))))
    return lambda vector: every(vector) - (1 - within) * inside(vector)
