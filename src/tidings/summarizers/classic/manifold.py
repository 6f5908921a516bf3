"""Manifold ranking (Wan, Yang and Xiao, 2007): relevance spreads from the topic along similar units.

f = alpha * D^-1/2 W D^-1/2 f + (1 - alpha) * y, where y marks the topic's node and W holds cosines, those
within one document weighted less. Without a query, the topic is the input's centroid.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from tidings.spec import Parameter
from tidings.summarizers.classic.choosing import Choice, choice_parameters
from tidings.summarizers.classic.graphs import Graph, diversity, inverse, neighbour_penalty, products, settle
from tidings.summarizers.classic.rows import Settings, classic
from tidings.summarizers.task import Selection, Task
from tidings.text.index import Floats, Index
from tidings.text.units import Units

PARAMETERS = {
    "alpha": Parameter(0.6, "How much of a score comes from the neighbours.", low=0.01, high=0.99),
    "within": Parameter(0.3, "The weight of an edge within one document.", low=0.01, high=1),
    **diversity(8.0),
}


@dataclass(frozen=True)
class Ranking:
    scores: Floats
    graph: Graph  # of the units, without the topic
    notes: tuple[str, ...]


def _graph(units: Units, within: float) -> Graph:
    from scipy.sparse import csr_array

    vectors = units.index.vectors
    every = products(vectors)
    documents = units.table["document"].to_numpy().astype(np.int64)
    if units.table["document"].is_unique().all():
        return every
    # With a column for each document and stem, only units of one document have a product.
    codes = np.repeat(documents, np.diff(vectors.indptr)) * vectors.shape[1] + vectors.indices
    distinct, columns = np.unique(codes, return_inverse=True)
    inside = products(csr_array((vectors.data.copy(), columns, vectors.indptr), (len(units), len(distinct))))
    return lambda vector: every(vector) - (1 - within) * inside(vector)


def _query_vector(query: str, index: Index) -> Floats:
    own = Index.build(pl.Series([query]), index.language)
    terms = index.locate(own.vocabulary)[own.terms]
    return np.bincount(terms[terms >= 0], minlength=len(index.vocabulary)) * index.idf * ~index.is_stop


def rank(task: Task, settings: Settings) -> Ranking:
    index, notes = task.units.index, []
    topic = _query_vector(task.query, index) if task.query else np.zeros(0)
    if not topic.any():
        topic = index.vectors.sum(axis=0)
        if task.query:
            notes.append("No word of the query is in the input, so the input's centroid is the topic.")
    relevance = index.vectors @ topic / (np.linalg.norm(topic) or 1)
    graph = _graph(task.units, settings["within"])

    def with_topic(vector: Floats) -> Floats:
        return np.append(graph(vector[:-1]) + relevance * vector[-1], (relevance * vector[:-1]).sum())

    scale = np.sqrt(inverse(with_topic(np.ones(len(index) + 1))))
    source = np.append(np.zeros(len(index)), 1)
    scores = settle(lambda vector: scale * with_topic(scale * vector), source, settings["alpha"])
    return Ranking(scores[:-1], graph, tuple(notes))


def _run(task: Task, settings: Settings) -> Selection:
    ranking, choice = rank(task, settings), Choice(task, settings)
    choice.take_best(ranking.scores, neighbour_penalty(ranking.graph, ranking.scores, settings["diversity"]))
    return choice.selection(*ranking.notes)


MANIFOLD = classic(
    "Relevance to the query, spread along similar units.", _run, PARAMETERS | choice_parameters(), guided=True
)
