"""Each system's summary of each item, and its scores under a protocol."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from tidings.collection.key_facts import KeyFact
from tidings.errors import InputError, unknown
from tidings.evaluation.comparison.protocol import FACT_METRICS, KEY_FACTS, Protocol
from tidings.metrics import markup
from tidings.metrics.jackknife import leave_one_out
from tidings.metrics.scorer import score
from tidings.metrics.table import resolve
from tidings.text.cleaning import LINK, MENTION, tidy, word_cost

HUMANS = "references"  # with jackknifing, the row of each reference against the others
ORACLE = "oracle"
ScoreColumns: TypeAlias = dict[str, dict[str, list[float]]]  # by metric, then measure: a score for each text
_STRIPPED = {"links": [LINK], "mentions": [LINK, MENTION], "none": []}


@dataclass(frozen=True, eq=False)
class Outcome:
    """One system on one item. `random` has a text for each draw. `scored` fills in the last three fields."""

    texts: Sequence[str] = ("",)
    failure: str | None = None  # then every score is 0
    notes: tuple[str, ...] = ()
    words: float = 0
    scores: ScoreColumns = field(default_factory=dict, repr=False)  # of the whole batch that it was scored in
    start: int = 0  # the place of its first text in that batch

    def draws(self, metric: str, measure: str) -> list[float]:
        """The score of each text; NaN if the item lacks the references or key facts that the metric needs."""
        if metric not in self.scores:
            return [float("nan")]
        own = measured(self.scores[metric], measure)[self.start : self.start + len(self.texts)]
        return [0.0] * len(own) if self.failure else own

    def to_dict(self) -> dict[str, Any]:
        scores = self.scores.items()
        means = {metric: {key: fmean(self.draws(metric, key)) for key in keys} for metric, keys in scores}
        remarks = {"failure": self.failure, "notes": list(self.notes)}
        return {"text": self.texts[0], "words": self.words, "scores": means, **remarks}


@dataclass(frozen=True, eq=False)
class Item:
    """An event of a collection or a row of prediction files, with what its summaries are judged by."""

    id: str
    references: Mapping[str, str]
    budget: int | None
    sources: Sequence[str] = ()
    key_facts: Sequence[KeyFact] = ()
    title: str | None = None
    after: str | None = None
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # by system

    def has(self, metric: str) -> bool:
        return metric in next(iter(self.outcomes.values())).scores

    def to_dict(self) -> dict[str, Any]:
        heading = {"id": self.id, "title": self.title, "after": self.after, "budget": self.budget}
        return heading | {"systems": {name: outcome.to_dict() for name, outcome in self.outcomes.items()}}


def measured(columns: Mapping[str, list[float]], measure: str) -> list[float]:
    """The measure's column, or the only column of a metric that is one number."""
    if measure not in columns and list(columns) != ["value"]:
        raise unknown("measure", measure, columns)
    return columns[measure if measure in columns else "value"]


def _frame(texts: Iterable[str]) -> pl.DataFrame:
    """Polars refuses a lone surrogate, which JSON can hold."""
    return pl.DataFrame({"text": [text.encode(errors="replace").decode() for text in texts]}, {"text": str})


def lengths(texts: Iterable[str]) -> list[int]:
    """Each text's words, counted as a budget counts them."""
    words = pl.when(pl.col("text") != "").then(word_cost(pl.col("text"))).otherwise(0)
    return _frame(texts).select(text=tidy(pl.col("text"))).select(words).to_series().to_list()


def _stripped(texts: Iterable[str], protocol: Protocol) -> dict[str, str]:
    """Each text without the links and mentions that the protocol removes."""
    distinct = list(dict.fromkeys(texts))
    column = _frame(distinct)["text"]
    for pattern in _STRIPPED[protocol.strip]:
        column = column.str.replace_all(pattern, " ")
    return dict(zip(distinct, column.to_list(), strict=True))


def _first_words(text: str, budget: int | None) -> str:
    words = list(re.finditer(r"\S+", text))
    return text[: words[budget - 1].end()] if budget and len(words) > budget else text


