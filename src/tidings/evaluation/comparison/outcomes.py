"""Scoring the summaries that were made or given, under a protocol."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from tidings.collection.key_facts import KeyFact
from tidings.errors import InputError
from tidings.evaluation.comparison.comparison import HUMANS, ORACLE, EventResult, Outcome, measured
from tidings.evaluation.comparison.protocol import KEY_FACTS, VITAL_FACTS, Protocol
from tidings.metrics import markup
from tidings.metrics.jackknife import leave_one_out
from tidings.metrics.scorer import score
from tidings.metrics.table import resolve
from tidings.metrics.values import Floats
from tidings.text.cleaning import LINK, MENTION, tidy, word_cost

Columns = dict[str, dict[str, Floats]]  # by metric, then by measure
_STRIPPED = {"links": [LINK], "mentions": [LINK, MENTION], "none": []}


@dataclass(frozen=True)
class Attempt:
    """One system's summary, or one for each random draw, or each that the oracle may choose."""

    texts: Sequence[str] = ("",)
    failure: str | None = None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Item:
    """An event of a collection, or a row of prediction files, with what its summaries are judged by."""

    id: str
    references: Mapping[str, str]
    budget: int | None
    sources: Sequence[str] = ()
    key_facts: Sequence[KeyFact] = ()
    title: str | None = None
    after: str | None = None
    attempts: dict[str, Attempt] = field(default_factory=dict)  # by system


def _column(texts: Iterable[str]) -> pl.Series:
    return pl.Series([text.encode(errors="replace").decode() for text in texts], dtype=pl.String)


def lengths(texts: Iterable[str]) -> list[int]:
    """Each text's words, counted as a budget counts them."""
    tidied = tidy(pl.col("text"))
    counts = (
        _column(texts).to_frame("text").select(pl.when(tidied != "").then(word_cost(tidied)).otherwise(0))
    )
    return counts.to_series().to_list()


def first_words(text: str, budget: int | None) -> str:
    words = list(re.finditer(r"\S+", text))
    return text[: words[budget - 1].end()] if budget and len(words) > budget else text


def given(text: str, budget: int | None, protocol: Protocol) -> Attempt:
    """A summary from outside, read as `score` reads it, and cut if the protocol says so."""
    shown = markup.without_terminal_codes(text)
    answer = markup.without_reasoning(shown)
    plain = markup.with_line_breaks(answer)
    cut = first_words(plain, budget) if protocol.truncate or protocol.truncate_references else plain
    changes = {
        "A terminal's colour codes were left out.": shown != text,
        "A reasoning block, such as <think>...</think>, was left out.": answer != shown,
        "Separators such as <n> were read as line breaks.": plain != answer,
        "It was cut to the budget.": cut != plain,
    }
    return Attempt([cut], None if cut.strip() else "empty", tuple(filter(changes.get, changes)))


def _stripped(texts: Iterable[str], protocol: Protocol) -> dict[str, str]:
    distinct = list(dict.fromkeys(texts))
    column = _column(distinct)
    for pattern in _STRIPPED[protocol.strip]:
        column = column.str.replace_all(pattern, " ")
    return dict(zip(distinct, column.to_list(), strict=True))


def _references(case: Item, protocol: Protocol) -> list[str]:
    budget = case.budget if protocol.truncate_references else None
    return [
        first_words(markup.with_line_breaks(text), budget) if budget else text
        for text in case.references.values()
    ]


def _stated(facts: Sequence[KeyFact], text: str) -> float:
    return sum(fact.stated_by(text) for fact in facts) / len(facts)


def scored(
    rows: Sequence[tuple[Item, str]],
    protocol: Protocol,
    metrics: Iterable[str],
    against: Sequence[Sequence[str]] | None = None,
) -> Columns:
    """Each summary's scores, by those of the metrics that the cases have the means for.

    `against` replaces the references of each row, and turns the jackknife off.
    """
    first, found, specs = rows[0][0], Columns(), {}
    for name in metrics:
        if name in (KEY_FACTS, VITAL_FACTS):
            facts = [fact for fact in first.key_facts if fact.vital or name == KEY_FACTS]
            if facts:  # only a collection has them, and its events are scored one at a time
                found[name] = {"value": np.array([_stated(facts, text) for _, text in rows])}
        elif first.references or resolve(protocol.specs[name]).metric.reads in ("sources", "nothing"):
            specs[name] = protocol.specs[name]
    if not specs:
        return found
    own = {case: _references(case, protocol) for case in dict.fromkeys(case for case, _ in rows)}
    groups = against or [own[case] for case, _ in rows]
    stripped = _stripped(
        [*(text for _, text in rows), *(text for group in own.values() for text in group)], protocol
    )
    combine = protocol.combine
    if protocol.jackknife and not against:
        combine = "jackknife" if combine == "pooled" else "jackknife-best"
    scores = score(
        [stripped[text] for _, text in rows],
        [[stripped[text] for text in group] for group in groups],
        specs,
        sources=[case.sources for case, _ in rows],
        stem=protocol.stem,
        stopwords=protocol.stopwords,
        tokens=protocol.tokens,
        combine=combine,
        sentences=protocol.sentences,
        names=[case.id for case, _ in rows],
        warn=False,
    )
    return found | {name: scores[name].columns() for name in specs}


def _outcome(system: str, attempt: Attempt, scores: Columns, words: Sequence[int], measure: str) -> Outcome:
    if attempt.failure:
        scores = {metric: {key: row * 0 for key, row in found.items()} for metric, found in scores.items()}
    if system != ORACLE:
        return Outcome(attempt.texts[0], sum(words) / len(words), scores, attempt.failure, attempt.notes)
    best = {metric: int(measured(found, measure).argmax()) for metric, found in scores.items()}
    scores = {
        metric: {key: row[[best[metric]]] for key, row in found.items()} for metric, found in scores.items()
    }
    shown = next(iter(best.values()), 0)
    return Outcome(attempt.texts[shown], words[shown], scores, attempt.failure)


def results(cases: Sequence[Item], protocol: Protocol) -> list[EventResult]:
    """Every attempt's scores, from one batch."""
    stripped = _stripped((text for case in cases for text in case.references.values()), protocol)
    for case in cases:
        if blank := [
            name for name, text in case.references.items() if not any(map(str.isalnum, stripped[text]))
        ]:
            raise InputError(f"the reference {blank[0]} has no words. Fill it in, or remove it.")
    rows = [(case, text) for case in cases for attempt in case.attempts.values() for text in attempt.texts]
    scores, words = scored(rows, protocol, protocol.metrics), lengths(text for _, text in rows)
    found, first = [], 0
    for case in cases:
        outcomes = {}
        for system, attempt in case.attempts.items():
            own = slice(first, first := first + len(attempt.texts))
            columns = {
                metric: {key: row[own] for key, row in each.items()} for metric, each in scores.items()
            }
            outcomes[system] = _outcome(system, attempt, columns, words[own], protocol.measure)
        if protocol.jackknife and len(texts := _references(case, protocol)) > 1:
            columns = scored(
                [(case, text) for text in texts], protocol, protocol.metrics, leave_one_out(texts)
            )
            outcomes[HUMANS] = Outcome("", float(np.mean(lengths(texts))), columns)
        found.append(EventResult(case.id, case.title, case.after, case.budget, case.references, outcomes))
    return found
