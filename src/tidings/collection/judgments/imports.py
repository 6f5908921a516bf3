"""Adding judgments from elsewhere to a store. It is a union, so order and repetition are harmless."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from os import PathLike
from typing import Any, NamedTuple

from tidings.collection.events import Event
from tidings.collection.judgments import records as r
from tidings.collection.judgments.incoming import Incoming
from tidings.collection.judgments.placement import link_to_subevents, place_in_events, refuse_copied_files
from tidings.collection.judgments.records import Judgment
from tidings.collection.judgments.verdicts import settle
from tidings.collection.stages import updating_gold
from tidings.errors import InputError
from tidings.result import Result


class SkippedRow(NamedTuple):
    file: str
    row: int  # as a spreadsheet numbers it; 0 in a store, which no one reads by row
    reason: str


class ChangedAnswer(NamedTuple):
    annotator: str
    event: str
    post: str
    subevent: str
    before: str
    after: str


class AnnotatorCounts(NamedTuple):
    name: str
    is_new: bool
    added: int
    changed: int


@dataclass(frozen=True)
class Imported(Result):
    """What an import did, or would do. The counts are of answers, flags and sub-events."""

    report = "judgments"

    added: int
    changed: int  # replaced by a later answer of the same annotator
    unchanged: int
    superseded: int  # the store had a later answer, which stays
    disputed: int  # disagreements that now wait to be settled
    annotators: Sequence[AnnotatorCounts]
    changes: Sequence[ChangedAnswer]
    skipped_rows: Sequence[SkippedRow]
    superseded_rows: Sequence[SkippedRow]
    new_but_removed: int  # answers of New on posts that the filter removed, which do not restore them
    preview: bool = False  # nothing was written

    @property
    def skipped(self) -> Mapping[str, int]:
        """Rows left out, by reason."""
        return dict(Counter(row.reason for row in self.skipped_rows))

    def to_dict(self) -> dict[str, Any]:
        tables = ("annotators", "changes", "skipped_rows", "superseded_rows")
        rows = {name: [row._asdict() for row in getattr(self, name)] for name in tables}
        return asdict(self) | rows | {"skipped": self.skipped}

    @property
    def summary(self) -> str:
        return " ".join(self.sentences(most_ranges=5))

    def sentences(self, most_ranges: int | None = None) -> list[str]:
        """The account in words. It names at most so many ranges of rows for each file and reason."""
        counts = {"added": self.added, "changed": self.changed, "already there": self.unchanged}
        counts["older than the store's"] = self.superseded
        done = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count or what == "added")
        lines = [f"{'Not yet imported' if self.preview else 'Judgments'}: {done}."]
        for one in self.annotators:
            whose = f"{one.name}, a new annotator" if one.is_new else f"{one.name}'s answers"
            lines.append(f"{whose}: {one.added:,} added, {one.changed:,} changed.")
        groups = defaultdict(list)
        for file, row, reason in (*self.skipped_rows, *self.superseded_rows):
            groups[file, reason].append(row)
        for (file, reason), rows in groups.items():
            lines.append(f"Skipped {len(rows):,} {reason}: {_where(file, rows, most_ranges)}.")
        if self.new_but_removed:
            lines.append(
                f"Marked New, but removed by the filter: {self.new_but_removed:,}. "
                "To put such a post in the gold, say so in a column named restored."
            )
        if self.disputed:
            lines.append(f"Disagreements to settle: {self.disputed:,}.")
        return lines


def add_judgments(
    folder: str | PathLike[str], events: Sequence[Event], incoming: Incoming, *, overwrite: bool = False
) -> Imported:
    """Add all of the judgments to the folder's store as one batch, or on an error none."""
    with updating_gold(folder, events) as store:
        rows, imported = plan_import(store.history(), events, incoming, overwrite=overwrite)
        store.append_batch(rows, f"the import of {', '.join(incoming.files)}")
    return imported


