"""Saving and undoing. A step is one action in the app, and never replaces what its page had not seen."""

from collections.abc import Callable, Iterable
from itertools import groupby

from tidings.collection.judgments.records import WITHDRAWN, Judgment, latest, time_after
from tidings.collection.judgments.store import Store
from tidings.errors import TidingsError


class ConflictError(TidingsError):
    def __init__(self) -> None:
        super().__init__("This was changed in another tab or by someone else. It is shown as it now stands.")


class Steps:
    """Rows of the store, to which steps are added. Undo passes over those that `is_own` refuses."""

    def __init__(
        self, store: Store, rows: list[Judgment], is_own: Callable[[Judgment], bool] = lambda _: True
    ) -> None:
        self._store, self._is_own, self.rows = store, is_own, rows
        self.current = latest(rows)

    def save(self, changes: Iterable[Judgment], *, renew: bool = False) -> None:
        """Add one step. Each change has the `number` of the row that its page saw under its key, or 0.

        A change that is there already is passed over, so a request may be sent twice. With `renew` it is
        stored again, with the present time.
        """
        rows = {}
        for change in changes:
            old = self.current.get(change.key)
            is_there = old.content == change.content if old else change.value == WITHDRAWN
            if is_there and not renew:
                continue
            is_vacant = old is None or old.value == WITHDRAWN
            if not ((old and change.number == old.number) or (is_vacant and not change.number)):
                raise ConflictError
            rows[change.key] = change
        self._append(rows.values(), self._store.next_number())

    def last(self) -> list[Judgment]:
        """The rows that an undo would take back: those of the last step that still stand."""
        undone = set()
        for step, rows in groupby(reversed(self.rows), key=lambda one: one.step):
            if step < 0:
                undone.add(-step)
            elif step and step not in undone:
                own = filter(self._is_own, rows)
                if standing := [one for one in own if self.current[one.key].content == one.content]:
                    return standing[::-1]
        return []

    def undo(self, step: int) -> list[Judgment]:
        """Put back what stood before the last step, which must be the one that the page names."""
        rows = self.last()
        if not rows or rows[0].step != step:
            raise ConflictError
        before = latest(one for one in self.rows if one.number < step)
        self._append((before.get(one.key, one._replace(value=WITHDRAWN, repeats="")) for one in rows), -step)
        return rows

    def _append(self, rows: Iterable[Judgment], step: int) -> None:
        timed = [one._replace(time=time_after(self.current.get(one.key))) for one in rows]
        added = self._store.append(timed, step)
        self.rows += added
        self.current |= latest(added)
