"""Tying imported judgments to a collection's events, posts and sub-events, or refusing them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher

import polars as pl

from tidings.collection.events import Event
from tidings.collection.judgments import records as r
from tidings.collection.judgments.incoming import OTHERS
from tidings.collection.judgments.records import Judgment
from tidings.collection.names import folded
from tidings.errors import InputError

_LIKENESS_OF_A_CORRECTION = 0.8
# What browsers and file managers add to the name of a second copy.
_COPY_MARK = re.compile(r"(?i)^copy of |(?: ?\(\d{1,2}\)|[ -]+\(?copy(?: \d+)?\)?)+$")
_NUMBERED = re.compile(r"[ _-]\d{1,2}$")  # a copy only if the rest is a known name: "coder 2" is usual


def place_in_events(
    judgments: Sequence[Judgment], events: Sequence[Event]
) -> tuple[list[Judgment], list[tuple[Judgment, str]]]:
    """Each judgment in its event; and those that have no place, each with the reason.

    One that names no event goes to every event where its post is a candidate.
    """
    _refuse_posts_as_subevents(judgments, events)
    spellings = {folded(event.id): event.id for event in events} | {event.id: event.id for event in events}
    order = {event.id: {id: at for at, id in enumerate(event.candidates["id"])} for event in events}
    posts = {id for event in events for id in event.documents.table["id"]}
    placed: list[Judgment] = []
    skipped = [(one, "with no answer") for one in judgments if not one.task]
    for one in (one for one in judgments if one.task):
        if one.task == r.SUBEVENT and not one.event:
            raise InputError(
                f"{one.source} does not say which event its sub-events are in. Add a column named event, "
                "or import it together with the table that has one."
            )
        named = spellings.get(one.event) or spellings.get(folded(one.event))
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


def _refuse_posts_as_subevents(judgments: Sequence[Judgment], events: Sequence[Event]) -> None:
    """A table of posts whose answers were never filled in has the columns of a table of sub-events."""
    undated = (one for one in judgments if one.task == r.SUBEVENT and not one.time)
    files = {(one.subevent, one.text): one.source for one in undated}
    for event in events if files else ():
        posts = event.documents.table.filter(pl.col("id").is_in([id for id, _ in files]))
        for post in files.keys() & posts.select("id", "text").rows():
            raise InputError(f"{files[post]} lists posts, but no answers. Fill in a column named new.")


def refuse_copied_files(judgments: Sequence[Judgment], from_files: set[str], known: Collection[str]) -> None:
    """Refuse a new annotator named by a file like `Ann (1).csv`: it may be Ann's, or another person's."""
    names = {name.casefold() for name in (*known, *from_files)}
    files = {one.annotator: one.source for one in judgments if one.task != r.SUBEVENT}
    for name in sorted(from_files.intersection(files).difference(known)):
        unnumbered = _NUMBERED.sub("", name)
        is_numbered = unnumbered != name and unnumbered.casefold() in names
        if (original := unnumbered if is_numbered else _COPY_MARK.sub("", name)) != name:
            raise InputError(
                f"{files[name]} is named like a second copy of a file, so it is not clear whose answers it "
                f"holds: {original}'s, or someone else's. "
                "Rename the file, or name its annotator with --annotator."
            )


def link_to_subevents(history: Sequence[Judgment], arrived: Sequence[Judgment]) -> Iterator[Judgment]:
    """The judgments, with `OTHERS` replaced by each sub-event that its annotator can have seen.

    Those are the ones imported with it; or else those already answered; or else any that came from a file.
    """
    ours, theirs = _subevent_versions(history), _subevent_versions(arrived)
    for event in theirs:
        for id in filter(ours[event].__contains__, theirs[event]):
            _check_same_subevent(ours[event][id], theirs[event][id])
    answered = defaultdict(set)
    for one in history:
        if one.task == r.COVERAGE:
            answered[one.event, one.post, one.annotator].add(one.subevent)
    given = {one.key for one in arrived}
    for one in arrived:
        if one.task != r.COVERAGE or one.subevent in ours[one.event] or one.subevent in theirs[one.event]:
            yield one
            continue
        imported, stored = (
            {id for id, versions in side[one.event].items() if versions[0].source} for side in (theirs, ours)
        )
        seen = imported or answered[one.event, one.post, one.annotator] or stored
        if one.subevent != OTHERS or not seen:
            lacks = "no sub-events" if one.subevent == OTHERS else f"no sub-event {one.subevent!r}"
            raise InputError(
                f"{one.source} judges coverage in {one.event}, which has {lacks}. "
                "Import the tables of sub-events together with it."
            )
        answers = (one._replace(subevent=id) for id in sorted(seen))
        yield from (answer for answer in answers if answer.key not in given)


def _subevent_versions(judgments: Sequence[Judgment]) -> dict[str, dict[str, list[Judgment]]]:
    """The rows of the sub-events, by event and then by id."""
    found: dict[str, dict[str, list[Judgment]]] = defaultdict(dict)
    for one in judgments:
        if one.task == r.SUBEVENT:
            found[one.event].setdefault(one.subevent, []).append(one)
    return found


def _check_same_subevent(stored: Sequence[Judgment], arrived: Sequence[Judgment]) -> None:
    """Answers point at a sub-event's id, so the id may take a correction but not another sub-event."""
    first = stored[0]
    if first.subevent == r.subevent_id(first.date, first.text):
        return
    pairs = (
        SequenceMatcher(None, old.text[:500], new.text[:500], False) for old in stored for new in arrived
    )
    if all(pair.ratio() < _LIKENESS_OF_A_CORRECTION for pair in pairs):
        raise InputError(
            f"{arrived[0].source or 'The other store'}: in {first.event}, the id {first.subevent!r} is "
            f"already that of {first.text!r}. Give the new sub-event another id, or reword the old one."
        )
