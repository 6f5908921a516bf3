"""Whether the best candidate may be a line: it must be current, unread, and not said already."""

from collections.abc import Collection, Mapping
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

    def __call__(self, unit: int, chosen: Mapping[int, bool]) -> int | None:
        """The unit, one that replaces it, or None. `chosen` says of each line whether the two are alike."""
        standing = self.changes.standing(unit)
        if standing.replaced and standing.replaced_by is not None:
            unit, standing = standing.replaced_by, self.changes.standing(standing.replaced_by)
        alike = (self.texts[other] for other, is_alike in chosen.items() if is_alike)
        if (
            standing.replaced
            or standing.known
            or any(relate(each, self.texts[unit]) == "same" for each in alike)
        ):
            return None
        return None if self.plenty and (self._is_overtaken(unit) or self._repeats(unit, chosen)) else unit

    def _repeats(self, unit: int, chosen: Collection[int]) -> bool:
        """Whether all its figures are given often enough: once, and once more for every 25 lines."""
        statement = statement_of(self.texts[unit])
        if not statement.counts or statement.states:
            return False
        given = [count for other in chosen for count in statement_of(self.texts[other]).counts]
        most = len(chosen) // _LINES_A_FIGURE
        return all(sum(map(count.restates, given)) > most for count in statement.counts)

    def _is_overtaken(self, unit: int) -> bool:
        """Whether it gives a toll that may be an early one, though its words do not prove that."""
        time = self.task.units.table["time"][unit]

        def lags(count: Count, figure: Figure) -> bool:
            is_older = time and (latest := figure.current.quote.time) and time < latest
            is_toll = count.total or count.value >= _MORE_THAN_AN_INCIDENT
            return bool(is_older) and is_toll and count.unit == figure.unit and count.value < figure.value

        return not self.task.query and any(
            lags(count, self._tolls[count.measure])
            for count in statement_of(self.texts[unit]).counts
            if count.measure in self._tolls
            and not (count.group or count.setting.local or (count.measure, count.value) in self._parts)
        )

    @cached_property
    def _figures(self) -> tuple[Figure, ...]:
        return latest_figures(self.task.units, self.task.earlier)

    @cached_property
    def _tolls(self) -> dict[str, Figure]:
        return {each.name: each for each in self._figures if each.scope is None and each.name in CUMULATIVE}

    @cached_property
    def _parts(self) -> set[tuple[str, float]]:
        return {(each.name, each.value) for each in self._figures if each.scope}
