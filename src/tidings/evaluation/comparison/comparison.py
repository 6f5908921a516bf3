"""The result of `compare`: the means over items, and the paired tests between systems."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import combinations
from statistics import fmean
from typing import Any, ClassVar

import numpy as np

from tidings.errors import unknown
from tidings.evaluation.comparison.outcomes import HUMANS, ORACLE, Item
from tidings.evaluation.comparison.protocol import Protocol
from tidings.result import Result
from tidings.stats import Floats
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


@dataclass(frozen=True, eq=False)
class Comparison(Result):
    """`comparison["lexrank"]["rouge-2"]` is a mean with its interval; `values` gives each event's score."""

    report: ClassVar[str] = "comparison"

    signature: str
    collection: str
    unit: str  # what the means are over: "event", or for prediction files, "item"
    protocol: Protocol = field(repr=False)
    systems: Mapping[str, str] = field(repr=False)  # each one's resolved spec, or what else it is
    baseline: str | None
    parts: Sequence[Standings] = field(repr=False)
    trained_on: Mapping[str, Sequence[str]]  # the events that a system's model was fitted on
    notes: tuple[str, ...] = ()

    def __getitem__(self, system: str) -> Mapping[str, Interval]:
        """The means of the first part: with updates, those of the initial summaries."""
        if system not in self.parts[0].means:
            raise unknown("system", system, self.parts[0].means)
        return self.parts[0].means[system]

    @property
    def events(self) -> list[Item]:
        return [event for part in self.parts for event in part.events]

    @property
    def tests(self) -> Sequence[PairTest]:
        return self.parts[0].tests

    @property
    def failures(self) -> list[tuple[str, str, str]]:
        """The system, event and reason of each summary that is missing, empty or raised an error."""
        outcomes = ((name, item.id, each) for item in self.events for name, each in item.outcomes.items())
        return [(system, id, outcome.failure) for system, id, outcome in outcomes if outcome.failure]

    def values(self, system: str, metric: str, measure: str | None = None) -> Floats:
        """A score for each of `events`."""
        if metric not in self[system]:
            raise unknown("metric", metric, self[system])
        measure = measure or self.protocol.measure
        return np.array([fmean(event.outcomes[system].draws(metric, measure)) for event in self.events])

    def measure(self, metric: str) -> str:
        """The protocol's measure, or "value" for a metric that is one number."""
        outcomes = next(event.outcomes for part in self.parts for event in part.events if event.has(metric))
        measures = next(iter(outcomes.values())).scores[metric]
        return self.protocol.measure if self.protocol.measure in measures else "value"

    def label(self, metric: str) -> str:
        """A column's heading, such as `ROUGE-2 F`."""
        name = metric.upper() if metric.lower().startswith("rouge") and "(" not in metric else metric
        return f"{name} {self.measure(metric).replace('f', 'F')}".removesuffix(" value")

    @property
    def verdict(self) -> str:
        """One sentence: the winner on the first metric, the runner-up, and whether the lead is real."""
        part = self.parts[0]
        metric, test = next(iter(part.metrics)), part.lead
        means = {name: each[metric].mean for name, each in part.means.items() if name != HUMANS}
        on = f"on {self.label(metric)}" + (" of the initial summaries" if len(self.parts) > 1 else "")
        if test is None:
            name = min(means, key=lambda name: name == ORACLE)
            return f"{name} scores {means[name]:.4f} {on}, with no other system to compare it with."
        first, second = sorted((test.system, test.against), key=lambda name: -means[name])
        count, p = part.metrics[metric], getattr(test, f"p_{self.protocol.test}_corrected")
        evidence = f"{'p < 0.001' if p < 0.001 else f'p = {p:.3f}'} over {count:,} {self.unit}s"
        evidence += "" if test in part.tests else ", uncorrected"
        sentence = f"{first} is best {on} ({means[first]:.4f}), ahead of {second} ({means[second]:.4f}), "
        if abs(test.difference) < 1e-12:
            sentence = f"{first} and {second} tie {on} ({means[first]:.4f}), so there is no significant lead"
        elif count == 1:
            sentence += f"but one {self.unit} cannot show that a lead is significant"
        else:
            sentence += "and the lead is" if test.significant else "but the lead is not"
            sentence += f" significant ({evidence})"
        seen = [name for name in (first, second) if name in self.trained_on]
        return sentence + (f"; {seen[0]} was trained on some of these events." if seen else ".")

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            "verdict": self.verdict,
            "collection": self.collection,
            "settings": self.protocol.to_dict(),
            "systems": dict(self.systems),
            "baseline": self.baseline,
            "trained_on": dict(self.trained_on),
            "parts": [part.to_dict() for part in self.parts],
            "failures": [dict(zip(("system", "event", "reason"), row, strict=True)) for row in self.failures],
            "notes": list(self.notes),
            "events": [event.to_dict() for event in self.events],
        }
