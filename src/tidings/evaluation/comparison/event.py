"""All the work on one event: make each summary and score it. It runs in a thread or on a Dask worker."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np
import polars as pl

from tidings import progress
from tidings.collection.events import Event
from tidings.documents import Documents
from tidings.errors import InputError, TidingsError
from tidings.evaluation.comparison.entrants import Entrant, as_text
from tidings.evaluation.comparison.protocol import Protocol
from tidings.evaluation.comparison.result import HUMANS, EventResult, Outcome
from tidings.metrics.scoring import score
from tidings.spec import Spec, spell
from tidings.summarizers.methods import METHODS, TOPIC_FOCUSED
from tidings.summarizers.pipeline import select
from tidings.summarizers.task import Task
from tidings.text.cleaning import LINK, MENTION, tidy, word_cost
from tidings.text.units import Units

_UNLIMITED = 2**31 - 1
_STRIPPED = {"links": [LINK], "mentions": [LINK, MENTION], "none": []}
_ONE_FUNCTION_AT_A_TIME = Lock()  # a user's function may not be safe in threads


@dataclass(frozen=True)
class Job:
    event: Event
    earlier: Documents | None
    entrants: Sequence[Entrant]
    protocol: Protocol


@dataclass(frozen=True)
class _Made:
    """One summary, or one for each random draw."""

    texts: Sequence[str] = ("",)
    failure: str | None = None
    notes: tuple[str, ...] = ()


def evaluate(job: Job) -> EventResult:
    """Every entrant's summary of the event, and its scores."""
    silenced = progress.listener.set(None)
    try:
        return _Work(job).result()
    except TidingsError as error:
        raise type(error)(f"Event {job.event.id}: {error}") from error
    finally:
        progress.listener.reset(silenced)


def lengths(texts: Sequence[str]) -> list[int]:
    """Each text's words, counted as a budget counts them."""
    tidied = tidy(pl.col("text"))
    counts = (
        _column(texts).to_frame("text").select(pl.when(tidied != "").then(word_cost(tidied)).otherwise(0))
    )
    return counts.to_series().to_list()


def _column(texts: Sequence[str]) -> pl.Series:
    return pl.Series([text.encode(errors="replace").decode() for text in texts], dtype=pl.String)


