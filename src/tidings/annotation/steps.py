"""Saving and undoing. A step is one action in the app; no step replaces what its page had not seen."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from tidings.collection.judgments.records import WITHDRAWN, Judgment, Key, latest, time_after
from tidings.collection.judgments.store import Store
from tidings.errors import TidingsError


class ConflictError(TidingsError):
    """The page was behind the store."""

    def __init__(self) -> None:
        super().__init__("This was changed in another tab or by someone else. It is shown as it now stands.")


def save(
    store: Store,
    current: Mapping[Key, Judgment],
    changes: Sequence[tuple[Judgment, int]],
    *,
    renew: bool = False,
) -> None:
    """Add one step. Each change comes with the number of the row that its page saw, or 0.

    A change that is already there is passed over, so a request may be sent twice. With `renew` it is
    stored again, with today's time.
    """
    rows = {}
    for change, seen in changes:
        old = current.get(change.key)
        is_there = old.content == change.content if old else change.value == WITHDRAWN
        if is_there and not renew:
            continue
        is_vacant = old is None or old.value == WITHDRAWN
        if not ((old and seen == old.number) or (is_vacant and not seen)):
            raise ConflictError
        rows[change.key] = change._replace(time=time_after(old))
    store.append(rows.values(), step=store.next_number())


def last_step(history: Sequence[Judgment], annotator: str) -> list[Judgment]:
    """The rows that an undo would take back: those of the annotator's last step that still stand."""
    current = latest(history)
    undone = {-one.step for one in history if one.step < 0}
    for step, rows in groupby(reversed(history), key=lambda one: one.step):
        if step > 0 and step not in undone:
            own = [
                one for one in rows if one.annotator == annotator and current[one.key].content == one.content
            ]
            if own:
                return own[::-1]
    return []


def undo(store: Store, history: Sequence[Judgment], annotator: str, step: int) -> list[Judgment]:
    """Put back what stood before the annotator's last step, which must be the one that the page names."""
    rows = last_step(history, annotator)
    if not rows or rows[0].step != step:
        raise ConflictError
    current, before = latest(history), latest(one for one in history if one.number < step)
    store.append(
        (
            before.get(one.key, one._replace(value=WITHDRAWN, repeats=""))._replace(
                time=time_after(current[one.key])
            )
            for one in rows
        ),
        step=-step,
    )
    return rows
