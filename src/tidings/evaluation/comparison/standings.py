"""The means over items, and the paired tests between systems."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np

from tidings.evaluation.comparison.outcomes import HUMANS, ORACLE, Item
from tidings.evaluation.comparison.protocol import Protocol
from tidings.stats.intervals import Interval, bootstrap_means
from tidings.stats.significance import corrected, differences, paired_permutation, paired_t


@dataclass(frozen=True)
class PairTest:
    """One system against another, on one metric. The p-values are corrected over that metric's tests."""

    metric: str
    system: str
    against: str
    difference: float
    wins: int
    ties: int
    losses: int
    p_t: float
    p_permutation: float
    p_t_corrected: float
    p_permutation_corrected: float
    significant: bool


def _tests(
    metric: str, values: Mapping[str, list[float]], pairs: Sequence[tuple[str, str]], protocol: Protocol
) -> list[PairTest]:
    gaps = [differences(values[system], values[against]) for system, against in pairs]
    by_t = [paired_t(row) for row in gaps]
    by_swaps = [paired_permutation(row, protocol.seed, protocol.resamples) for row in gaps]
    fair_t, fair_swaps = (corrected(raw, protocol.correction).tolist() for raw in (by_t, by_swaps))
    tests = []
    for at, row in enumerate(gaps):
        record = int((row > 0).sum()), int((row == 0).sum()), int((row < 0).sum())
        p_values = by_t[at], by_swaps[at], fair_t[at], fair_swaps[at]
        significant = (fair_t if protocol.test == "t" else fair_swaps)[at] < protocol.level
        tests.append(PairTest(metric, *pairs[at], float(row.mean()), *record, *p_values, significant))
    return tests


@dataclass(frozen=True, eq=False)
class Standings:
    """One table of results. Initial summaries and updates are different tasks, so each has its own."""

    name: str
    events: Sequence[Item] = field(repr=False)
    metrics: Mapping[str, int]  # those that can score some of the events, and how many
    means: Mapping[str, Mapping[str, Interval]]  # by system, then by metric
    spreads: Mapping[str, Mapping[str, float]]  # of a random system: the standard deviation of a draw's mean
    tests: Sequence[PairTest]
    lead: PairTest | None  # the best system against the second, on the first metric

    @classmethod
    def of(cls, name: str, items: Sequence[Item], protocol: Protocol, baseline: str | None) -> "Standings":
        """Without a baseline, every pair of systems is tested."""
        systems = [system for system in items[0].outcomes if all(system in item.outcomes for item in items)]
        rivals = [system for system in systems if system not in (HUMANS, ORACLE)]
        pairs = [(system, baseline) for system in rivals if baseline and system != baseline]
        pairs = pairs if baseline else list(combinations(rivals, 2))
        means: dict[str, dict[str, Interval]] = {system: {} for system in systems}
        spreads: dict[str, dict[str, float]] = {}
        counts, tests, lead = {}, [], None
        for metric in protocol.metrics:
            if not (scored := [item for item in items if item.has(metric)]):
                continue
            counts[metric], values = len(scored), {}
            for system in systems:
                draws = [item.outcomes[system].draws(metric, protocol.measure) for item in scored]
                values[system] = list(map(fmean, draws))
                if system != HUMANS and len(draws[0]) > 1:
                    spreads.setdefault(system, {})[metric] = float(np.mean(draws, axis=0).std(ddof=1))
            intervals = bootstrap_means(list(values.values()), protocol.seed, protocol.resamples)
            for system, interval in zip(systems, intervals, strict=True):
                means[system][metric] = interval
            tests += _tests(metric, values, pairs, protocol)
            if len(rivals) > 1 and not lead:
                first, second, *_ = sorted(rivals, key=lambda system: -means[system][metric].mean)
                # Where the table tests this pair, the opening sentence must agree with it.
                same = (test for test in tests if {test.system, test.against} == {first, second})
                lead = next(same, None) or _tests(metric, values, [(first, second)], protocol)[0]
        return cls(name, items, counts, means, spreads, tests, lead)

    def words(self, system: str) -> float:
        return fmean(event.outcomes[system].words for event in self.events)

    def failed(self, system: str) -> int:
        return sum(bool(event.outcomes[system].failure) for event in self.events)

    def to_dict(self) -> dict[str, Any]:
        systems = [
            {
                "name": system,
                "words": self.words(system),
                "failed": self.failed(system),
                "scores": {metric: interval._asdict() for metric, interval in means.items()},
                "spread": self.spreads.get(system),
            }
            for system, means in self.means.items()
        ]
        ids, tests = [event.id for event in self.events], [asdict(test) for test in self.tests]
        return {"name": self.name, "events": ids, "systems": systems, "tests": tests}
