"""Adding judgments from elsewhere to a store. It is a union, so order and repetition are harmless."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from os import PathLike

import polars as pl

from tidings.collection.events import Event
from tidings.collection.gold_files import updating_gold
from tidings.collection.judgments import records as r
from tidings.collection.judgments.annotators import own_work
from tidings.collection.judgments.files import Incoming
from tidings.collection.judgments.outcome import AnnotatorCounts, ChangedAnswer, Imported, SkippedRow
from tidings.collection.judgments.records import Judgment
from tidings.collection.judgments.rows import OTHERS
from tidings.collection.judgments.verdicts import Settled, settle
from tidings.collection.names import folded
from tidings.errors import InputError

_LIKENESS_OF_A_CORRECTION = 0.8
# What browsers and file managers add to the name of a second copy.
_COPY_MARK = re.compile(r"(?i)^copy of |(?: ?\(\d{1,2}\)|[ -]+\(?copy(?: \d+)?\)?)+$")
_NUMBERED = re.compile(r"[ _-]\d{1,2}$")  # a copy only if the rest is a known name: "coder 2" is usual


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
    """The rows that a store with this history lacks, and the account. Nothing is written.

    With `overwrite`, an answer that is older than the store's replaces it all the same.
    """
    arrived, skipped = _placed(incoming.judgments, events)
    known = own_work(history).keys()
    _refuse_copies(arrived, incoming.file_annotators - known, {*known, *incoming.file_annotators})
    names = {one.annotator.casefold(): one.annotator for one in reversed([*history, *arrived])}
    arrived = [one._replace(annotator=names[one.annotator.casefold()]) for one in arrived]
    _check_subevents(history, arrived)
    arrived = list(_spelled_out(history, arrived))

    rows, last = _missing(history, arrived), r.latest(arrived)
    before, after = r.latest(history), r.latest([*history, *rows])
    older = [one for key, one in last.items() if one.content != after[key].content]
    if overwrite:
        rows += (one._replace(time=r.time_after(after[one.key])) for one in older)
        after, older = r.latest([*history, *rows]), []

    added = [after[key] for key in last if key not in before]
    changed = [after[key] for key in last if key in before and before[key].content != after[key].content]
    gains, changes = (Counter(one.key[-1] for one in part) for part in (added, changed))
    verdicts = settle(after.values())
    marked_new = {(one.event, one.post) for one in last.values() if one.value == r.NEW}
    return rows, Imported(
        added=len(added),
        changed=len(changed),
        unchanged=len(last) - len(added) - len(changed) - len(older),
        superseded=len(older),
        disputed=sum(len(event.disputed) for event in verdicts.values()),
        annotators=[
            AnnotatorCounts(name, name not in known, gains[name], changes[name])
            for name in filter(None, gains + changes)
        ],
        changes=[
            ChangedAnswer(one.annotator, *one.item[1:], _in_words(before[one.key]), _in_words(one))
            for one in changed
        ],
        skipped_rows=[*incoming.skipped, *_by_row(skipped)],
        superseded_rows=_by_row((one, "older than the stored answer") for one in older),
        new_but_removed=len(_removed(events, verdicts) & marked_new),
    )


def _removed(events: Sequence[Event], verdicts: Mapping[str, Settled]) -> set[tuple[str, str]]:
    """The posts that the filter removed and no one restored, each after its event."""
    return {
        (event.id, post)
        for event in events
        if event.stages is not None
        for post in event.stages.drop_nulls("overlap")["id"]
        if post not in verdicts[event.id].restored
    }


def _missing(history: Sequence[Judgment], arrived: Sequence[Judgment]) -> list[Judgment]:
    dated = {(one.key, one.time, one.content) for one in history if one.time}
    undated = r.latest(one for one in history if not one.time)
    given: dict[r.Key, Judgment] = {}
    rows = []
    for one in arrived:
        if one.time:
            is_there = (one.key, one.time, one.content) in dated
            dated.add((one.key, one.time, one.content))
        else:
            first = given.setdefault(one.key, one)
            if first.value != one.value or first.text != one.text:
                raise InputError(
                    f"{first.source} and {one.source} differ on {one.post or one.subevent}, and both are "
                    f"{one.annotator!r}'s. Keep one, or give each its own annotator or id."
                )
            is_there = one.key in undated and undated[one.key].content == first.content
            undated[one.key] = first
        if not is_there:
            rows.append(one)
    return rows


def _in_words(one: Judgment) -> str:
    if one.text and one.value != r.WITHDRAWN:
        return f"{one.date} {one.text}".strip()
    return f"{one.value}, repeats {one.repeats}" if one.repeats else one.value


def _by_row(skipped: Iterable[tuple[Judgment, str]]) -> list[SkippedRow]:
    """One row of a table may hold several judgments."""
    rows = [SkippedRow(one.source, one.number, reason) for one, reason in skipped]
    return [*dict.fromkeys(row for row in rows if row.row), *(row for row in rows if not row.row)]


def _placed(
    judgments: Sequence[Judgment], events: Sequence[Event]
) -> tuple[list[Judgment], list[tuple[Judgment, str]]]:
    """Each judgment in its event; and those that have no place, each with the reason.

    One that names no event goes to every event where its post is a candidate.
    """
    _refuse_posts(judgments, events)
    spellings = {folded(event.id): event.id for event in events} | {event.id: event.id for event in events}
    order = {
        event.id: {id: at for at, id in enumerate(() if event.stages is None else event.stages["id"])}
        for event in events
    }
    posts = {id for event in events for id in event.documents.table["id"]}
    placed: list[Judgment] = []
    skipped = []
    for one in judgments:
        named = spellings.get(one.event) or spellings.get(folded(one.event))
        if one.task == r.SUBEVENT and not one.event:
            raise InputError(
                f"{one.source} does not say which event its sub-events are in. Add a column named event, "
                "or import it together with the table that has one."
            )
        homes = [id for id in ([named] if named else order) if not one.post or one.post in order[id]]
        fitting = [id for id in homes if not one.repeats or _is_before(order[id], one.repeats, one.post)]
        if one.event and not named:
            skipped.append((one, f"for an event that is not in the collection ({one.event})"))
        elif one.post and one.post not in posts:
            skipped.append((one, "for posts that are not in the collection"))
        elif not homes:
            skipped.append((one, "for posts that are not candidates"))
        elif not fitting:
            skipped.append((one, "whose “repeats” is not an earlier candidate"))
        else:
            placed += (one._replace(event=id) for id in fitting)
    return placed, skipped


def _is_before(positions: dict[str, int], first: str, second: str) -> bool:
    return first in positions and positions[first] < positions[second]


def _refuse_copies(judgments: Sequence[Judgment], new_names: set[str], names: set[str]) -> None:
    """`Ann (1).csv` may be Ann's correction, or another person's file that had the same name."""
    originals = {name: _COPY_MARK.sub("", name) for name in new_names}
    for name in filter(_NUMBERED.search, new_names):
        if (rest := _NUMBERED.sub("", name)).casefold() in map(str.casefold, names):
            originals[name] = rest
    for one in judgments:
        if one.task != r.SUBEVENT and originals.get(one.annotator, one.annotator) != one.annotator:
            raise InputError(
                f"{one.source} is named like a second copy of a file, so it is not clear whose answers it "
                f"holds: {originals[one.annotator]}'s, or someone else's. "
                "Rename the file, or name its annotator with --annotator."
            )


def _refuse_posts(judgments: Sequence[Judgment], events: Sequence[Event]) -> None:
    """A table of posts whose answers were never filled in has the columns of a table of sub-events."""
    subevents = {
        (one.subevent, one.text): one for one in judgments if one.task == r.SUBEVENT and not one.time
    }
    for event in events if subevents else ():
        posts = event.documents.table.filter(pl.col("id").is_in([id for id, _ in subevents]))
        for post in subevents.keys() & posts.select("id", "text").rows():
            raise InputError(
                f"{subevents[post].source} lists posts, but no answers. Fill in a column named new."
            )


def _versions(judgments: Sequence[Judgment]) -> dict[tuple[str, str], list[Judgment]]:
    found = defaultdict(list)
    for one in judgments:
        if one.task == r.SUBEVENT:
            found[one.event, one.subevent].append(one)
    return found


def _check_subevents(history: Sequence[Judgment], arrived: Sequence[Judgment]) -> None:
    """Answers point at a sub-event's id, so the id may not pass to another sub-event."""
    ours = _versions(history)
    for (event, id), others in _versions(arrived).items():
        if not (own := ours[event, id]) or id == r.subevent_id(own[0].date, own[0].text):
            continue
        if not any(_is_correction(old.text, new.text) for old in own for new in others):
            raise InputError(
                f"{others[0].source or 'The other store'}: in {event}, the id {id!r} is already that of "
                f"{own[0].text!r}. Give the new sub-event another id, or reword the old one in the app."
            )


