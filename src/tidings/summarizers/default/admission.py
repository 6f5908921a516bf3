"""Whether the best candidate may be a line: it must be current, unread, and not said already."""

from collections.abc import Sequence
from functools import cached_property

from tidings.facts.changes import Changes, relate
from tidings.facts.count import CUMULATIVE, Count
from tidings.facts.figure import Figure
from tidings.facts.figures import latest_figures
from tidings.facts.statement import statement_of
from tidings.summarizers.task import Task

_LINES_A_FIGURE = 25
_MORE_THAN_AN_INCIDENT = 10  # "two injured at the school" is news whatever the toll


class Admission:
    """With `plenty` to choose from, a doubt is enough to pass a candidate over, as another takes its room."""

    def __init__(self, task: Task, changes: Changes, plenty: bool) -> None:
        self.task, self.changes, self.plenty = task, changes, plenty
        self.texts = task.units.table["text"]
        self.lines = 0
        self.given: list[Count] = []

    def admit(self, unit: int, alike: Sequence[int]) -> int | None:
        standing = self.changes.standing(unit)
        if standing.replaced and standing.replaced_by is not None:
            unit, standing = standing.replaced_by, self.changes.standing(standing.replaced_by)
        text = self.texts[unit]
        if standing.replaced or standing.known or any(relate(self.texts[at], text) == "same" for at in alike):
            return None
        if not self.plenty:
            return unit
        statement = statement_of(text)
        is_overtaken = not self.task.query and any(map(self._is_overtaken, statement.counts))
        repeats = statement.counts and not statement.states and all(map(self._is_given, statement.counts))
        return None if is_overtaken or repeats else unit

    def record(self, unit: int) -> None:
        self.lines += 1
        self.given += statement_of(self.texts[unit]).counts if self.plenty else ()

    def _is_given(self, count: Count) -> bool:
        """Whether a figure is given often enough: once, and once more for every 25 lines."""
        places = frozenset() if self._is_toll(count) else count.setting.places
        same = [other.setting.places for other in self.given if count.restates(other)]
        here = [theirs for theirs in same if not (places and theirs and places.isdisjoint(theirs))]
        return len(here) > self.lines // _LINES_A_FIGURE

    def _is_toll(self, count: Count) -> bool:
        toll = self._tolls.get(count.measure)
        return toll is not None and count.value == toll.value >= _MORE_THAN_AN_INCIDENT and count.total

    def _is_overtaken(self, count: Count) -> bool:
        """Whether it may be an early toll of the whole event, though its words do not prove that."""
        toll = self._tolls.get(count.measure)
        if (
            not toll
            or count.group
            or count.unit != toll.unit
            or (count.measure, count.value) in self._standing
        ):
            return False
        was_toll = any(count.value == claim.value for claim in toll.earlier)
        return (
            count.value < toll.value
            and (count.total or count.value >= _MORE_THAN_AN_INCIDENT)
            and (was_toll or not count.setting.local)
        )

    @cached_property
    def _figures(self) -> tuple[Figure, ...]:
        return latest_figures(self.task.units, self.task.earlier)

    @cached_property
    def _tolls(self) -> dict[str, Figure]:
        return {each.name: each for each in self._figures if each.scope is None and each.name in CUMULATIVE}

    @cached_property
    def _standing(self) -> set[tuple[str, float]]:
        """The lower values that are shown: a part's, and those still in dispute."""
        parts = {(each.name, each.value) for each in self._figures if each.scope}
        return parts | {(each.name, claim.value) for each in self._figures for claim in each.conflicts}
