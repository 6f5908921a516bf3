"""Each system's summary of each item, its scores under a protocol, and the oracle's best extract."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any, TypeAlias

import numpy as np
import polars as pl

from tidings.collection.key_facts import KeyFact
from tidings.errors import InputError, unknown
from tidings.evaluation.comparison.protocol import FACT_METRICS, KEY_FACTS, Protocol
from tidings.metrics import markup
from tidings.metrics.scorer import score
from tidings.metrics.table import resolve
from tidings.readers.frames import strings
from tidings.text.cleaning import LINK, MENTION, tidy, word_cost

HUMANS = "references"  # with jackknifing, the row of each reference against the others
ORACLE = "oracle"
ScoreColumns: TypeAlias = dict[str, dict[str, list[float]]]  # by metric, then measure: a score for each text
_STRIPPED = {"links": [LINK], "mentions": [LINK, MENTION], "none": []}
_ORACLE_SHORTLIST = 150


@dataclass(eq=False)
class Outcome:
    """One system on one item. `random` has a text for each draw. `add_scores` fills in the last three."""

    texts: Sequence[str] = ("",)
    failure: str | None = None  # then every score is 0
    notes: tuple[str, ...] = ()
    words: float = 0
    scores: ScoreColumns = field(default_factory=dict)  # of the whole batch that it was scored in
    start: int = 0  # the place of its first text in that batch

    def draws(self, metric: str, measure: str) -> list[float]:
        """The score of each text; NaN if the item lacks the references or key facts that the metric needs."""
        if not (columns := self.scores.get(metric)):
            return [np.nan]
        if measure not in columns and list(columns) != ["value"]:
            raise unknown("measure", measure, columns)
        own = columns[measure if measure in columns else "value"][self.start : self.start + len(self.texts)]
        return [0.0] * len(own) if self.failure else own

    def to_dict(self) -> dict[str, Any]:
        scores = self.scores.items()
        means = {metric: {key: fmean(self.draws(metric, key)) for key in keys} for metric, keys in scores}
        remarks = {"failure": self.failure, "notes": list(self.notes)}
        return {"text": self.texts[0], "words": self.words, "scores": means, **remarks}


@dataclass(eq=False)
class Item:
    """An event of a collection or a row of prediction files, with what its summaries are judged by."""

    id: str
    references: dict[str, str]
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


def lengths(texts: Iterable[str]) -> list[int]:
    """Each text's words, counted as a budget counts them."""
    tidied = strings(list(texts)).to_frame("text").select(text=tidy(pl.col("text")))
    words = pl.when(pl.col("text") != "").then(word_cost(pl.col("text"))).otherwise(0)
    return tidied.select(words).to_series().to_list()


def _stripped(texts: Iterable[str], protocol: Protocol) -> dict[str, str]:
    """Each text without the links and mentions that the protocol removes."""
    column = strings(distinct := list(dict.fromkeys(texts)))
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


def _score_texts(items: Sequence[Item], texts: Sequence[str], protocol: Protocol) -> ScoreColumns:
    """Each text's scores on the item beside it, in one batch.

    The first item says which metrics apply: prediction files' rows are alike, and events come one at a time.
    """
    first, found = items[0], ScoreColumns()
    specs = {
        name: spec
        for name, spec in protocol.specs.items()
        if first.references or resolve(spec).reads in ("sources", "nothing")
    }
    stripped = _stripped([*texts, *(text for item in items for text in item.references.values())], protocol)
    jackknifed = "jackknife" if protocol.combine == "pooled" else "jackknife-best"
    scores: Any = specs and score(
        [stripped[text] for text in texts],
        [[stripped[text] for text in item.references.values()] for item in items],
        specs,
        sources=[item.sources for item in items],
        stem=protocol.stem,
        stopwords=protocol.stopwords,
        tokens=protocol.tokens,
        combine=jackknifed if protocol.jackknife else protocol.combine,
        sentences=protocol.sentences,
        names=[item.id for item in items],
        warn=False,
    )
    for name in protocol.metrics:
        facts = [fact for fact in first.key_facts if fact.vital or name == KEY_FACTS]
        if name in specs:
            found[name] = {measure: column.tolist() for measure, column in scores[name].columns().items()}
        elif name in FACT_METRICS and facts:
            found[name] = {"value": [fmean(fact.stated_by(text) for fact in facts) for text in texts]}
    return found


