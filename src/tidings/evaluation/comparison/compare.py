"""`compare`: settle who runs on what, spread the events over cores or a cluster, and gather the result."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from tidings.cluster import connect
from tidings.collection.events import Collection, Event
from tidings.collection.public.formats import open_collection
from tidings.errors import InputError, UsageError, unknown
from tidings.evaluation.comparison.comparison import HUMANS, ORACLE, Comparison, EventResult, Standings
from tidings.evaluation.comparison.entrants import Entrant, method_entrants, read_systems
from tidings.evaluation.comparison.notices import notices, powerless, some
from tidings.evaluation.comparison.outcomes import results
from tidings.evaluation.comparison.predictions import read_cases
from tidings.evaluation.comparison.protocol import KEY_FACTS, VITAL_FACTS, Protocol
from tidings.evaluation.comparison.summaries import Job, evaluate
from tidings.evaluation.pairs.columns import FileOptions
from tidings.progress import stage, track
from tidings.spec import signature

_MOST_THREADS = 8


def compare(
    collection: str | os.PathLike[str] | Collection | None = None,
    methods: Any = None,
    systems: Any = (),
    *,
    references: Any = None,
    sources: Any = None,
    protocol: str | None = None,
    baseline: str | None = None,
    all_pairs: bool = False,
    events: str | Iterable[str] = (),
    language: str | None = None,
    entrants: bool = True,
    reading: Mapping[str, Any] | None = None,
    candidate_columns: Sequence[str] = (),
    reference_columns: Sequence[str] = (),
    source_column: str | None = None,
    id_column: str | None = None,
    lists: str | None = None,
    skip_empty: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
    **settings: Any,
) -> Comparison:
    """Score systems on a collection, or against `references` alone, and test the differences.

    `methods`: specs, "oracle" and functions, in a list or by name; every method, unless `systems` is given.
        A function takes a list of documents and the budget; also `query`, `category` or `after`, by name.
    `systems`: files or folders of summaries; or by name, `{name: {id: summary}}` or `{name: [summary, ...]}`.
    `references`, `sources`: files, lists or dicts like the systems'. The options from `candidate_columns`
        to `skip_empty` are those of the `score` command. With several candidate columns, each is a system.
    `protocol`: "score", "tac", "multiling", "posts" or "tweet-paper". `settings`, the fields of `Protocol`
        (`metrics`, `words`, `stem`, `jackknife`, ...), change it.
    `baseline`: what the others are tested against; `random`, or else the first. `all_pairs` tests every pair.
    `events`: ids or patterns such as "*-B". `entrants`: also score the summaries that the collection holds.
    `reading`: options of `tidings.read` for the collection's documents, such as `{"kind": "post"}`.
    `workers`: threads. `scheduler`: a Dask scheduler's address, or a `Client`, to use in their place.
    """
    if (collection is None) == (references is None):
        raise UsageError("Give a collection, or else --references FILE with a --system FILE for each system.")
    if workers is not None and (not isinstance(workers, int) or workers < 1):
        raise UsageError(f"workers must be a whole number from 1, not {workers!r}.")
    rules = Protocol.of(protocol or (None if references is None else "score"), settings)
    runners = method_entrants(
        ("none" if systems or collection is None else "all") if methods is None else methods
    )
    columns, reference_columns = (
        [names] if isinstance(names, str) else names for names in (candidate_columns, reference_columns)
    )
    options = FileOptions(next(iter(columns), None), reference_columns, source_column, id_column, lists)
    if collection is None:
        if (
            events
            or language
            or reading
            or any(each.spec != ORACLE for each in runners)
            or not rules.specs.keys() >= {*rules.metrics}
        ):
            raise UsageError("Methods, events, key facts and reading options need a collection.")
        cases, names, notes = read_cases(
            references, systems, sources, rules, bool(runners), options, columns, skip_empty
        )
        name, everyone = _title(references), [*map(Entrant, names), *runners]
        baseline = _baseline(everyone, baseline, all_pairs, rules)
        stage("Scoring")
        return _comparison(name, "item", results(cases, rules), everyone, rules, baseline, notes)
    runners = [each.filling() if rules.fill else each for each in runners]
    opened = open_collection(collection, language, reading)
    judged, notes = _judged(opened, [events] if isinstance(events, str) else list(events))
    rules = _with_key_facts(rules, judged)
    given, unused = read_systems(systems, opened.events, options)
    held = dict.fromkeys(name for event in judged for name in event.systems if entrants)
    everyone = [*runners, *(Entrant(name) for name, _ in given), *map(Entrant, held)]
    baseline = _baseline(everyone, baseline, all_pairs, rules)
    if any(map(callable, [rules.tokens, *rules.specs.values()])):
        workers = 1  # a user's function may not be safe in threads
    jobs = []
    for event in judged:
        summaries = {name: text for name, text in event.systems.items() if entrants}
        summaries |= {name: texts[event.id] for name, texts in given if event.id in texts}
        earlier = opened[event.after].documents if event.after else None
        jobs.append(
            Job(replace(event, systems=summaries, labels=None, stages=None), earlier, everyone, rules)
        )
    scored = list(track(_evaluated(jobs, workers, scheduler), "Comparing on each event", len(jobs)))
    for entrant in everyone:
        failures = [event.outcomes[entrant.name].failure for event in scored]
        if entrant.function and all(failures):
            raise UsageError(
                f"The function {entrant.name} failed on every event. On {scored[0].id}: {failures[0]}"
            )
    return _comparison(
        opened.name, "event", scored, everyone, rules, baseline, [*opened.notes, *notes, *unused]
    )


def _comparison(
    name: str,
    unit: str,
    events: Sequence[EventResult],
    entrants: Sequence[Entrant],
    rules: Protocol,
    baseline: str | None,
    notes: Sequence[str],
) -> Comparison:
    stage("Testing differences")
    groups = {
        "initial": [event for event in events if not event.after],
        "update": [event for event in events if event.after],
    }
    parts = [Standings.of(name, group, rules, baseline) for name, group in groups.items() if group]
    ids = [event.id for event in events]
    trained_on = {entrant.name: seen for entrant in entrants if (seen := entrant.trained_on(ids))}
    warnings = (
        f"The model of {system} was trained on {len(seen):,} of these events ({some(seen)}). "
        "Its scores here are too high: do not report them."
        for system, seen in trained_on.items()
    )
    return Comparison(
        signature("compare", collection=name, events=len(events), **rules.spelled(), baseline=baseline),
        name,
        rules,
        {entrant.name: entrant.signature for entrant in entrants},
        baseline,
        parts,
        (*notes, *warnings, *notices(events, entrants, rules, unit), *powerless(parts, rules, unit)),
        trained_on,
        unit,
    )


def _title(references: Any) -> str:
    first = references[0] if isinstance(references, list) and references else references
    is_file = isinstance(references, str) or isinstance(first, os.PathLike)
    return Path(first).name if is_file else "the references"


def _with_key_facts(rules: Protocol, events: Sequence[Event]) -> Protocol:
    """The shares of key facts are added wherever events have some."""
    facts = [fact for event in events for fact in event.key_facts]
    possible = [KEY_FACTS] * bool(facts) + [VITAL_FACTS] * any(fact.vital for fact in facts)
    if lacking := [name for name in rules.metrics if name not in (*rules.specs, *possible)]:
        raise InputError(f"No event has what {lacking[0]} needs. Add key_facts.csv to the events' folders.")
    return replace(rules, metrics=tuple(dict.fromkeys([*rules.metrics, *possible])))


def _judged(collection: Collection, patterns: Sequence[str]) -> tuple[list[Event], list[str]]:
    """The events asked for that have a reference or key facts, and a note on the others."""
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
    judged = [event for event in chosen if event.references or event.key_facts]
    if not judged:
        raise InputError(
            f"No event of {collection.path or collection.name} has a reference to score against."
        )
    bare = [event.id for event in chosen if not (event.references or event.key_facts)]
    return judged, [f"Left out for having no reference: {some(bare)}."] if bare else []


def _baseline(entrants: Sequence[Entrant], asked: str | None, all_pairs: bool, rules: Protocol) -> str | None:
    """The system that the others are tested against, once all their names are found to differ."""
    if not entrants:
        raise UsageError("There is nothing to compare. Give a method or a system.")
    counts = Counter([*(each.name for each in entrants), *[HUMANS] * rules.jackknife])
    if twice := [name for name, count in counts.items() if count > 1]:
        raise UsageError(
            f"Two systems are named {twice[0]!r}. Name them apart: NAME=PATH, or a dict in Python."
        )
    names = [each.name for each in entrants if each.name != ORACLE]
    if all_pairs or not names:
        return None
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
