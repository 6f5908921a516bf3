"""`tidings.compare`: settle who is compared on what, score them, and gather the result."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tidings.collection.events import Collection
from tidings.collection.public.formats import open_collection
from tidings.errors import UsageError
from tidings.evaluation.choices import listed
from tidings.evaluation.comparison.comparison import Comparison
from tidings.evaluation.comparison.entrants import (
    by_distinct_name,
    chosen_baseline,
    described,
    named_methods,
    training_events,
)
from tidings.evaluation.comparison.events import judged_events, score_events, with_key_facts
from tidings.evaluation.comparison.notices import notices
from tidings.evaluation.comparison.outcomes import ORACLE, scored
from tidings.evaluation.comparison.predictions import prediction_items, read_predictions
from tidings.evaluation.comparison.protocol import Protocol
from tidings.evaluation.comparison.standings import Standings
from tidings.evaluation.pairs.columns import FileOptions
from tidings.progress import stage
from tidings.spec import signature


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
    events: str | Iterable[str] | None = None,
    language: str | None = None,
    entrants: bool = True,
    reading: Mapping[str, Any] | None = None,
    candidate_columns: Sequence[str] | None = None,
    reference_columns: Sequence[str] | None = None,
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
    rules = Protocol.of(protocol or ("score" if collection is None else None), settings)
    default = "none" if systems or collection is None else "all"
    runners = named_methods(default if methods is None else methods, rules.fill)
    options = FileOptions(None, listed(reference_columns), source_column, id_column, lists)
    columns = [replace(options, candidate_column=name) for name in listed(candidate_columns)] or [options]
    if collection is None:
        only_oracle = runners in ([], [(ORACLE, ORACLE)])
        if events or language or reading or not only_oracle or rules.specs != rules.metrics:
            raise UsageError("Methods, events, key facts and reading options need a collection.")
        title, given = read_predictions(references, systems, sources, columns, rules, bool(runners))
        everyone = by_distinct_name([*((name, None) for name, _ in given), *runners], rules)
        baseline = None if all_pairs else chosen_baseline(everyone, baseline)
        stage("Scoring")
        items, notes = prediction_items(dict(given), rules, bool(runners), skip_empty)
        unit, items = "item", scored(items, rules)
    else:
        opened = open_collection(collection, language, reading)
        judged, names, notes = judged_events(opened, listed(events), systems, columns[0], entrants)
        title, unit, rules = opened.name, "event", with_key_facts(rules, judged)
        everyone = by_distinct_name([*runners, *((name, None) for name in names)], rules)
        baseline = None if all_pairs else chosen_baseline(everyone, baseline)
        items = score_events(opened, judged, everyone, rules, workers, scheduler)
    stage("Testing differences")
    tasks = {"initial": [it for it in items if not it.after], "update": [it for it in items if it.after]}
    result = Comparison(
        signature("compare", collection=title, events=len(items), **rules.spelled(), baseline=baseline),
        title,
        unit,
        rules,
        {name: described(entrant) for name, entrant in everyone.items()},
        baseline,
        [Standings.of(task, own, rules, baseline) for task, own in tasks.items() if own],
        {name: seen for name, entrant in everyone.items() if (seen := training_events(entrant, items))},
    )
    return replace(result, notes=(*notes, *notices(result, everyone)))
