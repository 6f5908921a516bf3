"""An import: which rows of some files a store lacks. It is a union, so order and repetition are harmless."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

import polars as pl

from tidings.collection.events import Event, folded
from tidings.collection.judgments import records as r
from tidings.collection.judgments.import_files import OTHERS
from tidings.collection.judgments.records import Judgment
from tidings.collection.judgments.verdicts import settle
from tidings.collection.stages import updating_gold
from tidings.errors import InputError
from tidings.result import Result

_LIKENESS_OF_A_CORRECTION = 0.8
_RANGES_NAMED = 50


@dataclass(frozen=True)
class SkippedRows:
    file: str
    reason: str
    rows: Sequence[int]  # as a spreadsheet numbers them; 0 in a store, which no one reads by row


@dataclass(frozen=True)
class ChangedAnswer:
    annotator: str
    event: str
    post: str
    subevent: str
    before: str
    after: str


@dataclass(frozen=True)
class Imported(Result):
    """What an import did, or would do. The counts are of answers, flags and sub-events."""

    report = "judgments"

    added: int
    changed: int  # replaced by a later answer of the same annotator
    unchanged: int
    superseded: int  # the store had a later answer, which stays
    skipped: Mapping[str, int]  # rows that have no place in the collection, by reason
    disputed: int  # disagreements that now wait to be settled
    changes: Sequence[ChangedAnswer]
    skipped_rows: Sequence[SkippedRows]  # the superseded too
    notes: Sequence[str]  # the details, in words
    preview: bool = False  # nothing was written

    @property
    def sentences(self) -> list[str]:
        counts = {"added": self.added, "changed": self.changed, "already there": self.unchanged}
        counts["older than the store's"] = self.superseded
        done = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count or what == "added")
        return [f"{'Not yet imported' if self.preview else 'Judgments'}: {done}.", *self.notes]

    @property
    def summary(self) -> str:
        return " ".join(self.sentences)


def plan_import(
    history: Sequence[Judgment], events: Sequence[Event], read: Sequence[Judgment], overwrite: bool = False
) -> tuple[list[Judgment], Imported]:
    """The rows that a store with this history lacks, and the account of adding them. Nothing is written.

    With `overwrite`, an answer that is older than the store's replaces it all the same.
    """
    _refuse_posts_as_subevents(read, events)
    arrived, unplaced = _place_in_events(read, events)
    spellings = {one.annotator.casefold(): one.annotator for one in reversed([*history, *arrived])}
    arrived = [one._replace(annotator=spellings[one.annotator.casefold()]) for one in arrived]
    arrived = list(_link_to_subevents(history, arrived))

    rows, offered = _missing(history, arrived), r.latest(arrived)
    before, after = r.latest(history), r.latest([*history, *rows])
    older = [one for key, one in offered.items() if one.content != after[key].content]
    if overwrite:
        rows += (one._replace(time=r.time_after(after[one.key])) for one in older)
        after, older = r.latest([*history, *rows]), []
    added = [after[key] for key in offered if key not in before]
    changed = [after[key] for key in offered if key in before and before[key].content != after[key].content]

    skipped_rows = _by_reason([*unplaced, *((one, "older than the stored answer") for one in older)])
    notes = list(_whose_answers(added, changed, history))
    for part in skipped_rows:
        notes.append(f"Skipped {len(part.rows):,} {part.reason}: {_where(part.file, part.rows)}.")
    verdicts = settle(after.values())
    filtered = {(event.id, id) for event in events for id in event.candidates.drop_nulls("overlap")["id"]}
    marked_new = {(one.event, one.post) for one in offered.values() if one.value == r.NEW}
    if count := sum(post not in verdicts[event].restored for event, post in filtered & marked_new):
        remedy = "To put such a post in the gold, say so in a column named restored."
        notes.append(f"Marked New, but removed by the filter: {count:,}. {remedy}")
    if disputed := sum(len(event.disputed) for event in verdicts.values()):
        notes.append(f"Disagreements to settle: {disputed:,}.")
    changes = [_change(before[one.key], one) for one in changed]
    counts = len(added), len(changed), len(offered) - len(added + changed + older), len(older)
    skipped = dict(Counter(part.reason for part in _by_reason(unplaced) for _ in part.rows))
    return rows, Imported(*counts, skipped, disputed, changes, skipped_rows, notes)


def save_import(folder: Path, events: Sequence[Event], rows: Sequence[Judgment]) -> None:
    """Add the rows of a plan to the folder's store, as one batch."""
    with updating_gold(folder, events) as store:
        rows = _missing(store.history(), rows)  # another import may have added some since the plan
        files = dict.fromkeys(one.source or "another copy" for one in rows)
        store.append_batch(rows, f"the import of {', '.join(files)}")


def _refuse_posts_as_subevents(judgments: Sequence[Judgment], events: Sequence[Event]) -> None:
    """A table of posts whose answers were never filled in has the columns of a table of sub-events."""
    undated = (one for one in judgments if one.task == r.SUBEVENT and not one.time)
    files = {(one.subevent, one.text): one.source for one in undated}
    for event in events if files else ():
        posts = event.documents.table.filter(pl.col("id").is_in([id for id, _ in files]))
        for post in files.keys() & posts.select("id", "text").rows():
            raise InputError(f"{files[post]} lists posts, but no answers. Fill in a column named new.")


