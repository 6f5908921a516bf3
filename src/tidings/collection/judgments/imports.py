"""Adding judgments from elsewhere to a store. It is a union, so order and repetition are harmless."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from difflib import SequenceMatcher
from os import PathLike
from typing import Any

import polars as pl

from tidings.collection.events import Event
from tidings.collection.judgments import records as r
from tidings.collection.judgments.files import Incoming
from tidings.collection.judgments.records import Judgment
from tidings.collection.judgments.rows import OTHERS
from tidings.collection.judgments.store import opened
from tidings.collection.judgments.verdicts import settle
from tidings.errors import InputError
from tidings.result import Result

_LIKENESS_OF_A_CORRECTION = 0.8


@dataclass(frozen=True)
class Imported(Result):
    """What an import did, counted in answers, flags and sub-events."""

    report = "judgments"

    added: int
    changed: int  # replaced by a later word of the same annotator
    unchanged: int
    superseded: int  # the store had a later word, which stays
    skipped: Mapping[str, int]  # rows left out, by reason
    disputed: int  # disagreements that now wait to be settled

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def summary(self) -> str:
        counts = {"added": self.added, "changed": self.changed, "already there": self.unchanged}
        counts["older than the store's"] = self.superseded
        done = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count or what == "added")
        skipped = "".join(f" Skipped {count:,} {reason}." for reason, count in self.skipped.items())
        return f"Judgments: {done}.{skipped}" + f" Disagreements to settle: {self.disputed:,}." * bool(
            self.disputed
        )


def add_judgments(folder: str | PathLike[str], events: Iterable[Event], incoming: Incoming) -> Imported:
    """Add all of the judgments to the folder's store, or on an error none."""
    with opened(folder, write=True) as store:
        history = store.history()
        rows, imported = plan_import(history, events, incoming)
        store.append(rows)
    return imported


def plan_import(
    history: Sequence[Judgment], events: Iterable[Event], incoming: Incoming
) -> tuple[list[Judgment], Imported]:
    """The rows that a store with this history lacks, and the account. Nothing is written."""
    skipped = Counter(incoming.skipped)
    arrived = list(_placed(incoming.judgments, list(events), skipped))
    names = {one.annotator.casefold(): one.annotator for one in reversed([*history, *arrived])}
    arrived = [one._replace(annotator=names[one.annotator.casefold()]) for one in arrived]
    _check_subevents(history, arrived)
    arrived = list(_spelled_out(history, arrived))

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

    before, after = r.latest(history), r.latest([*history, *rows])
    outcomes = Counter(_outcome(before.get(key), one, after[key]) for key, one in r.latest(arrived).items())
    disputed = sum(len(event.disputed) for event in settle(after.values()).values())
    counts = {name: outcomes[name] for name in ("added", "changed", "unchanged", "superseded")}
    return rows, Imported(**counts, skipped=dict(skipped), disputed=disputed)


def _outcome(before: Judgment | None, arrived: Judgment, after: Judgment) -> str:
    if before is None:
        return "added"
    if before.content != after.content:
        return "changed"
    return "unchanged" if arrived.content == after.content else "superseded"


def _placed(
    judgments: Sequence[Judgment], events: Sequence[Event], skipped: Counter[str]
) -> Iterator[Judgment]:
    """Each judgment in its event. One that names none goes to every event where its post is a candidate."""
    spellings = {_plain(event.id): event.id for event in events} | {event.id: event.id for event in events}
    wanted = list({one.post for one in judgments})
    holders = _holders({event.id: event.documents.table for event in events}, wanted)
    candidacies = _holders({event.id: event.stages for event in events}, wanted)
    _refuse_posts(judgments, events)
    strangers: Counter[str] = Counter()
    for one in judgments:
        named = spellings.get(one.event) or spellings.get(_plain(one.event))
        if one.task == r.SUBEVENT and not one.event:
            raise InputError(
                f"{one.source} does not say which event its sub-events are in. Add a column named event, "
                "or import it together with the table that has one."
            )
        if one.event and not named:
            strangers[one.event] += 1
        elif named and (one.task == r.SUBEVENT or named in holders[one.post]):
            yield one._replace(event=named)
        elif not named and holders[one.post]:
            yield from (one._replace(event=id) for id in candidacies[one.post] or holders[one.post])
        else:
            skipped["for posts that are not in the collection"] += 1
    if strangers:
        names = ", ".join([*map(repr, list(strangers)[:3]), *["…"] * (len(strangers) > 3)])
        skipped[f"for events that are not in the collection ({names})"] = strangers.total()


def _plain(event: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", event).casefold().rstrip(".").split())


def _holders(tables: Mapping[str, pl.DataFrame | None], posts: list[str]) -> dict[str, list[str]]:
    """For each post, the events whose table has it."""
    found = defaultdict(list)
    for event, table in tables.items():
        for post in () if table is None else set(table["id"].filter(table["id"].is_in(posts))):
            found[post].append(event)
    return found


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
