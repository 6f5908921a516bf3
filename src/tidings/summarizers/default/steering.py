"""What the reader asked for and has already read, as one factor on each unit."""

import numpy as np
import polars as pl

from tidings.summarizers.aspects import find_category
from tidings.summarizers.task import Task
from tidings.text.cleaning import tidy
from tidings.text.copies import wording
from tidings.text.index import Floats, Index, Mask

_OFF_QUERY = 0.01
_NOTHING_NEW = 0.15


def query_stems(query: str, language: str) -> pl.Series:
    asked = Index.build(pl.DataFrame({"query": [query]}).select(tidy(pl.col("query"))).to_series(), language)
    return asked.vocabulary if asked.is_stop.all() else asked.vocabulary.filter(~asked.is_stop)


def query_match(index: Index, query: str) -> Floats:
    """For each text, the share that it holds of the query's words, a rarer word counting more."""
    weights = index.vocabulary.is_in(query_stems(query, index.language).implode()).to_numpy() * index.idf
    return np.asarray(index.counts.sign() @ weights / max(weights.sum(), 1e-9))


def steering(task: Task) -> tuple[Floats, tuple[str, ...]]:
    """A factor of up to 1 for each unit, and what the reader should be told about it."""
    factors = np.ones(len(task.units))
    notes: tuple[str, ...] = ()
    if task.query:
        match = query_match(task.units.index, task.query)
        if match.any():
            factors *= _OFF_QUERY + (1 - _OFF_QUERY) * match / match.max()
        else:
            notes = ("Nothing in the input holds a word of the query, so this brief is of the whole input.",)
    if task.category:
        held = find_category(task.category).counts(task.units.table["text"], task.units.index) > 0
        factors *= ((1 + held.sum(axis=1)) / (1 + held.shape[1])) ** 0.5
    if task.earlier is not None and len(task.earlier):
        factors *= _NOTHING_NEW + (1 - _NOTHING_NEW) * _unread_share(
            task.units.index, task.earlier.table["text"]
        )
    return factors, notes


def _unread_share(index: Index, earlier: pl.Series) -> Floats:
    """For each text, the share of its bigrams that the earlier texts do not hold."""
    read = Index.build(earlier, index.language)
    old = index.locate(read.vocabulary)[read.bigrams()[1]]
    counts, pairs = index.bigrams()
    code = np.array([len(index.vocabulary), 1])
    unread = ~np.isin(pairs @ code, old[(old >= 0).all(axis=1)] @ code)
    return np.asarray((counts @ unread + 1) / (counts.sum(axis=1) + 1))


def already_read(task: Task) -> Mask:
    """The units that are copies of what the reader has read."""
    if task.earlier is None:
        return np.zeros(len(task.units), dtype=bool)
    read = task.earlier.table.select(wording(pl.col("text"))).to_series()
    return task.units.table.select(wording(pl.col("text")).is_in(read.implode())).to_series().to_numpy()
