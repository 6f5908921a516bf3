"""`tidings.compare`: settle who is compared on what, score them, and say what a reader must know."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tidings.collection.events import Collection
from tidings.collection.public.formats import open_collection
from tidings.errors import UsageError
from tidings.evaluation.arguments import listed, some
from tidings.evaluation.comparison.comparison import Comparison, Standings
from tidings.evaluation.comparison.entrants import Entrant, described, lineup, named_methods, training_events
from tidings.evaluation.comparison.events import judged_events, score_events, with_key_facts
from tidings.evaluation.comparison.outcomes import ORACLE
from tidings.evaluation.comparison.predictions import read_predictions, score_predictions
from tidings.evaluation.comparison.protocol import Protocol
from tidings.evaluation.pairs.columns import FileOptions
from tidings.metrics.rouge.pitfalls import WHOLE_L, has_several_lines
from tidings.progress import stage
from tidings.spec import signature

_TOO_LONG = 1.02  # ways of counting words differ by about this much
_MUCH_NOT_ASCII = 0.05
_NUMBER = re.compile(r"\d(?:[\d,.]*\d)?")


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
        everyone, baseline = lineup(runners, [name for name, _ in given], rules, baseline, all_pairs)
        items, notes = score_predictions(dict(given), rules, bool(runners), skip_empty)
    else:
        opened = open_collection(collection, language, reading)
        judged, names, notes = judged_events(opened, listed(events), systems, columns[0], entrants)
        title, rules = opened.name, with_key_facts(rules, judged)
        everyone, baseline = lineup(runners, names, rules, baseline, all_pairs)
        items = score_events(opened, judged, everyone, rules, workers, scheduler)
    stage("Testing differences")
    tasks = {"initial": [it for it in items if not it.after], "update": [it for it in items if it.after]}
    result = Comparison(
        signature("compare", collection=title, events=len(items), **rules.spelled(), baseline=baseline),
        title,
        "item" if collection is None else "event",
        rules,
        {name: described(entrant) for name, entrant in everyone.items()},
        baseline,
        [Standings.of(task, own, rules, baseline) for task, own in tasks.items() if own],
        {name: seen for name, entrant in everyone.items() if (seen := training_events(entrant, items))},
    )
    return replace(result, notes=(*notes, *_caveats(result, everyone)))


def _caveats(result: Comparison, entrants: Mapping[str, Entrant]) -> Iterator[str]:
    """What a reader of the table must know to trust it."""
    items, protocol, unit = result.events, result.protocol, result.unit
    for system, seen in result.trained_on.items():
        yield (
            f"The model of {system} was trained on {len(seen):,} of these events ({some(seen)}). "
            "Its scores here are too high: do not report them."
        )
    outsiders = [name for name, entrant in entrants.items() if not isinstance(entrant, str)]
    limits = {item: item.budget * _TOO_LONG for item in items if item.budget}
    long = Counter(name for name in outsiders for item in limits if item.outcomes[name].words > limits[item])
    if long and not (protocol.truncate or protocol.truncate_references):
        named = some([f"{name} ({count:,})" for name, count in long.items()])
        yield f"Some summaries over their budget were scored whole: {named}. --truncate cuts them."
    if protocol.jackknife and (lone := [item.id for item in items if len(item.references) < 2]):
        yield f"Not jackknifed, for having one reference: {some(lone)}."
    references = [text for item in items for text in item.references.values()]
    letters = "".join(filter(str.isalpha, "".join(references))) if protocol.tokens == "ascii" else ""
    if sum(not letter.isascii() for letter in letters) > _MUCH_NOT_ASCII * len(letters):
        yield "ASCII tokens drop much of these references, so the scores mislead. Use --tokens unicode."
    summaries = [each.texts[0] for item in items for name, each in item.outcomes.items() if name != ORACLE]
    metrics = set(map(str.lower, protocol.metrics))
    if "rouge-l" in metrics and "rouge-lsum" not in metrics and has_several_lines(references + summaries):
        yield WHOLE_L
    if len(items) == 1:
        yield f"One {unit} gives no interval and no test."
    yield from _systems_notes(result)
    for part in result.parts:  # with few items or many tests, even a win on every item is not significant
        size = len(part.events)
        family = len(part.tests) // len(part.metrics) if protocol.correction in ("holm", "bonferroni") else 1
        smallest = family * max(2.0 ** (1 - size), 1 / (protocol.resamples + 1))
        if protocol.test == "permutation" and part.tests and size > 1 and smallest >= protocol.level:
            yield (
                f"No difference can be marked: with {size:,} {unit}s, the smallest permutation p here is "
                f"{min(smallest, 1):.3g}. Use more {unit}s or resamples, fewer systems, or --test t."
            )


def _systems_notes(result: Comparison) -> Iterator[str]:
    """The notes on single summaries, once for all that differ only in their numbers."""
    kinds = defaultdict(list)
    for item in result.events:
        for system, outcome in item.outcomes.items():
            for note in outcome.notes:
                kinds[_NUMBER.sub("", note)].append((system, item.id, note))
    for found in kinds.values():
        systems, ids, notes = (list(dict.fromkeys(column)) for column in zip(*found, strict=True))
        if len(ids) > 1:
            where = f", on {len(ids):,} {result.unit}s" + (f", such as {ids[0]}" if len(notes) > 1 else "")
        else:
            where = f", on {result.unit} {ids[0]}" if len(result.events) > 1 else ""
        yield f"{some(systems)}{where}: {notes[0]}"
