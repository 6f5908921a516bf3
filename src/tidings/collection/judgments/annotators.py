"""Renaming, merging and removing annotators. Each adds rows, so that a merge of copies learns of it."""

from collections.abc import Iterator, Sequence

from tidings.collection.judgments import records as r
from tidings.collection.judgments.records import Judgment
from tidings.errors import UsageError, unknown


def own_work(history: Sequence[Judgment]) -> dict[str, list[Judgment]]:
    """Each annotator's standing answers and flags. Rulings and sub-events are the team's."""
    work: dict[str, list[Judgment]] = {}
    for one in r.standing(history):
        if not one.ruling and one.task != r.SUBEVENT:
            work.setdefault(one.annotator, []).append(one)
    return work


def _work_of(history: Sequence[Judgment], typed: str) -> list[Judgment]:
    work = own_work(history)
    if (name := r.annotator_name(typed, work)) not in work:
        raise unknown("annotator", typed, sorted(work))
    return work[name]


def removal(history: Sequence[Judgment], name: str) -> list[Judgment]:
    """The rows that withdraw all of an annotator's work."""
    return [one._replace(value=r.WITHDRAWN, time=r.time_after(one)) for one in _work_of(history, name)]


def renaming(history: Sequence[Judgment], old: str, new: str) -> Iterator[Judgment]:
    """The rows that move `old`'s work to `new`. Where both answered, what reached the store last stands."""
    work, current = _work_of(history, old), r.latest(history)
    new = r.annotator_name(new, (one.annotator for one in history))
    if new == work[0].annotator:
        raise UsageError(f"{old} and {new} are one name already: letter case does not count.")
    yield from removal(history, old)
    for one in work:
        moved = one._replace(annotator=new)
        rival = current.get(moved.key)
        if rival is None or rival.value == r.WITHDRAWN or rival.number < one.number:
            yield moved._replace(time=r.time_after(rival)) if rival and rival.time > one.time else moved
