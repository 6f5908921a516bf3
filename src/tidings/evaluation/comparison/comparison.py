"""A comparison: every summary with its scores, and the means and tests over events."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any, ClassVar

import numpy as np

from tidings.errors import unknown
from tidings.evaluation.comparison.protocol import Protocol
from tidings.metrics.values import Floats
from tidings.result import Result
from tidings.stats.intervals import Interval, bootstrap_means
from tidings.stats.significance import corrected, differences, paired_permutation, paired_t

HUMANS = "references"  # with jackknifing, the row of each reference against the others
ORACLE = "oracle"


def measured(columns: Mapping[str, Floats], measure: str) -> Floats:
    """The measure's column, or the only one of a metric that is one number."""
    if measure not in columns and list(columns) != ["value"]:
        raise unknown("measure", measure, columns)
    return columns[measure if measure in columns else "value"]


@dataclass(frozen=True, eq=False)
class Outcome:
    """One system on one event. `scores[metric][measure]` has a value for each draw, or just one."""

    text: str
    words: float
    scores: Mapping[str, Mapping[str, Floats]]
    failure: str | None = None  # then every score is 0
    notes: tuple[str, ...] = ()

    def draws(self, metric: str, measure: str) -> Floats:
        """NaN where the event lacks the references or key facts that the metric needs."""
        return measured(self.scores[metric], measure) if metric in self.scores else np.array([np.nan])

    def means(self) -> dict[str, dict[str, float]]:
        return {
            metric: {measure: float(values.mean()) for measure, values in columns.items()}
            for metric, columns in self.scores.items()
        }


@dataclass(frozen=True, eq=False)
class EventResult:
    id: str
    title: str | None
    after: str | None
    budget: int | None
    references: Mapping[str, str]
    outcomes: Mapping[str, Outcome]

    def has(self, metric: str) -> bool:
        return metric in next(iter(self.outcomes.values())).scores

    def to_dict(self) -> dict[str, Any]:
        systems = {
            name: vars(outcome) | {"scores": outcome.means(), "notes": list(outcome.notes)}
            for name, outcome in self.outcomes.items()
        }
        return {
            "id": self.id,
            "title": self.title,
            "after": self.after,
            "budget": self.budget,
            "systems": systems,
        }


@dataclass(frozen=True)
class PairTest:
    """One system against another, on one metric. The corrected values are for that metric's family."""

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


@dataclass(frozen=True, eq=False)
class Standings:
    """The events that share a table. Initial summaries and updates are different tasks, so each has one."""

    name: str
    events: Sequence[EventResult] = field(repr=False)
    means: Mapping[str, Mapping[str, Interval]]  # by system, then by metric
    spreads: Mapping[str, Mapping[str, float]]  # of a random system: the standard deviation of a draw's mean
    tests: Sequence[PairTest]
    lead: PairTest | None  # the best system against the second, on the first metric

    @classmethod
    def of(
        cls, name: str, events: Sequence[EventResult], protocol: Protocol, baseline: str | None
    ) -> "Standings":
        """Without a baseline, every pair of systems is tested."""
        systems = [name for name in events[0].outcomes if all(name in event.outcomes for event in events)]
        tested = [system for system in systems if system not in (HUMANS, ORACLE)]
        pairs = [(system, baseline) for system in tested if baseline and system != baseline]
        means: dict[str, dict[str, Interval]] = {system: {} for system in systems}
        spreads: dict[str, dict[str, float]] = {}
        tests, lead = [], None
        for metric in protocol.metrics:
            if not (scored := [event for event in events if event.has(metric)]):
                continue
            draws = {
                system: [event.outcomes[system].draws(metric, protocol.measure) for event in scored]
                for system in systems
            }
            values = {system: np.array([row.mean() for row in rows]) for system, rows in draws.items()}
            intervals = bootstrap_means(list(values.values()), protocol.seed, protocol.resamples)
            for system, interval in zip(systems, intervals, strict=True):
                means[system][metric] = interval
                if system != HUMANS and max(map(len, draws[system])) > 1:
                    each = np.mean(np.broadcast_arrays(*draws[system]), axis=0)
                    spreads.setdefault(system, {})[metric] = float(each.std(ddof=1))
            family = _tests(metric, values, pairs if baseline else list(combinations(tested, 2)), protocol)
            if len(tested) > 1 and not lead:
                first, second, *_ = sorted(tested, key=lambda system: -means[system][metric].mean)
                # Where the table tests this pair, the two must agree.
                same = (test for test in family if {test.system, test.against} == {first, second})
                lead = next(same, None) or _tests(metric, values, [(first, second)], protocol)[0]
            tests += family
        return cls(name, events, means, spreads, tests, lead)

    @property
    def metrics(self) -> list[str]:
        """Those that some event here can be scored by."""
        return list(next(iter(self.means.values())))

    def words(self, system: str) -> float:
        return float(np.mean([event.outcomes[system].words for event in self.events]))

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


