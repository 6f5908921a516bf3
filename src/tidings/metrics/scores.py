"""What a metric returns, which is arrays with a value for each candidate; and the result of `score`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from tidings.errors import UsageError
from tidings.result import Result
from tidings.stats import Floats
from tidings.stats.intervals import Interval, bootstrap_means


@dataclass(frozen=True, eq=False)
class Overlap:
    """Recall, precision and F."""

    recall: Floats
    precision: Floats
    f: Floats

    @classmethod
    def of(cls, recall: Floats, precision: Floats, alpha: float) -> Self:
        weighed = (1 - alpha) * precision + alpha * recall
        return cls(recall, precision, recall * precision / np.where(weighed, weighed, 1))

    def columns(self) -> dict[str, Floats]:
        return {"recall": self.recall, "precision": self.precision, "f": self.f}


@dataclass(frozen=True, eq=False)
class Values:
    """The scores of a metric that gives one number."""

    value: Floats

    def columns(self) -> dict[str, Floats]:
        return {"value": self.value}


class NotScoredError(UsageError, KeyError):
    """A metric that these scores do not hold."""

    __str__ = UsageError.__str__


@dataclass(frozen=True, eq=False, repr=False)
class Scores(Result, Mapping[str, Any]):
    """Each metric's arrays, keyed by its spec as it was passed: an `Overlap`, or `Values` for one number."""

    report: ClassVar[str] = "scores"

    found: Mapping[str, Overlap | Values]
    count: int  # of the candidates that were scored
    signature: str
    seed: int
    names: Sequence[str]  # of the candidates, if they have any
    skipped: int = 0  # rows left out for having no reference
    itemized: bool = False  # whether tables list each candidate

    __eq__, __hash__ = object.__eq__, object.__hash__  # a mapping would compare its arrays

    def __getitem__(self, spec: str) -> Any:
        if spec not in self.found:
            raise NotScoredError(f"{spec!r} was not scored. These were: {', '.join(self)}.")
        return self.found[spec]

    def __iter__(self) -> Iterator[str]:
        return iter(self.found)

    def __len__(self) -> int:
        return len(self.found)

    @property
    def labels(self) -> list[str]:
        """Each candidate's name, or else its place, from 1."""
        return list(map(str, self.names or range(1, self.count + 1)))

    @property
    def unsupported(self) -> list[dict[str, Any]]:
        """With `support`, each sentence that its sources do not bear out."""
        return [
            {"candidate": label, **sentence._asdict()}
            for found in self.values()
            for label, sentences in zip(self.labels, getattr(found, "unsupported", ()), strict=False)
            for sentence in sentences
        ]

    @cached_property
    def means(self) -> dict[str, dict[str, Interval]]:
        """`means["rouge-2"]["f"]`: the plain mean, with its 95% bootstrap interval over the candidates."""
        columns = {spec: scores.columns() for spec, scores in self.items()}
        rows = [row for parts in columns.values() for row in parts.values()]
        found = iter(bootstrap_means(rows, self.seed))
        return {spec: {name: next(found) for name in parts} for spec, parts in columns.items()}

    def to_dict(self) -> dict[str, Any]:
        metrics: dict[str, dict[str, Any]] = {spec: {} for spec in self}
        for spec, scores in self.items():
            for name, values in scores.columns().items():
                metrics[spec][name] = self.means[spec][name]._asdict() | {"values": values.tolist()}
        totals = {"signature": self.signature, "count": self.count, "skipped": self.skipped}
        return totals | {"metrics": metrics, "names": self.labels, "unsupported": self.unsupported}

    def __repr__(self) -> str:
        return f"Scores({self.count} candidates, {self.signature})"
