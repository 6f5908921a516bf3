"""`compare`: settle who runs on what, spread the events over cores or a cluster, and gather the result."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from tidings.cluster import connect
from tidings.collection.events import Collection, Event
from tidings.collection.public.opening import open_collection
from tidings.errors import InputError, UsageError, unknown
from tidings.evaluation.comparison.entrants import Entrant, method_entrants, read_systems
from tidings.evaluation.comparison.event import Job, evaluate
from tidings.evaluation.comparison.notices import notices, powerless, some
from tidings.evaluation.comparison.protocol import Protocol
from tidings.evaluation.comparison.result import HUMANS, Comparison, EventResult, Part
from tidings.progress import stage, track
from tidings.spec import signature

_MOST_THREADS = 8


def compare(
    collection: str | os.PathLike[str] | Collection,
    methods: Any = None,
    systems: Any = (),
    *,
    protocol: str | None = None,
    baseline: str | None = None,
    all_pairs: bool = False,
    events: str | Iterable[str] = (),
    language: str | None = None,
    entrants: bool = True,
    workers: int | None = None,
    scheduler: Any = None,
    **settings: Any,
) -> Comparison:
    """Run methods on a collection, score them beside other systems, and test the differences.

    `methods`: specs and functions, in a list or by name; every method, unless `systems` is given. A function
        takes an event's documents and the budget, and `query`, `category` and `after` if it names them.
    `systems`: folders with a file for each event, tables of id and summary, or `{name: {event id: summary}}`.
    `protocol`: "tac", "multiling", "posts" or "tweet-paper". `settings`, the fields of `Protocol` (`metrics`,
        `words`, `stem`, `jackknife`, ...), change it.
    `baseline`: what the others are tested against; `random`, or else the first. `all_pairs` tests every pair.
    `events`: ids or patterns such as "*-B". `entrants`: also score the summaries that the collection holds.
    `workers`: threads. `scheduler`: a Dask scheduler's address, or a `Client`, to use in their place.
    """
    rules = Protocol.of(protocol, settings)
    if workers is not None and (not isinstance(workers, int) or workers < 1):
        raise UsageError(f"workers must be a whole number from 1, not {workers!r}.")
    runners = method_entrants(("none" if systems else "all") if methods is None else methods)
    opened = open_collection(collection, language)
    judged, notes = _judged(opened, [events] if isinstance(events, str) else list(events))
    given, unused = read_systems(systems or (), opened.events)
    held = dict.fromkeys(name for event in judged for name in event.systems if entrants)
    everyone = [*runners, *(Entrant(name) for name, _ in given), *map(Entrant, held)]
    _check_names([entrant.name for entrant in everyone] + [HUMANS] * rules.jackknife)
    baseline = None if all_pairs else _baseline(everyone, baseline)
    jobs = []
    for event in judged:
        summaries = {name: text for name, text in event.systems.items() if entrants}
        summaries |= {name: texts[event.id] for name, texts in given if event.id in texts}
        earlier = opened[event.after].documents if event.after else None
        jobs.append(
            Job(replace(event, systems=summaries, labels=None, stages=None), earlier, everyone, rules)
        )
    results = list(track(_evaluated(jobs, workers, scheduler), "Comparing on each event", len(jobs)))
    stage("Testing differences")
    groups = {
        "initial": [result for result in results if not result.after],
        "update": [result for result in results if result.after],
    }
    parts = [Part.of(name, group, rules, baseline) for name, group in groups.items() if group]
    return Comparison(
        signature(
            "compare", collection=opened.name, events=len(results), **rules.spelled(), baseline=baseline
        ),
        opened.name,
        rules,
        {entrant.name: entrant.signature for entrant in everyone},
        baseline,
        parts,
        (*opened.notes, *notes, *unused, *notices(results, everyone, rules), *powerless(parts, rules)),
    )


def _judged(collection: Collection, patterns: Sequence[str]) -> tuple[list[Event], list[str]]:
    """The events asked for that have a reference, and a note on those that have none."""
    ids = [event.id for event in collection]
    wanted = set() if patterns else set(ids)
    for pattern in patterns:
        matches = (
            [pattern] if pattern in ids else [id for id in ids if fnmatchcase(id.lower(), pattern.lower())]
        )
        if not matches:
            raise unknown("event", pattern, ids)
        wanted.update(matches)
    chosen = [event for event in collection if event.id in wanted]
    judged = [event for event in chosen if event.references]
    if not judged:
        raise InputError(
            f"No event of {collection.path or collection.name} has a reference to score against."
        )
    bare = [event.id for event in chosen if not event.references]
    return judged, [f"Left out for having no reference: {some(bare)}."] if bare else []


def _check_names(names: Sequence[str]) -> None:
    if not set(names) - {HUMANS}:
        raise UsageError("There is nothing to compare. Give a method or a system.")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise UsageError(
            f"Two systems are named {twice[0]!r}. Name them apart: NAME=FOLDER, or a dict in Python."
        )


def _baseline(entrants: Sequence[Entrant], asked: str | None) -> str:
    names = [entrant.name for entrant in entrants]
    if asked is None:
        return next((each.name for each in entrants if each.signature.startswith("random(")), names[0])
    if asked not in names:
        raise unknown("baseline", asked, names)
    return asked


def _evaluated(jobs: Sequence[Job], workers: int | None, scheduler: Any) -> Iterator[EventResult]:
    """Threads need no import of the caller's script, and the kernels release the interpreter's lock."""
    if scheduler is not None:
        with connect(scheduler) as client:
            futures = [client.submit(evaluate, job, pure=False) for job in jobs]
            yield from (future.result() for future in futures)
    elif (threads := min(len(jobs), workers or min(os.cpu_count() or 1, _MOST_THREADS))) == 1:
        yield from map(evaluate, jobs)
    else:
        pool = ThreadPoolExecutor(threads)
        try:
            yield from pool.map(evaluate, jobs)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
