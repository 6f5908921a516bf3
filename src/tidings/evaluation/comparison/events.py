"""Comparing on a collection: each event is one job, which runs in a thread or on a Dask worker."""

import inspect
import operator
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from statistics import fmean
from threading import Lock
from typing import Any

from tidings import progress
from tidings.cluster import connect
from tidings.collection.events import Collection, Event
from tidings.documents import Documents
from tidings.errors import InputError, TidingsError, UsageError, unknown
from tidings.evaluation.arguments import some
from tidings.evaluation.comparison.entrants import Entrant, as_text, named_systems, read_system
from tidings.evaluation.comparison.outcomes import (
    ORACLE,
    Item,
    Outcome,
    add_scores,
    lengths,
    oracle,
    outside_summary,
)
from tidings.evaluation.comparison.protocol import KEY_FACTS, VITAL_FACTS, Protocol
from tidings.evaluation.pairs.columns import FileOptions
from tidings.metrics.table import needs
from tidings.spec import Spec, spell
from tidings.summarizers.methods import METHODS, TOPIC_FOCUSED
from tidings.summarizers.pipeline import select
from tidings.summarizers.task import Task
from tidings.text.units import Units

_MOST_THREADS = 8
_UNLIMITED = 2**31 - 1
_USUAL_WORDS = 250  # for an event with key facts alone
_ONE_FUNCTION_AT_A_TIME = Lock()  # a user's function may not be safe in threads


def judged_events(
    collection: Collection, patterns: Sequence[str], systems: Any, options: FileOptions, held: bool
) -> tuple[list[Event], list[str], list[str]]:
    """The events to compare on, each with the given systems' summaries; those systems' names; and notes.

    `patterns` pick events by id. `held` keeps the summaries that the collection holds.
    """
    ids, notes = [event.id for event in collection], list(collection.notes)
    wanted = set() if patterns else set(ids)
    for pattern in patterns:
        if not (matches := [id for id in ids if id == pattern or fnmatchcase(id.lower(), pattern.lower())]):
            raise unknown("event", pattern, ids)
        wanted.update([pattern] if pattern in ids else matches)
    judged = [event for event in collection if event.id in wanted and (event.references or event.key_facts)]
    if not judged:
        raise InputError(f"No event of {collection.name} has a reference to score against.")
    if bare := sorted(wanted - {event.id for event in judged}):
        notes.append(f"Left out for having no reference: {some(bare)}.")
    texts = {event.id: dict(event.systems) if held else {} for event in collection}
    given, own = named_systems(systems), dict.fromkeys(name for event in judged for name in texts[event.id])
    for name, source in given:
        summaries, unused = read_system(source, ids, options)
        for id, text in summaries.items():
            texts[id][name] = text
        if unused:
            notes.append(f"{source}: {len(unused):,} are named for no event, such as {unused[0]}.")
    events = [replace(event, systems=texts[event.id], labels=None, stages=None) for event in judged]
    return events, [*(name for name, _ in given), *own], notes


def with_key_facts(protocol: Protocol, events: Sequence[Event]) -> Protocol:
    """The protocol with the shares of key facts among its metrics, if the events have such facts."""
    facts = [fact for event in events for fact in event.key_facts]
    metrics = dict(protocol.metrics)
    for name, possible in ((KEY_FACTS, bool(facts)), (VITAL_FACTS, any(fact.vital for fact in facts))):
        if possible:
            metrics[name] = name
        elif name in metrics:
            raise InputError(f"No event has what {name} needs. Add key_facts.csv to the events' folders.")
    return replace(protocol, metrics=metrics)


class DocumentList(list[dict[str, Any]]):
    """What a user's function is given: each document as a dict, and all of them as a Polars `table`."""

    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self.table = documents.table


def _selected(task: Task, specs: Sequence[str]) -> Outcome:
    selections = [select(task, spec) for spec in specs]
    texts = ["\n".join(pick.text(task.units) for pick in each.picks) for each in selections]
    return Outcome(texts, None if any(map(str.strip, texts)) else "empty", selections[0].notes)