class _Work:
    def __init__(self, job: Job) -> None:
        self.job, self.event, self.protocol = job, job.event, job.protocol
        self.references = list(job.event.references.values())

    @cached_property
    def task(self) -> Task:
        earlier = None if self.job.earlier is None else Units.of(self.job.earlier)
        return Task(Units.of(self.event.documents), _UNLIMITED, earlier=earlier)

    @cached_property
    def lines(self) -> int:
        """The references' mean number of lines."""
        counts = [sum(bool(line.strip()) for line in text.split("\n")) for text in self.references]
        return max(1, round(sum(counts) / len(counts)))

    @cached_property
    def budget(self) -> int:
        words = self.protocol.words
        if not isinstance(words, str):
            return int(words)
        if words == "collection" and self.event.words:
            return self.event.words
        mean = np.mean(lengths(self.references))
        if words == "paper":
            mean = (mean + np.mean(lengths(self._draws({}).texts))) / 2
        return max(1, round(float(mean)))

    def result(self) -> EventResult:
        if blank := [name for name, text in self.event.references.items() if not self._has_words(text)]:
            raise InputError(f"the reference {blank[0]} has no words. Fill it in, or remove it.")
        made = {entrant.name: self._make(entrant) for entrant in self.job.entrants}
        texts = [text for each in made.values() for text in each.texts]
        combine = self.protocol.combine
        if self.protocol.jackknife:
            combine = "jackknife" if combine == "pooled" else "jackknife-best"
        scores, words = self._score(texts, [self.references] * len(texts), combine), lengths(texts)
        outcomes, first = {}, 0
        for name, each in made.items():
            rows = slice(first, first := first + len(each.texts))
            own = {metric: {key: row[rows] for key, row in found.items()} for metric, found in scores.items()}
            if each.failure:
                own = {metric: {key: row * 0 for key, row in found.items()} for metric, found in own.items()}
            outcomes[name] = Outcome(
                each.texts[0], float(np.mean(words[rows])), own, each.failure, each.notes
            )
        if self.protocol.jackknife and len(self.references) > 1:
            others = [self.references[:at] + self.references[at + 1 :] for at in range(len(self.references))]
            own = self._score(self.references, others, self.protocol.combine)
            outcomes[HUMANS] = Outcome("", float(np.mean(lengths(self.references))), own)
        event = self.event
        return EventResult(event.id, event.title, event.after, self.budget, event.references, outcomes)

    def _has_words(self, text: str) -> bool:
        return any(map(str.isalnum, self._stripped([text])[0]))

    def _make(self, entrant: Entrant) -> _Made:
        try:
            if entrant.spec:
                made = self._run(entrant.spec)
            elif entrant.function:
                made = self._cut(self._call(entrant.function))
            elif entrant.name in self.event.systems:
                made = self._cut(self.event.systems[entrant.name])
            else:
                return _Made(failure="missing")
        except Exception as error:
            if entrant.spec and isinstance(error, TidingsError):
                raise  # a mistake in the spec or the collection, which the user should mend
            return _Made(failure=f"{type(error).__name__}: {error}")
        return made if any(map(str.strip, made.texts)) else replace(made, failure="empty")

    def _run(self, spec: str) -> _Made:
        parsed = Spec.parse(spec)
        if parsed.name == "random":
            return self._draws(dict(parsed.given))
        task = replace(self.task, words=self.budget)
        if self.protocol.topics == "all":
            task = replace(task, query=self.event.title, category=self.event.category)
        elif self.protocol.topics == "focused" and parsed.name in TOPIC_FOCUSED:
            guided = "aspects" in METHODS[parsed.name].parameters
            task = replace(task, query=self.event.title, category=self.event.category if guided else None)
        return self._select(task, [spec])

    def _draws(self, given: Mapping[str, Any]) -> _Made:
        """By the paper's rule a draw has as many lines as the reference, however long they are."""
        paper, first = self.protocol.words == "paper", self.protocol.seed
        seeds = [given["seed"]] if "seed" in given else range(first, first + self.protocol.draws)
        specs = [spell("random", {"lines": self.lines * paper, **given, "seed": seed}) for seed in seeds]
        return self._select(self.task if paper else replace(self.task, words=self.budget), specs)

    def _select(self, task: Task, specs: Sequence[str]) -> _Made:
        selections, texts = [select(task, spec) for spec in specs], task.units.table["text"]
        made = ["\n".join(texts.gather([int(pick.unit) for pick in each.picks])) for each in selections]
        return _Made(made, notes=selections[0].notes)

    def _call(self, function: Callable[..., Any]) -> str:
        offered = {"query": self.event.title, "category": self.event.category, "after": self.job.earlier}
        wanted = inspect.signature(function).parameters
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in wanted.values()):
            offered = {name: value for name, value in offered.items() if name in wanted}
        with _ONE_FUNCTION_AT_A_TIME:
            return as_text(function(self.event.documents, self.budget, **offered))

    def _cut(self, text: str) -> _Made:
        words = list(re.finditer(r"\S+", text)) if self.protocol.truncate else []
        if len(words) > self.budget:
            return _Made([text[: words[self.budget - 1].end()]], notes=("It was cut to the budget.",))
        return _Made([text])

    def _stripped(self, texts: Sequence[str]) -> list[str]:
        column = _column(texts)
        for pattern in _STRIPPED[self.protocol.strip]:
            column = column.str.replace_all(pattern, " ")
        return column.to_list()

    def _score(
        self, texts: Sequence[str], references: Sequence[Sequence[str]], combine: str
    ) -> dict[str, dict[str, Any]]:
        protocol = self.protocol
        stripped = dict(zip(self.references, self._stripped(self.references), strict=True))
        scores = score(
            self._stripped(texts),
            [[stripped[reference] for reference in group] for group in references],
            protocol.metrics,
            stem=protocol.stem,
            stopwords=protocol.stopwords,
            tokens=protocol.tokens,
            combine=combine,
            sentences=protocol.sentences,
            warn=False,
        )
        return {metric: scores[metric].columns() for metric in protocol.metrics}
