"""The verdict on one measure in one scope: what is current, what it replaced, and what disputes it."""

from collections.abc import Sequence
from dataclasses import dataclass

from tidings.facts.count import CUMULATIVE, SAME_SHOCK, Count
from tidings.facts.values import Report, Value, group_values, middle
from tidings.facts.weighing import LEAP, current_value


@dataclass(frozen=True)
class Verdict:
    """Each firm value is current, earlier, a conflict or one of the others."""

    current: Value
    earlier: list[Value]  # current in their day, oldest first
    conflicts: list[Value]  # neither current nor out of date
    others: list[Value]  # stale, overruled, or of some part of the event

    loose: list[Report]  # fears, ranges and "dozens", where there is something firmer

    @classmethod
    def on(cls, reports: Sequence[Report]) -> "Verdict":
        """Weigh reports in time order. Fears and "dozens" count only where there is nothing firmer."""
        exact = [report for report in reports if not report.count.vague]
        weighed = [report for report in exact if not report.count.hedged] or exact or reports
        loose = [report for report in reports if report.count.hedged or report.count.vague] * (
            weighed is not reports
        )
        values = group_values(weighed)
        current = current_value(values)
        rest = [value for value in values if value is not current]
        if current.count.measure == "magnitude":
            rest = [
                value for value in rest if abs(value.size - current.size) <= SAME_SHOCK or _revised(current)
            ]
        conflicts = [value for value in rest if _disputes(value, current)]
        rest = [value for value in rest if value not in conflicts]
        earlier = _history(rest, current)
        return cls(current, earlier, conflicts, [value for value in rest if value not in earlier], loose)

    def holds(self, count: Count) -> bool:
        """Whether a count gives the current value."""
        return count.restates(self.current.count) and (not count.vague or self.current.count.vague)

    def outdates(self, count: Count, rank: int, plain: bool) -> bool:
        """Whether the current value replaces another count. A `plain` one names no lesser place."""
        current = self.current

        def among(values: list[Value]) -> bool:
            return any(count.size == value.size or count.restates(value.count) for value in values)

        if count.vague:  # "dozens" is passed by 400; "hundreds" is still true of it
            passed = count.measure in CUMULATIVE and current.size >= 8 * count.size
            return passed and plain and not current.count.hedged
        if among(self.conflicts) or current.count.vague or current.count.hedged > count.hedged:
            return False
        if among(self.earlier):
            return True
        if not plain:
            return False
        if count.measure == "magnitude":
            return among(self.others)
        if count.measure not in CUMULATIVE or count.size > current.size:
            return rank < current.first or (among(self.others) and not count.hedged)
        # Far below the toll of its day, it is more likely one incident's than stale.
        then = max((value.size for value in (*self.earlier, current) if value.first < rank), default=0)
        return count.total or bool(count.setting.titles) or count.size * LEAP >= then


def _revised(value: Value) -> bool:
    return len(value.reports) == 1 and value.count.revised


def _disputes(value: Value, current: Value) -> bool:
    """Whether a value is still being reported against the current one, and is not merely stale."""
    if value.reports[-1].rank < current.first or value.count.restates(current.count):
        return False
    if value.count.measure == "magnitude":
        return (
            value.reports[-1].rank > current.reports[-1].rank
            and value.support(current.first) * LEAP >= current.support()
        )
    stale = value.first < current.first or not value.current
    if stale and (
        value.size < current.size or value.count.measure not in CUMULATIVE or current.count.revised
    ):
        return False
    if value.size > current.size and not stale and value.trusted:
        return value.reports[-1].rank > current.reports[-1].rank or value.size <= LEAP * current.size
    if not current.size / LEAP <= value.size <= current.size * LEAP:
        return False
    since = middle([current])
    return value.support(since) * LEAP >= current.support(since) + (value.size < current.size)


def _history(values: list[Value], current: Value) -> list[Value]:
    """The values that were current in their day: the best-supported rising run, and what was corrected."""
    before = [
        value for value in values if value.first < current.first or not (value.current or current.current)
    ]
    if current.count.measure not in CUMULATIVE:
        return [value for value in before if value.support() * 10 >= current.support()]
    if not current.current:  # with no clock, a tiny value may as well be one country's as the first
        before = [
            value
            for value in before
            if value.size * 100 >= current.size or value.count.total or not value.size
        ]
        before.sort(key=lambda value: (value.size > current.size, value.size))
    runs: list[tuple[int, list[Value]]] = [(0, [])]
    for value in before:
        if value.size < current.size and not value.count.revised:
            weight, run = max((r for r in runs if not r[1] or r[1][-1].size < value.size), key=lambda r: r[0])
            runs.append((weight + value.support(), [*run, value]))
    rising = max(reversed(runs), key=lambda run: run[0])[1]

    def corrected(value: Value) -> bool:
        believed = value.support() * LEAP >= max(current.support(), 2 * LEAP * (len(values) > 4))
        return believed and current.size < value.size <= 2 * LEAP * current.size

    return [value for value in before if value in rising or value.count.revised or corrected(value)]