def _is_correction(old: str, new: str) -> bool:
    return (
        old == new or SequenceMatcher(None, old[:500], new[:500], False).ratio() >= _LIKENESS_OF_A_CORRECTION
    )


def _grouped(pairs: Iterable[tuple[Hashable, str]]) -> dict[Hashable, set[str]]:
    groups = defaultdict(set)
    for key, member in pairs:
        groups[key].add(member)
    return groups


def _spelled_out(history: Sequence[Judgment], arrived: Sequence[Judgment]) -> Iterator[Judgment]:
    """With a "not at all" for each sub-event that a row of links passed over, of those it can have seen."""
    ours, theirs = _versions(history), _versions(arrived)
    with_it, from_files = (
        _grouped(key for key, versions in subevents.items() if versions[0].source)
        for subevents in (theirs, ours)
    )
    answered = _grouped(
        ((one.event, one.post, one.annotator), one.subevent) for one in history if one.task == r.COVERAGE
    )
    linked = {one.key for one in arrived}
    listed = ours.keys() | theirs.keys()
    for one in arrived:
        if one.task != r.COVERAGE or (one.event, one.subevent) in listed:
            yield one
            continue
        seen = with_it[one.event] or answered[one.event, one.post, one.annotator] or from_files[one.event]
        if one.subevent != OTHERS or not seen:
            lacks = "no sub-events" if one.subevent == OTHERS else f"no sub-event {one.subevent!r}"
            raise InputError(
                f"{one.source} judges coverage in {one.event}, which has {lacks}. "
                "Import the tables of sub-events together with it."
            )
        spelled = (one._replace(subevent=id) for id in sorted(seen))
        yield from (each for each in spelled if each.key not in linked)
