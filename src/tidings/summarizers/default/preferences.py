"""What the user asked for, as a factor on each text: a query, a category, languages, their own model."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from tidings.facts.reader import shipped
from tidings.facts.situation import Situation
from tidings.summarizers.aspects import find_category
from tidings.summarizers.task import Task
from tidings.text.index import Floats, Index

if TYPE_CHECKING:
    from tidings.summarizers.priority.model import Model

_ANSWERS = 0.3  # a statement that matches the query less is no answer
_NEAR_BEST = 0.6  # nor is one that matches less than this share as well as the best
_SYNONYMS = (0.45, 0.8)
_OTHER_LANGUAGE = 0.05


def query_match(situation: Situation, query: str) -> Floats:
    """From 0 to 1, how well each statement answers: by its words' meanings, and by its kind of news."""
    said, asked = situation.stream.statements, shipped().read([query])
    terms, wanted = said.terms, asked.terms
    if not len(wanted.ids):
        holds = said.texts.str.to_lowercase().str.contains(query.lower(), literal=True)
        return holds.to_numpy().astype(np.float64)
    matches = np.interp(terms.directions @ wanted.directions.T, _SYNONYMS, (0, 0.8))
    matches[terms.stems[:, None] == wanted.stems] = 1
    held = np.column_stack([terms.highest(column) for column in matches.T])
    # A word that most of the stream holds, as it does the event's name, tells little.
    weights = wanted.rarity * (1.1 - held.mean(axis=0)) ** 2
    by_words = held @ weights / weights.sum()
    # A question, such as "what caused it?", also asks for a kind of news.
    is_question, same_kind = asked["question"][0], said.kinds @ asked.kinds[0]
    by_kind = same_kind * said["printable"] * is_question * ~wanted.is_name.any()
    by_words *= 1 - 0.6 * is_question * asked.kinds[0].max() * (1 - same_kind)
    by_meaning = np.clip(said.meanings @ asked.meanings[0], 0, 1)
    match = np.maximum(
        by_words * (0.7 + 0.3 * by_meaning), 0.8 * by_kind * np.minimum(0.5 + by_words + by_meaning, 1)
    )
    match = (match + 0.3 * by_kind * by_words) * np.sqrt(np.maximum(said["printable"], ~said.is_readable))
    answers = match >= max(_ANSWERS, _NEAR_BEST * match.max())
    return np.asarray((answers * match / max(match.max(), 1e-9)).round(3))


def preferences_of(situation: Situation, task: Task, model: "Model | None") -> Floats:
    """A factor on each statement. It is 0 for one that does not answer the query."""
    stream, said = situation.stream, situation.stream.statements
    preferences = query_match(situation, task.query) ** 2 if task.query else np.ones(len(stream))
    if task.category:
        preferences *= aspect_factors(said.texts, task.category)
    if task.languages:
        stated = stream.units.documents.table["language"].gather(stream.document)
        found = np.array(shipped().lexicon.languages)[said["language"].astype(int)]
        is_read = np.isin(np.where(said.is_readable, found, stated.fill_null("").to_list()), task.languages)
        preferences *= np.where(is_read, 1, _OTHER_LANGUAGE)
    if model:
        from tidings.summarizers.priority.event_features import priority

        preferences *= priority(stream.units, stream.unit, model)
    return preferences


def priority_model(given: "str | Model | None") -> "Model | None":
    if not isinstance(given, str):
        return given
    from tidings.summarizers.priority.model import load

    return load(Path(given).expanduser())


def aspect_factors(texts: pl.Series, category: str) -> Floats:
    held = find_category(category).counts(texts, Index.build(texts)) > 0
    return np.asarray(((1 + held.sum(axis=1)) / (1 + held.shape[1])) ** 0.5)
