"""The values reported for one thing, and their independent witnesses."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from tidings.facts.count import Count


@dataclass(frozen=True, slots=True)
class Report:
    """A count in its place in the stream."""

    count: Count
    entry: int
    rank: int  # in time
    wording: str  # a copy with another ending shares this
    author: str | None
    attributed: bool  # it says who says so
    casual: bool
    tidy: bool  # it is not cut short, nor strewn with tags
    current: bool  # it is no repost, and more than the order of the input says when it was written


class Value:
    """The reports of one value, in time order. A copy, or an author's second post, is no new witness."""

    def __init__(self, first: Report) -> None:
        self.count, self.size, self.first = first.count, first.count.size, first.rank
        self.reports: list[Report] = []
        self.witnesses: list[Report] = []
        self.authors: set[str] = set()
        self._wordings: set[str] = set()
        self._ranks: list[int] = []
        self.attributed = self.trusted = self.current = False

    def add(self, report: Report) -> None:
        self.reports.append(report)
        if report.wording not in self._wordings and report.author not in self.authors:
            self.witnesses.append(report)
            self._ranks.append(report.rank)
        self._wordings.add(report.wording)
        if report.author:
            self.authors.add(report.author)
        self.attributed |= report.attributed and not report.casual
        self.trusted |= (report.attributed or report.count.total) and not report.casual
        self.current |= report.current

    @property
    def is_guess(self) -> bool:
        """Whether it is as round as 70 or 10,000."""
        return self.size >= 50 and len(f"{self.count.value:.0f}".rstrip("0")) == 1

    def best_first(self) -> list[Report]:
        """The reports, from the most fit to quote: exact, sober, whole, naming a source, and early."""
        return sorted(
            self.reports, key=lambda r: (r.count.size != self.size, r.casual, not r.tidy, not r.attributed)
        )

    def support(self, since: int = -1) -> int:
        """The number of witnesses from some rank on."""
        return len(self._ranks) - bisect_left(self._ranks, since)


def group_values(reports: Sequence[Report]) -> list[Value]:
    """Reports by value, in order of first report. "Over 700" after "714" is 714 again."""
    values: dict[float, Value] = {}
    for report in reports:
        count = report.count
        value = values.get(count.size)
        if value is None and (count.qualifier or count.unit):
            value = next((other for other in reversed(values.values()) if count.restates(other.count)), None)
        (value or values.setdefault(count.size, Value(report))).add(report)
    return list(values.values())


def middle(values: Sequence[Value]) -> int:
    """The rank of the median witness."""
    ranks = sorted(witness.rank for value in values for witness in value.witnesses)
    return ranks[len(ranks) // 2]
