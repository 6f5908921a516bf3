"""`gold build`: references from a labelled stream, after Dusart, Pinel-Sauvagnat and Hubert (2020)."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from tidings.collection.events import FILTER, GOLD, LABELS, PRIORITIES, STAGES, Collection, Event
from tidings.collection.folder import check_writable, write_folder
from tidings.collection.judgments.import_files import Paths, read_judgments
from tidings.collection.judgments.imports import plan_import, save_import
from tidings.collection.judgments.records import by_annotator
from tidings.collection.judgments.store import read_history
from tidings.collection.judgments.verdicts import settle
from tidings.collection.labels import SetAside, read_labels
from tidings.collection.stages import judged, with_stages
from tidings.documents import Account, Documents
from tidings.errors import UsageError
from tidings.forks import check_fork
from tidings.gold.labelled_posts import ANY, LabelRule, in_time_order, join_posts, labels_by_event
from tidings.gold.overlap import bigrams, filter_words, find_repeats
from tidings.gold.topics import read_topics
from tidings.progress import stage, track
from tidings.readers.reader import read
from tidings.result import Result
from tidings.spec import signature


@dataclass(frozen=True)
class EventCounts:
    """An event's cells in the paper's Tables 2 and 3."""

    id: str
    posts: int  # assessed
    candidates: int  # left after the label rule
    filtered: int  # left after the automatic filter
    gold: int  # left after the judgments
    restored: int  # dropped by the filter, and put back by a judgment
    of_type: int  # posts with a type that the rule asks for
    priorities: Mapping[str, int]
    characters: tuple[int, int] | None  # of the shortest and longest gold post
    words: tuple[int, int] | None


@dataclass(frozen=True, repr=False)
class Build(Result):
    report = "gold_build"

    collection: Collection
    events: tuple[EventCounts, ...]
    set_aside: Mapping[str, int]  # labels and posts that were not used, by cause
    account: Account  # of reading the posts
    notes: tuple[str, ...]
    signature: str

    @property
    def totals(self) -> dict[str, int]:
        steps = ("posts", "candidates", "filtered", "gold")
        totals = {step: sum(getattr(event, step) for event in self.events) for step in steps}
        return totals | {"events": len(self.events), "summaries": sum(e.gold > 0 for e in self.events)}

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            "totals": self.totals,
            "events": [asdict(event) for event in self.events],
            "set_aside": dict(self.set_aside),
            "input": self.account.to_dict(),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return f"Build({', '.join(f'{name}={count}' for name, count in self.totals.items())})"


def build(
    posts: Any,
    labels: Any,
    output: str | PathLike[str],
    *,
    exclude: str | Sequence[str] = (),
    judgments: Paths = (),
    types: str | Sequence[str] | None = None,
    priorities: str | Sequence[str] | None = None,
    threshold: float | None = 0.3,
    rename: Mapping[str, str] | None = None,
    merge_batches: bool = True,
    topics: str | PathLike[str] | None = None,
    **reading: Any,
) -> Build:
    """Write a collection to `output`, with a gold summary for each event.

    `posts` is anything that `read` takes, and other keywords go to it. `labels` is files, folders or a frame.
    Candidates have one of the `types` (by default News) and one of the `priorities` (High or Critical).
    In time order, one is dropped if its ROUGE-2 F1 with a kept one reaches `threshold` (None for no filter).
    Then people's judgments apply: those already in the collection, and the files in `judgments`.
    """
    check_fork()
    if threshold is not None and not 0 < threshold <= 1:
        raise UsageError(f"The threshold must be above 0 and at most 1, not {threshold}.")
    folder, exclude = Path(output), [exclude] if isinstance(exclude, str) else list(exclude)
    rule = LabelRule.parse(types or "News", priorities or "High, Critical")
    check_writable(folder)
    described = read_topics(Path(topics)) if topics else {}

    stage("Reading the labels")
    aside = SetAside()
    every_label = read_labels(labels, aside, rename)
    chosen = labels_by_event(every_label, exclude, merge_batches, aside)
    rule.check(chosen, aside)
    documents = read(posts, posted=True, **reading)
    joined = join_posts(chosen, documents.table, every_label["id"], aside)
    tables = {id: in_time_order(table) for (id,), table in joined.partition_by("event", as_dict=True).items()}
    events = []
    for id in track(sorted(tables, key=str.casefold), "Filtering", len(tables)):
        table, (title, category) = tables[id], described.get(id.casefold(), (None, None))
        event = Event(id, Documents.of(table), {}, title, category, labels=table.select(LABELS.names()))
        events.append(with_stages(event, _filter(table.filter(rule.holds), threshold)))

    history = read_history(folder)
    incoming = read_judgments(judgments, by_annotator(history), reading.get("day_first"))
    arriving, imported = plan_import(history, events, incoming)  # a bad file fails before anything is written
    verdicts = settle([*history, *arriving])
    if judgments:
        aside.notes.append(imported.summary)
    elif disputed := sum(len(verdicts[id].disputed) for id in tables):
        aside.notes.append(f"Disagreements to settle, not applied: {disputed:,}.")
    events = [judged(event, verdicts[event.id]) for event in events]
    settings = asdict(rule) | {"threshold": threshold, "exclude": exclude}
    collection = Collection(folder.resolve().name, events, settings, folder)
    stage("Writing the collection")
    write_folder(collection, folder)
    if arriving:
        save_import(folder, events, arriving)

    counts = tuple(_count(event, tables[event.id], rule) for event in events)
    if not any(event.candidates for event in counts):
        aside.notes.append("No post meets the label rule, so there is no gold. Widen --type or --priority.")
    spelled = signature(
        "gold build",
        types="+".join(rule.types) or ANY,
        priorities="+".join(rule.priorities) or ANY,
        threshold=threshold,
        exclude="+".join(exclude) or None,
        rename="+".join(f"{old}:{new}" for old, new in (rename or {}).items()) or None,
        merge_batches=merge_batches,
        judged=sum(len(v.new) + len(v.known) + len(v.restored) for id, v in verdicts.items() if id in tables),
    )
    return Build(collection, counts, aside.counts, documents.account, tuple(aside.notes), spelled)


def _filter(candidates: pl.DataFrame, threshold: float | None) -> pl.DataFrame:
    """The candidates' stages after the automatic filter."""
    ids = candidates["id"].to_list()
    # The paper compares texts as they were posted: a repost with its prefix, cut where the platform cut it.
    words = filter_words(candidates.select(pl.coalesce("posted", "text")).to_series())
    repeats = find_repeats(list(map(bigrams, words)), threshold) if threshold else [None] * len(ids)
    rows = [
        (post, FILTER, ids[repeat.earlier], repeat.overlap) if repeat else (post, None, None, None)
        for post, repeat in zip(ids, repeats, strict=True)
    ]
    return pl.DataFrame(rows, STAGES, orient="row")


def _count(event: Event, posts: pl.DataFrame, rule: LabelRule) -> EventCounts:
    priorities, stages = posts["priority"].fill_null("Unknown").to_list(), event.candidates
    lines = [line for line in event.references.get(GOLD, "").split("\n") if line]
    characters, words = [len(line) for line in lines], [len(line.split()) for line in lines]
    return EventCounts(
        event.id,
        posts=posts.height,
        candidates=stages.height,
        filtered=stages["overlap"].null_count(),
        gold=stages["stage"].null_count(),
        restored=stages.drop_nulls("overlap")["stage"].null_count(),
        of_type=posts.filter(rule.of_type).height,
        priorities={name: priorities.count(name) for name in (*PRIORITIES, "Unknown")},
        characters=(min(characters), max(characters)) if lines else None,
        words=(min(words), max(words)) if lines else None,
    )
