"""What a team's judgments come to: a ruling, or else the answer that all who answered gave."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import NamedTuple

from tidings.collection.judgments.records import (
    ANSWERS,
    COVERAGE,
    KNOWN,
    NEW,
    REMOVED,
    RESTORED,
    SUBEVENT,
    Item,
    Judgment,
    standing,
)
from tidings.collection.judgments.store import Store, opened


class SubEvent(NamedTuple):
    id: str
    date: str | None  # as 2025-03-14
    text: str


class Votes(NamedTuple):
    """All that stands on one item."""

    answers: Sequence[Judgment]
    ruling: Judgment | None

    @property
    def divided(self) -> bool:
        return len({answer.value for answer in self.answers}) > 1

    @property
    def verdict(self) -> Judgment | None:
        """None while the annotators differ and no one has ruled."""
        if self.ruling or self.divided:
            return self.ruling
        return self.answers[0]

    @property
    def is_outdated(self) -> bool:
        """Whether the annotators have come to agree against the ruling since it was made."""
        ruling = self.ruling
        if ruling is None or self.divided or not self.answers or self.answers[0].value == ruling.value:
            return False
        return any(one.time > ruling.time if one.time else one.number > ruling.number for one in self.answers)

    @property
    def needs_ruling(self) -> bool:
        return self.verdict is None or self.is_outdated


@dataclass(frozen=True)
class Settled:
    """One event's verdicts. What is unjudged or disputed is in none of them."""

    known: dict[str, str | None] = field(default_factory=dict)  # post -> the post that it repeats, if named
    new: set[str] = field(default_factory=set)
    restored: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)  # the filter's removals that were confirmed
    subevents: list[SubEvent] = field(default_factory=list)  # by date; the undated come last
    coverage: dict[tuple[str, str], str] = field(default_factory=dict)  # by post and sub-event
    disputed: list[Item] = field(default_factory=list)
    outdated: list[Item] = field(default_factory=list)  # ruled one way, and since agreed the other

    def keeps(self, post: str, filtered: bool) -> bool:
        """Whether a candidate is in the gold, given whether the automatic filter removed it."""
        return post not in self.known and (not filtered or post in self.restored)


def votes_by_item(judgments: Sequence[Judgment]) -> dict[Item, Votes]:
    """Standing answers by item, without those on a sub-event that was removed."""
    listed = {(judgment.event, judgment.subevent) for judgment in judgments if judgment.task == SUBEVENT}
    groups = defaultdict(list)
    for judgment in judgments:
        if judgment.task in ANSWERS and (
            judgment.task != COVERAGE or (judgment.event, judgment.subevent) in listed
        ):
            groups[judgment.item].append(judgment)
    return {
        item: Votes(
            [one for one in group if not one.ruling], next((one for one in group if one.ruling), None)
        )
        for item, group in groups.items()
    }


def settle(history: Iterable[Judgment]) -> Mapping[str, Settled]:
    """Each event's verdicts. Any other event's id gives empty ones."""
    judgments = standing(history)
    events: dict[str, Settled] = defaultdict(Settled)
    for one in sorted((one for one in judgments if one.task == SUBEVENT), key=lambda one: one.date or "~"):
        events[one.event].subevents.append(SubEvent(one.subevent, one.date or None, one.text))
    for item, votes in votes_by_item(judgments).items():
        task, event, post, subevent = item
        if votes.is_outdated:
            events[event].outdated.append(item)
        if (verdict := votes.verdict) is None:
            events[event].disputed.append(item)
        elif task == COVERAGE:
            events[event].coverage[post, subevent] = verdict.value
        elif verdict.value == KNOWN:
            events[event].known[post] = max(one.repeats for one in (verdict, *votes.answers)) or None
        elif verdict.value == NEW:
            events[event].new.add(post)
        elif verdict.value == RESTORED:
            events[event].restored.add(post)
        elif verdict.value == REMOVED:
            events[event].removed.add(post)
    return events


def gold_verdicts(store: Store, event: str) -> Settled:
    """Just enough of an event's verdicts to give its gold and its sub-events, which is far quicker."""
    return settle([*store.gold_history(event), *store.history(event=event, task=SUBEVENT)])[event]


def settled(folder: str | PathLike[str]) -> Mapping[str, Settled]:
    """The verdicts in a collection's folder, by event."""
    with opened(folder) as store:
        return settle(store.history())
