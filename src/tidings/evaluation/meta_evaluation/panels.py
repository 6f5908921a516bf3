"""The result of `meta`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from tidings.errors import unknown
from tidings.result import Result
from tidings.stats.correlations import TopicCounts
from tidings.stats.discrimination import VerdictCounts


class Correlation(NamedTuple):
    """A coefficient with its interval, and its difference from the baseline's. NaN where undefined."""

    value: float
    low: float
    high: float
    difference: float
    difference_low: float
    difference_high: float
    p: float  # of the paired test, corrected by Holm's method over the metrics


class Power(NamedTuple):
    """The analysis of variance of a metric's scores, and its verdicts against people's."""

    f: float
    p: float
    agreement: VerdictCounts


@dataclass(frozen=True)
class Judged:
    """One metric against one human measure."""

    correlations: Mapping[str, Mapping[str, Correlation]]  # by level, then coefficient
    summaries: int  # those with both scores
    topics: TopicCounts
    power: Power | None
    means: Mapping[str, tuple[float, float]]  # each system's, by the metric and by people

    def to_dict(self) -> dict[str, Any]:
        power = self.power and {"f": self.power.f, "p": self.power.p, **self.power.agreement._asdict()}
        return {
            **{
                level: {name: each._asdict() for name, each in row.items()}
                for level, row in self.correlations.items()
            },
            "summaries": self.summaries,
            "topics": self.topics._asdict(),
            "discrimination": power,
            "means": {system: {"metric": x, "human": z} for system, (x, z) in self.means.items()},
        }


@dataclass(frozen=True)
class Panel:
    """All the metrics against one human measure, in one case and set."""

    subset: str
    case: str
    human: str
    systems: int
    topics: int
    summaries: int  # those that people rated
    metrics: Mapping[str, Judged]

    def to_dict(self) -> dict[str, Any]:
        counts = {"systems": self.systems, "topics": self.topics, "summaries": self.summaries}
        metrics = {name: judged.to_dict() for name, judged in self.metrics.items()}
        return {
            "set": self.subset or None,
            "case": self.case,
            "human": self.human,
            **counts,
            "metrics": metrics,
        }


class Procedure(NamedTuple):
    baseline: str
    resamples: int
    resample: str
    confidence: float
    seed: int
    test: str
    significance: float


@dataclass(frozen=True, eq=False, repr=False)
class MetaEvaluation(Result):
    report: ClassVar[str] = "meta"

    name: str
    panels: Sequence[Panel]
    procedure: Procedure
    signature: str
    notes: tuple[str, ...] = ()

    def correlation(
        self,
        metric: str,
        level: str = "summary",
        coefficient: str = "pearson",
        *,
        human: str | None = None,
        case: str | None = None,
        subset: str | None = None,
    ) -> Correlation:
        """One figure. What is not named is the first; `rouge-2` stands for `rouge-2 recall`."""
        panels = self.panels
        for field, wanted in (("human", human), ("case", case), ("subset", subset)):
            valid = dict.fromkeys(getattr(panel, field) for panel in panels)
            if not (panels := [panel for panel in panels if wanted in (None, getattr(panel, field))]):
                raise unknown(field, str(wanted), valid)
        levels = panels[0].metrics[find_metric(metric, list(panels[0].metrics))].correlations
        if level not in levels:
            raise unknown("level", level, levels)
        if coefficient not in levels[level]:
            raise unknown("coefficient", coefficient, levels[level])
        return levels[level][coefficient]

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            "data": self.name,
            "procedure": self.procedure._asdict() | {"kendall": "tau-b"},
            "notes": list(self.notes),
            "panels": [panel.to_dict() for panel in self.panels],
        }

    def __repr__(self) -> str:
        return f"MetaEvaluation({self.name!r}, {self.signature})"


def find_metric(wanted: str, names: Sequence[str]) -> str:
    """The row of that name, or else the first part of that metric."""
    for spelling in (wanted, *(f"{wanted} {part}" for part in ("recall", "precision", "f"))):
        for name in sorted(names, key=lambda name: name != spelling):
            if name.casefold() == spelling.casefold():
                return name
    raise unknown("metric among those judged", wanted, names)