def _place_in_events(
    judgments: Sequence[Judgment], events: Sequence[Event]
) -> tuple[list[Judgment], list[tuple[Judgment, str]]]:
    """Each judgment in its event, or in all where its post is a candidate; and why the rest have no place."""
    spellings = {folded(event.id): event.id for event in events} | {event.id: event.id for event in events}
    order = {event.id: {id: at for at, id in enumerate(event.candidates["id"])} for event in events}
    posts = {id for event in events for id in event.documents.table["id"]}

    def is_in_order(one: Judgment, position: dict[str, int]) -> bool:
        return not one.repeats or (one.repeats in position and position[one.repeats] < position[one.post])

    placed: list[Judgment] = []
    skipped = [(one, "with no answer") for one in judgments if not one.task]
    for one in (one for one in judgments if one.task):
        named = spellings.get(one.event) or spellings.get(folded(one.event))
        homes = [id for id in ([named] if named else order) if not one.post or one.post in order[id]]
        if one.event and not named:
            skipped.append((one, f"for an event that is not in the collection ({one.event})"))
        elif one.post and one.post not in posts:
            skipped.append((one, "for posts that are not in the collection"))
        elif not homes:
            skipped.append((one, "for posts that are not candidates"))
        elif fitting := [id for id in homes if is_in_order(one, order[id])]:
            placed += (one._replace(event=id) for id in fitting)
        else:
            skipped.append((one, "whose “repeats” is not an earlier candidate"))
    return placed, skipped


def _link_to_subevents(history: Sequence[Judgment], arrived: Sequence[Judgment]) -> Iterator[Judgment]:
    """The judgments, with `OTHERS` replaced by each sub-event that its annotator can have seen.

    Those are the ones imported with it; or else those already answered; or else any that came from a file.
    """
    listed = ([one for one in side if one.task == r.SUBEVENT] for side in (history, arrived))
    ours, theirs = (r.grouped(side, "event", "subevent") for side in listed)
    for key in filter(ours.__contains__, theirs):
        _check_same_subevent(ours[key], theirs[key])
    answered = r.grouped(history, "task", "event", "post", "annotator")
    given = {one.key for one in arrived}
    for one in arrived:
        key = one.event, one.subevent
        if one.task != r.COVERAGE or key in ours or key in theirs:
            yield one
            continue
        imported, stored = (
            [rows[0] for rows in side.values() if rows[0].event == one.event and rows[0].source]
            for side in (theirs, ours)
        )
        seen = imported or answered[one.task, one.event, one.post, one.annotator] or stored
        if one.subevent != OTHERS or not seen:
            lacks = "no sub-events" if one.subevent == OTHERS else f"no sub-event {one.subevent!r}"
            remedy = "Import the tables of sub-events together with it."
            raise InputError(f"{one.source} judges coverage in {one.event}, which has {lacks}. {remedy}")
        answers = (one._replace(subevent=id) for id in sorted({row.subevent for row in seen}))
        yield from (answer for answer in answers if answer.key not in given)


def _check_same_subevent(stored: Sequence[Judgment], arrived: Sequence[Judgment]) -> None:
    """Answers point at a sub-event's id, so the id may take a correction but not another sub-event."""
    first = stored[0]
    if first.subevent == r.subevent_id(first.date, first.text):
        return
    texts = ((old.text[:500], new.text[:500]) for old in stored for new in arrived)
    if all(SequenceMatcher(None, *pair, False).ratio() < _LIKENESS_OF_A_CORRECTION for pair in texts):
        raise InputError(
            f"{arrived[0].source or 'The other store'}: in {first.event}, the id {first.subevent!r} is "
            f"already that of {first.text!r}. Give the new sub-event another id, or reword the old one."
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


def _change(old: Judgment, new: Judgment) -> ChangedAnswer:
    def in_words(one: Judgment) -> str:
        if one.text and one.value != r.WITHDRAWN:
            return f"{one.date} {one.text}".strip()
        return f"{one.value}, repeats {one.repeats}" if one.repeats else one.value

    return ChangedAnswer(new.annotator, new.event, new.post, new.subevent, in_words(old), in_words(new))


def _whose_answers(added: list[Judgment], changed: list[Judgment], old: Sequence[Judgment]) -> Iterator[str]:
    """The last part of a key is its annotator, and is empty for the team's rulings and sub-events."""
    gains, changes = (Counter(one.key[-1] for one in part) for part in (added, changed))
    known = r.by_annotator(old)
    for name in filter(None, gains + changes):
        whose = f"{name}'s answers" if name in known else f"{name}, a new annotator"
        yield f"{whose}: {gains[name]:,} added, {changes[name]:,} changed."


def _by_reason(skipped: Iterable[tuple[Judgment, str]]) -> list[SkippedRows]:
    """One row of a table may hold several judgments, and is named once."""
    groups = defaultdict(list)
    for one, reason in skipped:
        groups[one.source, reason].append(one.number)
    return [SkippedRows(*key, sorted(set(rows)) if all(rows) else rows) for key, rows in groups.items()]


def _where(file: str, rows: Sequence[int]) -> str:
    """Such as `Ann.csv, rows 3, 7–9`."""
    if not all(rows):
        return "another copy's store"
    ranges = []
    for _, run in groupby(enumerate(rows), key=lambda pair: pair[1] - pair[0]):
        first, *others = (row for _, row in run)
        ranges.append(f"{first}–{others[-1]}" if others else str(first))
    more = " and more" if len(ranges) > _RANGES_NAMED else ""
    return f"{file}, {'rows' if len(rows) > 1 else 'row'} {', '.join(ranges[:_RANGES_NAMED])}{more}"
