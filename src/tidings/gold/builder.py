"""`gold build`: references from a labelled stream, after Dusart, Pinel-Sauvagnat and Hubert (2020)."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from tidings.collection.events import FILTER, LABELS, STAGES, Collection, Event
from tidings.collection.folder import check_writable, write_folder
from tidings.collection.judgments.files import read_judgments
from tidings.collection.judgments.imports import add_judgments, plan_import
from tidings.collection.judgments.store import opened
from tidings.collection.judgments.verdicts import settle
from tidings.collection.labels import read_labels
from tidings.collection.stages import judged, with_stages
from tidings.documents import Documents
from tidings.errors import UsageError
from tidings.forks import check_fork
from tidings.gold.assessed import Tally, in_time_order, join_posts, labels_by_event
from tidings.gold.counts import Build, EventCounts
from tidings.gold.overlap import bigrams, filter_words, find_repeats
from tidings.gold.rule import ANY, Rule
from tidings.gold.topics import read_topics
from tidings.progress import stage, track
from tidings.readers.reader import read
from tidings.spec import signature

TYPES, PRIORITIES = ("News",), ("High", "Critical")

File: TypeAlias = str | PathLike[str]


def build(
    posts: Any,
    labels: Any,
    output: File,
    *,
    exclude: str | Sequence[str] = (),
    judgments: File | Sequence[File] = (),
    types: str | Sequence[str] = TYPES,
    priorities: str | Sequence[str] = PRIORITIES,
    threshold: float | None = 0.3,
    rename: Mapping[str, str] | None = None,
    merge_batches: bool = True,
    topics: File | None = None,
    **reading: Any,
) -> Build:
    """Write a collection to `output`, with a gold summary for each event.

    `posts` is anything that `read` takes, and other keywords go to it. `labels` is files, folders or a frame.
    Candidates have one of the `types` and one of the `priorities`. In time order, one is dropped if its
    ROUGE-2 F1 with a kept one reaches `threshold` (None for no filter). Then people's judgments apply: those
    already in the collection, and the files in `judgments`.
    """
    check_fork()
    if threshold is not None and not 0 < threshold <= 1:
        raise UsageError(f"The threshold must be above 0 and at most 1, not {threshold}.")
    folder, exclude = Path(output), [exclude] if isinstance(exclude, str) else list(exclude)
    name = folder.resolve().name
    rule = Rule.parse(types, priorities)
    check_writable(folder)
    described = read_topics(Path(topics)) if topics else {}
    incoming = read_judgments(judgments, day_first=reading.get("day_first"))

    stage("Reading the labels")
    every_label = read_labels(labels, rename)
    tally = Tally(
        {"unknown_priorities": every_label.unknown_priorities, "labels_without_id": every_label.without_id},
        list(every_label.notes),
    )
    chosen = labels_by_event(every_label, exclude, merge_batches, tally)
    rule.check(chosen)
    misspelled, spellings = rule.near_misses(chosen)
    saying = f"Labels whose type is only like a wanted one ({', '.join(spellings[:5])}; see --rename)"
    tally.add("similar_types", misspelled, saying)
    documents = read(posts, posted=True, **reading)
    by_event = join_posts(chosen, documents.table, every_label, tally).partition_by("event", as_dict=True)
    ids = sorted((id for (id,) in by_event), key=str.casefold)
    events = [
        _event(id, in_time_order(by_event[id,]), rule, threshold, *described.get(id.casefold(), (None, None)))
        for id in track(ids, "Filtering", len(ids))
    ]

    with opened(folder) as store:
        history = store.history()
    arriving, imported = plan_import(history, events, incoming)  # a bad file fails before anything is written
    verdicts = settle([*history, *arriving])
    if judgments:
        tally.notes.append(imported.summary)
    elif disputed := sum(len(verdicts[id].disputed) for id in ids):
        tally.notes.append(f"Disagreements to settle, not applied: {disputed:,}.")
    settings = {
        "types": rule.types,
        "priorities": rule.priorities,
        "threshold": threshold,
        "exclude": exclude,
    }
    collection = Collection(name, [judged(event, verdicts[event.id]) for event in events], settings)
    stage("Writing the collection")
    write_folder(collection, folder)
    if arriving:
        add_judgments(folder, events, incoming)

    counts = tuple(EventCounts.of(event, rule.of_type) for event in collection)
    if not any(event.candidates for event in counts):
        tally.notes.append("No post meets the label rule, so there is no gold. Widen --type or --priority.")
    spelled = signature(
        "gold build",
        types="+".join(rule.types) or ANY,
        priorities="+".join(rule.priorities) or ANY,
        threshold=threshold,
        exclude="+".join(exclude) or None,
        rename="+".join(f"{old}:{new}" for old, new in (rename or {}).items()) or None,
        merge_batches=merge_batches,
        judged=sum(
            len(verdicts[id].new) + len(verdicts[id].known) + len(verdicts[id].restored) for id in ids
        ),
    )
    notes = tuple(tally.notes)
    return Build(replace(collection, path=folder), counts, tally.counts, documents.account, notes, spelled)


def _event(
    id: str, posts: pl.DataFrame, rule: Rule, threshold: float | None, title: str | None, category: str | None
) -> Event:
    candidates = posts.filter(rule.holds)
    ids = candidates["id"].to_list()
    # The paper compares texts as they were posted: a repost with its prefix, cut where the platform cut it.
    words = filter_words(candidates.select(pl.coalesce("posted", "text")).to_series())
    repeats = find_repeats(list(map(bigrams, words)), threshold) if threshold else [None] * len(ids)
    rows = [
        (post, FILTER, ids[repeat.earlier], repeat.overlap) if repeat else (post, None, None, None)
        for post, repeat in zip(ids, repeats, strict=True)
    ]
    event = Event(
        id, Documents.of(posts), title=title, category=category, labels=posts.select(LABELS.names())
    )
    return with_stages(event, pl.DataFrame(rows, STAGES, orient="row"))
