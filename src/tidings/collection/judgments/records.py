"""One judgment, and which of many is the current one."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

from tidings.errors import InputError

REDUNDANCY, FILTER, COVERAGE, SUBEVENT, FLAG = "redundancy", "filter", "coverage", "subevent", "flag"
NEW, KNOWN, RESTORED, REMOVED, LISTED = "new", "known", "restored", "removed", "listed"
WHOLE, PARTLY, NONE = "whole", "partly", "none"
WITHDRAWN = "withdrawn"  # takes an earlier judgment back

ANSWERS = {REDUNDANCY: (NEW, KNOWN), FILTER: (RESTORED, REMOVED), COVERAGE: (NONE, PARTLY, WHOLE)}
VALUES = ANSWERS | {SUBEVENT: (LISTED,), FLAG: tuple(ANSWERS)}  # a flag names the task that it was raised in

LONGEST_NAME, LONGEST_TEXT = 80, 10_000

Item: TypeAlias = tuple[str, str, str, str]  # task, event, post and sub-event
Key: TypeAlias = tuple[str, str, str, str, str]  # the same, and the annotator


class Judgment(NamedTuple):
    """A row of the store: an answer, a flag or a version of a sub-event. What does not apply is empty."""

    task: str
    event: str
    post: str = ""
    subevent: str = ""
    value: str = ""
    annotator: str = ""
    ruling: bool = False  # it settles a disagreement, and outranks the annotators' answers
    repeats: str = ""  # the earlier post that a known one repeats
    text: str = ""  # a sub-event's words, or a flag's note
    date: str = ""
    start: int | None = None  # the flagged words of the post, in code points
    end: int | None = None
    time: str = ""  # UTC, of fixed width. A file's row may have none, and then gives way to any that has
    source: str = ""  # the file that it was imported from
    number: int = 0  # its place in this store; before that, its row in its file, or the row that it replaces
    step: int = 0  # the action in the app that made it; an undo has the negative of the step that it undid

    @property
    def item(self) -> Item:
        """What was judged."""
        return self[:4]

    @property
    def key(self) -> Key:
        """What a later judgment must share to replace this one. Rulings and sub-events are the team's."""
        task, event, post, subevent, _, annotator, ruling = self[:7]
        return task, event, post, subevent, "" if ruling or task == SUBEVENT else annotator

    @property
    def content(self) -> tuple[object, ...]:
        """What was said, whoever said it and when."""
        return self.value, self.repeats, self.text, self.date, self.start, self.end


def is_valid(task: str, value: str) -> bool:
    return task in VALUES and value in (*VALUES[task], WITHDRAWN)


def latest(history: Iterable[Judgment]) -> dict[Key, Judgment]:
    """The last judgment under each key, by time and then by order. Keys come in order of first mention."""
    found: dict[Key, Judgment] = {}
    for judgment in history:
        key = judgment.key
        if key not in found or judgment.time >= found[key].time:
            found[key] = judgment
    return found


def standing(history: Iterable[Judgment]) -> list[Judgment]:
    """The judgments that were neither replaced nor withdrawn."""
    return [judgment for judgment in latest(history).values() if judgment.value != WITHDRAWN]


def grouped(judgments: Iterable[Judgment], *fields: str) -> dict[Any, list[Judgment]]:
    """The judgments by the value of one field, or by the tuple of several. Any other key has none."""
    groups, key = defaultdict(list), attrgetter(*fields)
    for judgment in judgments:
        groups[key(judgment)].append(judgment)
    return groups


def by_annotator(history: Iterable[Judgment]) -> dict[str, list[Judgment]]:
    """Each annotator's standing answers and flags, without the team's rulings and sub-events."""
    return grouped((one for one in standing(history) if not one.ruling and one.task != SUBEVENT), "annotator")


def mergeable(history: Sequence[Judgment]) -> list[Judgment]:
    """The rows that another store can take. Those with no time have no order, so only the last is kept."""
    undated = latest(one for one in history if not one.time)
    return [one for one in history if one.time or undated[one.key] is one]


def time_after(old: Judgment | None) -> str:
    """Now; or just after the row to be replaced, if its clock was ahead of ours."""
    time = datetime.now(UTC)
    if old and old.time:
        time = max(time, datetime.fromisoformat(old.time) + timedelta(microseconds=1))
    return time.strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def annotator_name(typed: str, known: Iterable[str] = ()) -> str:
    """A name in its known spelling, so that `ann ` and `Ann` are one person."""
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise InputError(f"An annotator's name takes 1 to {LONGEST_NAME} printable characters.")
    return next((other for other in known if other.casefold() == name.casefold()), name)


def subevent_id(date: str, text: str) -> str:
    """An id made from the content, so that two copies of a collection never give one id to two things."""
    content = unicodedata.normalize("NFC", f"{date} {text}")
    return "s-" + hashlib.sha256(content.encode("utf-8", "replace")).hexdigest()[:10]
