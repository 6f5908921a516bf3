"""Which of the values reported for one thing is the current one.

Neither the last, the largest nor the most repeated will do. A toll grows, so a lower value is stale if it was
around before the higher one; if it is new, and takes over from the higher one, it is a correction.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tidings.facts.counts import CUMULATIVE, Count

_LEAP = 3  # times the last well-supported value, past which one witness is not enough
_CROWD = 5  # witnesses who go on giving other values, against whom one witness is not enough


@dataclass(frozen=True)
class Report:
    """A count in its place in the stream."""

    count: Count
    entry: int
    rank: int
    witness: str  # copies, and one author's posts, share this
    author: str | None
    attributed: bool
    dated: bool  # it has a time, or it follows what the reader has read


@dataclass(eq=False)
class Value:
    """The reports of one value, in time order, and the first report of each witness."""

    reports: list[Report] = field(default_factory=list)
    witnesses: list[Report] = field(default_factory=list)

    def add(self, report: Report) -> None:
        self.reports.append(report)
        if all(
            w.witness != report.witness and (w.author is None or w.author != report.author)
            for w in self.witnesses
        ):
            self.witnesses.append(report)

    @property
    def count(self) -> Count:
        return self.reports[0].count

    @property
    def size(self) -> float:
        return self.count.size

    @property
    def first(self) -> int:
        return self.reports[0].rank

    def support(self, since: int = -1) -> int:
        return sum(witness.rank >= since for witness in self.witnesses)


@dataclass(frozen=True)
class Verdict:
    """The current value, those that it replaced, and those that are neither current nor out of date."""

    current: Value
    earlier: list[Value]
    conflicts: list[Value]
    others: list[Value]  # stale, overruled or of some part of the event

    def holds(self, count: Count) -> bool:
        """Whether a count gives the current value."""
        return count.restates(self.current.count) or any(r.count is count for r in self.current.reports)

    def outdates(self, count: Count, rank: int, plain: bool) -> bool:
        """Whether the current value replaces a count that is not it. `plain`: it names no lesser place."""
        current = self.current

        def among(values: list[Value]) -> bool:
            return any(count.size == value.size or count.restates(value.count) for value in values)

        if among(self.conflicts) or current.count.vague or current.count.restates(count):
            return False
        if among(self.earlier) and not count.vague:
            return True
        if not plain or count.measure == "magnitude" or (current.count.hedged and not count.hedged):
            return False
        if count.measure not in CUMULATIVE:
            return rank < current.first or among(self.others)
        if count.size > current.size:
            return rank < current.first or (among(self.others) and not count.hedged)
        # Far below the toll of its day, it is more likely one incident's than stale.
        then = max((value.size for value in (*self.earlier, current) if value.first < rank), default=0)
        return count.total or bool(count.titles) or count.size * _LEAP >= then


def weigh(reports: Sequence[Report]) -> Verdict:
    """The verdict on the reports of one measure in one scope, which are in time order."""
    firm = [r for r in reports if not r.count.hedged and not r.count.vague]
    values = _values(firm or [r for r in reports if not r.count.vague] or reports)
    measure = values[0].count.measure
    if measure == "magnitude":
        current, values = _main_shock(values)
    else:
        current = _highest_standing(values) if measure in CUMULATIVE else _newest_standing(values)
    conflicts = [value for value in values if value is not current and _disputes(value, current, values)]
    earlier = _history([value for value in values if value not in conflicts], current)
    others = [value for value in values if value not in (current, *earlier, *conflicts)]
    return Verdict(current, earlier, conflicts, others)


def _values(reports: Sequence[Report]) -> list[Value]:
    """Reports grouped by value, in order of first report. "Over 700" after "714" is 714 again."""
    exact: dict[float, Value] = {}
    for report in reports:
        count = report.count
        value = exact.get(count.size)
        if value is None and (count.qualifier or count.unit):
            value = next((v for v in reversed(exact.values()) if count.restates(v.count)), None)
        (value or exact.setdefault(count.size, Value())).add(report)
    return list(exact.values())


def _highest_standing(values: list[Value]) -> Value:
    ranked = sorted(values, key=lambda value: -value.size)
    for at, value in enumerate(ranked):
        lower = ranked[at + 1 :]
        if not (_corrected(value, lower) or _unconfirmed(value, lower)):
            return value
    return ranked[-1]


def _corrected(value: Value, lower: list[Value]) -> bool:
    """Whether a lower value has taken over from this one."""
    newer = [other for other in lower if other.first > value.first]
    for other in lower:
        for report in other.reports:
            retracted = (
                report.dated
                and report.author is not None
                and other in newer
                and any(r.author == report.author and r.rank < report.rank for r in value.reports)
                and other.size * _LEAP >= value.size
            )
            said = (
                report.count.revised
                and (report.rank > value.first or not report.dated)
                and other.size * 10 >= value.size
            )
            if (
                (said or retracted)
                and other.support(report.rank) + said > value.support(report.rank)
                and (said or other.support() * _LEAP >= value.support())
            ):
                return True
    for other in newer:
        if not other.reports[0].dated:
            continue
        near = other.size * _LEAP >= value.size
        rivals, own = other.support(), value.support(other.first)
        if near and rivals >= 2 and rivals > 2 * own and rivals * _LEAP >= value.support():
            return True
        if near and rivals == value.support() == 1 and other.reports[0].attributed and len(lower) <= 2:
            return True
    # The toll of something else stays put while this event's climbs beneath it.
    climbing = [other for other in newer if other.support() >= 2 and other.reports[0].dated]
    return (
        len(climbing) >= 2
        and sum(other.support() for other in climbing)
        > value.support(climbing[0].first) + value.support() / 2
    )


def _unconfirmed(value: Value, lower: list[Value]) -> bool:
    """Whether a value has too few witnesses for how far it stands from the others."""
    support = value.support()
    since = sum(other.support(value.first) for other in lower)
    settled = next((other for other in lower if other.support() >= 2), None)
    if settled is None:
        return (
            support == 1
            and bool(lower)
            and value.size > 100 * max(lower[0].size, 5)
            and not value.reports[0].attributed
        )
    leap = value.size / max(settled.size, 3)
    if support == 1:
        trusted = value.reports[0].attributed or value.count.total
        if leap > _LEAP:
            return since >= 2 or not trusted or leap > 10 * _LEAP
        return since >= _CROWD * (3 if leap < 1.3 else 1) or (
            leap > 1.5 and settled.support() >= _CROWD and not trusted
        )
    return (
        since >= _CROWD * support * (1 if leap > _LEAP else 2)
        and value.support(_middle(lower, value.first)) <= (leap > _LEAP) * support
    )


def _middle(values: list[Value], since: int) -> int:
    ranks = sorted(w.rank for value in values for w in value.witnesses if w.rank >= since)
    return ranks[len(ranks) // 2]


def _newest_standing(values: list[Value]) -> Value:
    """For what may rise or fall: the newest value that the others have not outlasted."""
    for value in reversed(values):
        others = [other for other in values if other is not value]
        outlasted = any(other.support(value.first) >= 2 * value.support() + 1 for other in others)
        best = max((other.support() for other in others), default=0)
        stray = (
            value.support() == 1
            and best >= _LEAP
            and not (value.reports[0].attributed or value.count.revised)
            and all(
                max(value.size, 1) / max(o.size, 1) > 10 or max(o.size, 1) / max(value.size, 1) > 10
                for o in others
                if o.support() == best
            )
        )
        if not (outlasted or stray):
            return value
    return values[0]


def _main_shock(values: list[Value]) -> tuple[Value, list[Value]]:
    """The magnitude that prevails among the estimates of the strongest well-reported shock."""
    most = max(value.support() for value in values)
    main = max((v for v in values if v.support() * 2 >= most), key=lambda value: value.size)
    estimates = [value for value in values if abs(value.size - main.size) <= 0.55]
    since = _middle(estimates, -1)

    def standing(value: Value) -> tuple[float, int]:
        return value.support(since) + sum(w.count.revised for w in value.witnesses) * 1.5, value.first

    return max(estimates, key=standing), estimates


def _disputes(value: Value, current: Value, values: list[Value]) -> bool:
    """Whether a value is still being reported against the current one, and is not merely stale."""
    if value.reports[-1].rank < current.first or value.count.restates(current.count):
        return False
    if value.count.measure == "magnitude":
        return (
            value.support(current.first) * _LEAP >= current.support()
            and value.reports[-1].rank > current.reports[-1].rank
        )
    if value.first < current.first and value.size < current.size:
        return False
    if (
        not current.size / _LEAP <= value.size <= current.size * _LEAP
        or not value.reports[0].dated
        and value.size < current.size
    ):
        return False
    since = _middle([current], -1)
    return value.support(since) * _LEAP >= current.support(since) and (
        value.size > current.size or value.support() >= 2 or value.reports[0].attributed
    )


def _history(values: list[Value], current: Value) -> list[Value]:
    """The values that were current in their day: the best-supported rising run, and what was corrected."""
    before = [v for v in values if v is not current and (v.first < current.first or not v.reports[0].dated)]
    if current.count.measure not in CUMULATIVE:
        return [v for v in before if v.support() * 10 >= current.support()]
    if not current.reports[0].dated:
        before.sort(key=lambda value: value.size)
    runs: list[tuple[int, list[Value]]] = []
    for value in before:
        if value.size < current.size:
            weight, run = max(
                (r for r in runs if r[1][-1].size < value.size), key=lambda r: r[0], default=(0, [])
            )
            runs.append((weight + value.support(), [*run, value]))
    rising = max(runs, key=lambda run: run[0], default=(0, []))[1]
    corrected = [
        v
        for v in before
        if current.size < v.size <= 10 * current.size and v.support() * _LEAP >= current.support()
    ]
    return [value for value in before if value in rising or value in corrected]