def add_scores(items: Sequence[Item], protocol: Protocol) -> None:
    """Fill in the words and scores of every outcome. With jackknifing, add the references' own."""
    stripped = _stripped((text for item in items for text in item.references.values()), protocol)
    for item in items:
        for name, text in item.references.items():
            if not any(map(str.isalnum, stripped[text])):
                raise InputError(f"Reference {name} has no words at {item.id}. Fill it in, or remove it.")
            if protocol.truncate_references and item.budget:
                item.references[name] = _first_words(markup.with_line_breaks(text), item.budget)
    outcomes = [(item, outcome) for item in items for outcome in item.outcomes.values()]
    owners = [item for item, outcome in outcomes for _ in outcome.texts]
    texts = [text for _, outcome in outcomes for text in outcome.texts]
    scores, words, start = _score_texts(owners, texts, protocol) if texts else {}, lengths(texts), 0
    for _, outcome in outcomes:
        end = start + len(outcome.texts)
        outcome.words, outcome.scores, outcome.start = fmean(words[start:end]), scores, start
        start = end
    for item in items:
        if protocol.jackknife and len(people := list(item.references.values())) > 1:
            others = (
                {name: text for name, text in item.references.items() if name != own}
                for own in item.references
            )
            rest = [replace(item, references=references) for references in others]
            theirs = _score_texts(rest, people, replace(protocol, jackknife=False))
            item.outcomes[HUMANS] = Outcome([""] * len(people), words=fmean(lengths(people)), scores=theirs)


def _tried(item: Item, texts: Sequence[str], protocol: Protocol) -> Outcome:
    return Outcome(texts, scores=_score_texts([item] * len(texts), texts, protocol))


def _greedy(item: Item, units: Sequence[str], metric: str, protocol: Protocol) -> Iterator[str]:
    """Add the unit that gains most on the metric: by plain gain, then by gain per word."""
    protocol = replace(protocol, metrics={metric: protocol.metrics.get(metric, metric)}, sentences="lines")
    if not (
        units and (singly := _tried(item, units, protocol)).scores
    ):  # the item lacks what the metric needs
        return
    alone = singly.draws(metric, protocol.measure)
    costs, budget = np.maximum(lengths(units), 1), item.budget or np.inf
    for weights in (np.ones(len(units)), 1 / costs):
        shortlist = np.argsort(-weights * alone * (costs <= budget), kind="stable")[
            :_ORACLE_SHORTLIST
        ].tolist()
        chosen: list[int] = []
        text, reached = "", 0.0
        while left := [at for at in shortlist if at not in chosen and costs[[*chosen, at]].sum() <= budget]:
            texts = ["\n".join(units[unit] for unit in sorted([*chosen, at])) for at in left]
            values = np.array(_tried(item, texts, protocol).draws(metric, protocol.measure))
            best = int(((values - reached) * weights[left]).argmax())
            if values[best] <= reached:
                break
            chosen.append(left[best])
            text, reached = texts[best], values[best]
        yield text


def oracle(item: Item, units: Sequence[str], extracts: Sequence[str], protocol: Protocol) -> Outcome:
    """Each metric's best of the greedy extracts and the methods' `extracts`, and the first metric's text."""
    quick = [name for name, spec in protocol.metrics.items() if name in FACT_METRICS or resolve(spec).variant]
    found = [text for metric in quick or ["rouge-2"] for text in _greedy(item, units, metric, protocol)]
    texts = list(filter(None, dict.fromkeys([*found, *extracts]))) or [""]
    tried = _tried(item, texts, protocol)
    scores, best_texts = ScoreColumns(), []
    for metric, columns in tried.scores.items():
        best = int(np.argmax(tried.draws(metric, protocol.measure)))
        scores[metric] = {measure: [column[best]] for measure, column in columns.items()}
        best_texts.append(texts[best])
    text = (best_texts or texts)[0]
    return Outcome([text], None if text else "empty", words=fmean(lengths([text])), scores=scores)