def _tests(
    metric: str, values: Mapping[str, Floats], pairs: Sequence[tuple[str, str]], protocol: Protocol
) -> list[PairTest]:
    gaps = [differences(values[system], values[against]) for system, against in pairs]
    by_t = [paired_t(row) for row in gaps]
    by_swaps = [paired_permutation(row, protocol.seed, protocol.resamples) for row in gaps]
    corrections = (corrected(raw, protocol.correction).tolist() for raw in (by_t, by_swaps))
    return [
        PairTest(
            metric,
            system=pair[0],
            against=pair[1],
            difference=float(row.mean()),
            wins=int((row > 0).sum()),
            ties=int((row == 0).sum()),
            losses=int((row < 0).sum()),
            p_t=t,
            p_permutation=swaps,
            p_t_corrected=fair_t,
            p_permutation_corrected=fair_swaps,
            significant=(fair_t if protocol.test == "t" else fair_swaps) < protocol.level,
        )
        for pair, row, t, swaps, fair_t, fair_swaps in zip(
            pairs, gaps, by_t, by_swaps, *corrections, strict=True
        )
    ]


@dataclass(frozen=True, eq=False)
class Comparison(Result):
    """`comparison["lexrank"]["rouge-2"]` is a mean with its interval; `values` gives each event's score."""

    report: ClassVar[str] = "comparison"

    signature: str
    collection: str
    protocol: Protocol = field(repr=False)
    systems: Mapping[str, str] = field(repr=False)  # each one's resolved spec, or what else it is
    baseline: str | None
    parts: Sequence[Standings] = field(repr=False)
    notes: tuple[str, ...] = ()
    trained_on: Mapping[str, Sequence[str]] = field(
        default_factory=dict
    )  # the events that a system's model saw
    unit: str = "event"  # what is averaged over; of prediction files, "item"

    def __getitem__(self, system: str) -> Mapping[str, Interval]:
        """The means of the first part: with updates, those of the initial summaries."""
        if system not in self.parts[0].means:
            raise unknown("system", system, self.parts[0].means)
        return self.parts[0].means[system]

    @property
    def events(self) -> list[EventResult]:
        return [event for part in self.parts for event in part.events]

    @property
    def tests(self) -> Sequence[PairTest]:
        return self.parts[0].tests

    @property
    def failures(self) -> list[tuple[str, str, str]]:
        """The system, event and reason of each summary that is missing, empty or raised an error."""
        return [
            (system, event.id, outcome.failure)
            for event in self.events
            for system, outcome in event.outcomes.items()
            if outcome.failure
        ]

    def label(self, metric: str) -> str:
        """`ROUGE-2 F`. A metric of one number has no measure."""
        name = metric.upper() if metric.lower().startswith("rouge") and "(" not in metric else metric
        return f"{name} {self.measure(metric).replace('f', 'F')}".removesuffix(" value")

    def measure(self, metric: str) -> str:
        outcomes = next(event.outcomes for part in self.parts for event in part.events if event.has(metric))
        measures = next(iter(outcomes.values())).scores[metric]
        return self.protocol.measure if self.protocol.measure in measures else "value"

    @property
    def verdict(self) -> str:
        """One sentence: the winner on the first metric, the runner-up, and whether the lead is real."""
        part = self.parts[0]
        metric, test = part.metrics[0], part.lead
        means = {name: each[metric].mean for name, each in part.means.items() if name != HUMANS}
        on = f"on {self.label(metric)}" + " of the initial summaries" * (len(self.parts) > 1)
        if test is None:
            name = min(means, key=lambda name: name == ORACLE)
            return f"{name} scores {means[name]:.4f} {on}, with no other system to compare it with."
        first, second = sorted((test.system, test.against), key=lambda name: -means[name])
        count = test.wins + test.ties + test.losses
        p = test.p_t_corrected if self.protocol.test == "t" else test.p_permutation_corrected
        evidence = f"{'p < 0.001' if p < 0.001 else f'p = {p:.3f}'} over {count:,} {self.unit}s"
        evidence += "" if test in part.tests else ", uncorrected"
        if abs(test.difference) < 1e-12:
            sentence = f"{first} and {second} tie {on} ({means[first]:.4f}), so there is no significant lead"
        else:
            sentence = f"{first} is best {on} ({means[first]:.4f}), ahead of {second} ({means[second]:.4f}), "
            if count == 1:
                sentence += f"but one {self.unit} cannot show that a lead is significant"
            else:
                sentence += "and the lead is" if test.significant else "but the lead is not"
                sentence += f" significant ({evidence})"
        seen = [name for name in (first, second) if name in self.trained_on]
        return sentence + (f"; {seen[0]} was trained on some of these events." if seen else ".")

    def values(self, system: str, metric: str, measure: str | None = None) -> Floats:
        """A score for each of `events`."""
        if metric not in self[system]:
            raise unknown("metric", metric, self[system])
        outcomes = (event.outcomes[system] for event in self.events)
        return np.array([each.draws(metric, measure or self.protocol.measure).mean() for each in outcomes])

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
