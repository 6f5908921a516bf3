"""All the work on one event: make each summary and score it. It runs in a thread or on a Dask worker."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np

from tidings import progress
from tidings.collection.events import Event
from tidings.documents import Documents
from tidings.errors import TidingsError
from tidings.evaluation.comparison.comparison import ORACLE, EventResult
from tidings.evaluation.comparison.entrants import Entrant, as_text
from tidings.evaluation.comparison.oracle import oracle
from tidings.evaluation.comparison.outcomes import Attempt, Item, given, lengths, results
from tidings.evaluation.comparison.protocol import Protocol
from tidings.spec import Spec, spell
from tidings.summarizers.methods import METHODS, TOPIC_FOCUSED
from tidings.summarizers.pipeline import select
from tidings.summarizers.task import Task
from tidings.text.units import Units

_UNLIMITED = 2**31 - 1
_USUAL_WORDS = 250  # for an event with key facts alone
_ONE_FUNCTION_AT_A_TIME = Lock()  # a user's function may not be safe in threads


@dataclass(frozen=True)
class Job:
    event: Event
    earlier: Documents | None
    entrants: Sequence[Entrant]
    protocol: Protocol


class DocumentList(list[dict[str, Any]]):
    """What a user's function is given: each document as a dict, and all of them as a Polars `table`."""

    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self.table = documents.table


def evaluate(job: Job) -> EventResult:
    """Every entrant's summary of the event, and its scores."""
    silenced = progress.listener.set(None)
    try:
        return _Summarizer(job).result()
    except TidingsError as error:
        raise type(error)(f"Event {job.event.id}: {error}") from error
    finally:
        progress.listener.reset(silenced)


class _Summarizer:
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
        if not self.references or (words == "collection" and self.event.words):
            return self.event.words or _USUAL_WORDS
        mean = np.mean(lengths(self.references))
        if words == "paper":
            mean = (mean + np.mean(lengths(self._draws({}).texts))) / 2
        return max(1, round(float(mean)))

    def result(self) -> EventResult:
        event, entrants = self.event, self.job.entrants
        sources = event.documents.table["text"].to_list() if "sources" in self.protocol.reads else ()
        case = Item(
            event.id, event.references, self.budget, sources, event.key_facts, event.title, event.after
        )
        case.attempts.update((each.name, self._attempt(each)) for each in entrants if each.spec != ORACLE)
        if any(each.spec == ORACLE for each in entrants):
            methods = [each.name for each in entrants if each.spec and each.spec != ORACLE]
            extracts = [text for name in methods for text in case.attempts[name].texts]
            case.attempts[ORACLE] = oracle(
                case, self.task.units.table["text"].to_list(), extracts, self.protocol
            )
        return results([case], self.protocol)[0]

    def _attempt(self, entrant: Entrant) -> Attempt:
        if entrant.spec:
            attempt = self._run(entrant.spec)
            return attempt if any(map(str.strip, attempt.texts)) else replace(attempt, failure="empty")
        if entrant.function:
            try:
                return given(self._call(entrant.function), self.budget, self.protocol)
            except Exception as error:
                return Attempt(failure=f"{type(error).__name__}: {error}")
        if entrant.name in self.event.systems:
            return given(self.event.systems[entrant.name], self.budget, self.protocol)
        return Attempt(failure="missing")

    def _run(self, spec: str) -> Attempt:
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

    def _draws(self, settings: Mapping[str, Any]) -> Attempt:
        """By the paper's rule a draw has as many lines as the reference, however long they are."""
        first, by_lines = self.protocol.seed, self.protocol.words == "paper" and bool(self.references)
        seeds = [settings["seed"]] if "seed" in settings else range(first, first + self.protocol.draws)
        lines = self.lines if by_lines else 0
        specs = [spell("random", {"lines": lines, **settings, "seed": seed}) for seed in seeds]
        return self._select(self.task if by_lines else replace(self.task, words=self.budget), specs)

    def _select(self, task: Task, specs: Sequence[str]) -> Attempt:
        selections = [select(task, spec) for spec in specs]
        made = ["\n".join(pick.text(task.units) for pick in each.picks) for each in selections]
        return Attempt(made, notes=selections[0].notes)

    def _call(self, function: Callable[..., Any]) -> str:
        earlier = None if self.job.earlier is None else DocumentList(self.job.earlier)
        offered = {"query": self.event.title, "category": self.event.category, "after": earlier}
        wanted = inspect.signature(function).parameters
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in wanted.values()):
            offered = {name: value for name, value in offered.items() if name in wanted}
        with _ONE_FUNCTION_AT_A_TIME:
            return as_text(function(DocumentList(self.event.documents), self.budget, **offered))