def plan_import(
    history: Sequence[Judgment], events: Sequence[Event], incoming: Incoming, *, overwrite: bool = False
) -> tuple[list[Judgment], Imported]:
    """The rows that a store with this history lacks, and the account of adding them. Nothing is written.

    With `overwrite`, an answer that is older than the store's replaces it all the same.
    """
    arrived, skipped = place_in_events(incoming.judgments, events)
    known = r.by_annotator(history)
    refuse_copied_files(arrived, incoming.file_annotators, known)
    spellings = {one.annotator.casefold(): one.annotator for one in reversed([*history, *arrived])}
    arrived = [one._replace(annotator=spellings[one.annotator.casefold()]) for one in arrived]
    arrived = list(link_to_subevents(history, arrived))

    rows, offered = _missing(history, arrived), r.latest(arrived)
    before, after = r.latest(history), r.latest([*history, *rows])
    older = [one for key, one in offered.items() if one.content != after[key].content]
    if overwrite:
        rows += (one._replace(time=r.time_after(after[one.key])) for one in older)
        after, older = r.latest([*history, *rows]), []

    added = [after[key] for key in offered if key not in before]
    changed = [after[key] for key in offered if key in before and before[key].content != after[key].content]
    gains, changes = (Counter(one.key[-1] for one in part) for part in (added, changed))
    verdicts = settle(after.values())
    filtered = {(event.id, id) for event in events for id in event.candidates.drop_nulls("overlap")["id"]}
    marked_new = {(one.event, one.post) for one in offered.values() if one.value == r.NEW}
    names = filter(None, gains + changes)
    return rows, Imported(
        added=len(added),
        changed=len(changed),
        unchanged=len(offered) - len(added) - len(changed) - len(older),
        superseded=len(older),
        disputed=sum(len(event.disputed) for event in verdicts.values()),
        annotators=[AnnotatorCounts(name, name not in known, gains[name], changes[name]) for name in names],
        changes=[
            ChangedAnswer(one.annotator, *one.item[1:], _in_words(before[one.key]), _in_words(one))
            for one in changed
        ],
        skipped_rows=_by_row(skipped),
        superseded_rows=_by_row((one, "older than the stored answer") for one in older),
        new_but_removed=sum(post not in verdicts[event].restored for event, post in filtered & marked_new),
    )


def _missing(history: Sequence[Judgment], arrived: Sequence[Judgment]) -> list[Judgment]:
    """The rows that are not stored yet, each once. Two with no time must agree, since neither is later."""
    distinct: dict[object, Judgment] = {}
    for one in arrived:
        first = distinct.setdefault((one.key, one.time, one.content) if one.time else one.key, one)
        if (first.value, first.text) != (one.value, one.text):
            raise InputError(
                f"{_where(one.source, [one.number])}: it contradicts {_where(first.source, [first.number])}, "
                f"and both are {one.annotator}'s. Remove one, or give each its own annotator or id."
            )
    stored = {(one.key, one.time, one.content) for one in r.mergeable(history)}
    return [one for one in distinct.values() if (one.key, one.time, one.content) not in stored]


def _in_words(one: Judgment) -> str:
    if one.text and one.value != r.WITHDRAWN:
        return f"{one.date} {one.text}".strip()
    return f"{one.value}, repeats {one.repeats}" if one.repeats else one.value


def _by_row(skipped: Iterable[tuple[Judgment, str]]) -> list[SkippedRow]:
    """One row of a table may hold several judgments, and is named once."""
    rows = [SkippedRow(one.source, one.number, reason) for one, reason in skipped]
    return [*dict.fromkeys(row for row in rows if row.row), *(row for row in rows if not row.row)]


def _where(file: str, rows: Sequence[int], most_ranges: int | None = None) -> str:
    """Such as `Ann.csv, rows 3, 7–9`."""
    if not all(rows):
        return "another copy's store"
    ranges = []
    for _, run in groupby(enumerate(sorted(rows)), key=lambda pair: pair[1] - pair[0]):
        first, *others = (row for _, row in run)
        ranges.append(f"{first}–{others[-1]}" if others else str(first))
    more = " and more" if ranges[:most_ranges] != ranges else ""
    return f"{file}, {'rows' if len(rows) > 1 else 'row'} {', '.join(ranges[:most_ranges])}{more}"