def outside_summary(text: str, budget: int | None, protocol: Protocol) -> Outcome:
    """A summary that no method of ours made, read as `score` reads it, and cut if the protocol says so."""
    shown = markup.without_terminal_codes(text)
    answer = markup.without_reasoning(shown)
    plain = markup.with_line_breaks(answer)
    cut = _first_words(plain, budget) if protocol.truncate or protocol.truncate_references else plain
    changes = {
        "A terminal's colour codes were left out.": shown != text,
        "A reasoning block, such as <think>...</think>, was left out.": answer != shown,
        "Separators such as <n> were read as line breaks.": plain != answer,
        "It was cut to the budget.": cut != plain,
    }
    return Outcome([cut], None if cut.strip() else "empty", tuple(filter(changes.get, changes)))


def _references(item: Item, protocol: Protocol) -> list[str]:
    if not (protocol.truncate_references and item.budget):
        return list(item.references.values())
    return [_first_words(markup.with_line_breaks(text), item.budget) for text in item.references.values()]


def score_rows(
    rows: Sequence[tuple[Item, str]], protocol: Protocol, against: Sequence[Sequence[str]] = ()
) -> ScoreColumns:
    """Each text's scores, by the metrics that its item has the means for. `against` gives other references.

    The first item speaks for all: prediction files' rows are alike, and events are scored one at a time.
    """
    first, found, specs = rows[0][0], ScoreColumns(), {}
    for name, spec in protocol.metrics.items():
        if name in FACT_METRICS:
            if facts := [fact for fact in first.key_facts if fact.vital or name == KEY_FACTS]:
                found[name] = {"value": [fmean(fact.stated_by(text) for fact in facts) for _, text in rows]}
        elif first.references or resolve(spec).reads in ("sources", "nothing"):
            specs[name] = spec
    if not specs:
        return found
    items, texts = zip(*rows, strict=True)
    own = {item: _references(item, protocol) for item in dict.fromkeys(items)}
    stripped = _stripped([*texts, *(text for group in own.values() for text in group)], protocol)
    jackknifed = "jackknife" if protocol.combine == "pooled" else "jackknife-best"
    scores = score(
        [stripped[text] for text in texts],
        [[stripped[text] for text in group] for group in against or [own[item] for item in items]],
        specs,
        sources=[item.sources for item in items],
        stem=protocol.stem,
        stopwords=protocol.stopwords,
        tokens=protocol.tokens,
        combine=jackknifed if protocol.jackknife and not against else protocol.combine,
        sentences=protocol.sentences,
        names=[item.id for item in items],
        warn=False,
    )
    for name in specs:
        found[name] = {measure: column.tolist() for measure, column in scores[name].columns().items()}
    return found


def _best_extracts(oracle: Outcome, measure: str) -> Outcome:
    """For each metric, the scores of the best of the oracle's texts. It keeps the best on the first."""
    scores, best_texts = ScoreColumns(), []
    for metric, columns in oracle.scores.items():
        best = int(np.argmax(oracle.draws(metric, measure)))
        scores[metric] = {key: [oracle.draws(metric, key)[best]] for key in columns}
        best_texts.append(oracle.texts[best])
    texts = best_texts[:1] or oracle.texts[:1]
    return Outcome(texts, oracle.failure, words=fmean(lengths(texts)), scores=scores)


def scored(items: Sequence[Item], protocol: Protocol) -> list[Item]:
    """The items with every outcome's words and scores, which come from one batch."""
    stripped = _stripped((text for item in items for text in item.references.values()), protocol)
    for item in items:
        for name, text in item.references.items():
            if not any(map(str.isalnum, stripped[text])):
                raise InputError(f"Reference {name} has no words at {item.id}. Fill it in, or remove it.")
    rows = [(item, text) for item in items for outcome in item.outcomes.values() for text in outcome.texts]
    scores, words = score_rows(rows, protocol), lengths(text for _, text in rows)
    results, start = [], 0
    for item in items:
        outcomes = {}
        for system, each in item.outcomes.items():
            end = start + len(each.texts)
            outcomes[system] = replace(each, words=fmean(words[start:end]), scores=scores, start=start)
            start = end
        if ORACLE in outcomes:
            outcomes[ORACLE] = _best_extracts(outcomes[ORACLE], protocol.measure)
        if protocol.jackknife and len(people := _references(item, protocol)) > 1:
            theirs = score_rows([(item, text) for text in people], protocol, leave_one_out(people))
            outcomes[HUMANS] = Outcome([""] * len(people), words=fmean(lengths(people)), scores=theirs)
        results.append(replace(item, sources=(), outcomes=outcomes))
    return results