@dataclass(frozen=True)
class EventJob:
    """Call it to make and score every entrant's summary. Given summaries are in `event.systems`."""

    event: Event
    earlier: Documents | None
    entrants: Mapping[str, Entrant]
    protocol: Protocol

    def __call__(self) -> Item:
        silenced = progress.listener.set(None)  # the bar counts events, not the methods' own steps
        try:
            return self._item()
        except TidingsError as error:
            raise type(error)(f"Event {self.event.id}: {error}") from error
        finally:
            progress.listener.reset(silenced)

    def _item(self) -> Item:
        event, protocol = self.event, self.protocol
        specs = {name: entrant for name, entrant in self.entrants.items() if isinstance(entrant, str)}
        # Splitting the documents into units is slow, and given summaries have no use for it.
        task = self._task() if specs or protocol.words == "paper" else None
        budget = self._budget(task)
        sources = event.documents.table["text"].to_list() if "sources" in needs(protocol.specs) else ()
        item = Item(
            event.id, dict(event.references), budget, sources, event.key_facts, event.title, event.after
        )
        for name, entrant in self.entrants.items():
            if not (task and isinstance(entrant, str)):
                item.outcomes[name] = self._outside(name, budget)
            elif entrant != ORACLE:
                item.outcomes[name] = self._method(entrant, replace(task, words=budget))
        add_scores([item], protocol)
        if task and ORACLE in specs:
            extracts = [text for name in specs if name != ORACLE for text in item.outcomes[name].texts]
            item.outcomes[ORACLE] = oracle(item, task.units.table["text"].to_list(), extracts, protocol)
        return replace(item, sources=())  # so that a worker does not send them back

    def _task(self) -> Task:
        earlier = None if self.earlier is None else Units.of(self.earlier)
        return Task(Units.of(self.event.documents), _UNLIMITED, earlier=earlier)

    def _budget(self, task: Task | None) -> int:
        event, words = self.event, self.protocol.words
        if isinstance(words, int):
            return words
        if not event.references or (words == "collection" and event.words):
            return event.words or _USUAL_WORDS
        mean = fmean(lengths(event.references.values()))
        if task and words == "paper":
            mean = (mean + fmean(lengths(self._draws("random", task).texts))) / 2
        return max(1, round(mean))

    def _method(self, spec: str, task: Task) -> Outcome:
        name, topics = Spec.parse(spec).name, self.protocol.topics
        if name == "random":
            return self._draws(spec, task)
        if topics == "all" or (topics == "focused" and name in TOPIC_FOCUSED):
            guided = topics == "all" or "aspects" in METHODS[name].parameters
            task = replace(task, query=self.event.title, category=self.event.category if guided else None)
        return _selected(task, [spec])

    def _draws(self, spec: str, task: Task) -> Outcome:
        """By the tweet paper's rule, a draw has as many lines as the references, however long they are."""
        protocol, given, lines = self.protocol, dict(Spec.parse(spec).given), 0
        if protocol.words == "paper" and (references := self.event.references.values()):
            counts = [sum(bool(line.strip()) for line in text.split("\n")) for text in references]
            task, lines = replace(task, words=_UNLIMITED), max(1, round(fmean(counts)))
        seeds = range(protocol.seed, protocol.seed + (1 if "seed" in given else protocol.draws))
        return _selected(task, [spell("random", {"lines": lines, "seed": seed, **given}) for seed in seeds])

    def _outside(self, name: str, budget: int) -> Outcome:
        """The summary of a user's function, or the given one."""
        function, text = self.entrants[name], self.event.systems.get(name)
        try:
            text = self._call(function, budget) if callable(function) else text
        except Exception as error:
            return Outcome(failure=f"{type(error).__name__}: {error}")
        return Outcome(failure="missing") if text is None else outside_summary(text, budget, self.protocol)

    def _call(self, function: Callable[..., Any], budget: int) -> str:
        earlier = None if self.earlier is None else DocumentList(self.earlier)
        offered = {"query": self.event.title, "category": self.event.category, "after": earlier}
        wanted = inspect.signature(function).parameters
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in wanted.values()):
            offered = {name: value for name, value in offered.items() if name in wanted}
        with _ONE_FUNCTION_AT_A_TIME:
            return as_text(function(DocumentList(self.event.documents), budget, **offered))


def score_events(
    collection: Collection,
    events: Sequence[Event],
    entrants: Mapping[str, Entrant],
    protocol: Protocol,
    workers: int | None,
    scheduler: Any,
) -> list[Item]:
    """The scored events, in order. A function that fails on all of them is an error."""
    earlier = {event.id: event.documents for event in collection}
    jobs = [EventJob(event, earlier.get(event.after or ""), entrants, protocol) for event in events]
    items = list(progress.track(_finished(jobs, workers, scheduler), "Comparing on each event", len(jobs)))
    for name, entrant in entrants.items():
        failures = [item.outcomes[name].failure for item in items]
        if callable(entrant) and all(failures):
            raise UsageError(f"The function {name} failed on every event. On {items[0].id}: {failures[0]}")
    return items


def _finished(jobs: Sequence[EventJob], workers: int | None, scheduler: Any) -> Iterator[Item]:
    """Threads need no import of the caller's script, and the kernels release the interpreter's lock."""
    threads, protocol = min(len(jobs), workers or min(os.cpu_count() or 1, _MOST_THREADS)), jobs[0].protocol
    if scheduler is not None:
        with connect(scheduler) as client:
            futures = [client.submit(job, pure=False) for job in jobs]
            yield from (future.result() for future in futures)
    elif threads == 1 or any(map(callable, [protocol.tokens, *protocol.metrics.values()])):
        yield from map(operator.call, jobs)  # a user's metric or tokenizer may not be safe in threads
    else:
        pool = ThreadPoolExecutor(threads)
        try:
            yield from pool.map(operator.call, jobs)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
