"""The team's verdict on each item: its ruling, or else the answer that all who answered gave."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike

from tidings.collection.judgments import records as r
from tidings.collection.judgments.store import read_history


@dataclass(frozen=True)
class SubEvent:
    id: str
    date: str | None  # as 2025-03-14
    text: str


@dataclass
class Votes:
    """The standing answers on one item, and its ruling."""

    answers: list[r.Judgment]
    ruling: r.Judgment | None = None

    @property
    def divided(self) -> bool:
        return len({answer.value for answer in self.answers}) > 1

    @property
    def verdict(self) -> r.Judgment | None:
        """None while the annotators differ and no one has ruled."""
        return self.ruling if self.ruling or self.divided else self.answers[0]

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
class Verdicts:
    """One event's verdicts. An item that is unjudged or disputed has none."""

    known: dict[str, str | None] = field(default_factory=dict)  # post -> the post that it repeats, if named
    new: set[str] = field(default_factory=set)
    restored: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)  # the filter's removals that were confirmed
    subevents: list[SubEvent] = field(default_factory=list)  # by date; the undated come last
    coverage: dict[tuple[str, str], str] = field(default_factory=dict)  # by post and sub-event
    disputed: list[r.Item] = field(default_factory=list)
    outdated: list[r.Item] = field(default_factory=list)  # ruled one way, and since agreed the other

    def reported(self, post: str) -> list[SubEvent]:
        """The sub-events that a post covers wholly or partly."""
        return [one for one in self.subevents if self.coverage.get((post, one.id)) in (r.WHOLE, r.PARTLY)]


def votes_by_item(standing: Sequence[r.Judgment]) -> dict[r.Item, Votes]:
    """Standing answers by item, without those on a sub-event that was removed."""
    listed = {(one.event, one.subevent) for one in standing if one.task == r.SUBEVENT}
    votes: dict[r.Item, Votes] = defaultdict(lambda: Votes([]))
    for one in standing:
        if one.task not in r.ANSWERS or (one.task == r.COVERAGE and (one.event, one.subevent) not in listed):
            continue
        if one.ruling:
            votes[one.item].ruling = one
        else:
            votes[one.item].answers.append(one)
    return votes


def settle(history: Iterable[r.Judgment]) -> Mapping[str, Verdicts]:
    """Each event's verdicts. The id of an event with no judgments gives empty ones."""
    standing = r.standing(history)
    events: dict[str, Verdicts] = defaultdict(Verdicts)
    for one in sorted((one for one in standing if one.task == r.SUBEVENT), key=lambda one: one.date or "~"):
        events[one.event].subevents.append(SubEvent(one.subevent, one.date or None, one.text))
    for item, votes in votes_by_item(standing).items():
        task, id, post, subevent = item
        event = events[id]
        if votes.is_outdated:
            event.outdated.append(item)
        if (verdict := votes.verdict) is None:
            event.disputed.append(item)
        elif task == r.COVERAGE:
            event.coverage[post, subevent] = verdict.value
        elif verdict.value == r.KNOWN:
            event.known[post] = max(one.repeats for one in (verdict, *votes.answers)) or None
        else:
            {r.NEW: event.new, r.RESTORED: event.restored, r.REMOVED: event.removed}[verdict.value].add(post)
    return events


def read_verdicts(folder: str | PathLike[str]) -> Mapping[str, Verdicts]:
    """The verdicts in a collection's folder, by event."""
    return settle(read_history(folder))
