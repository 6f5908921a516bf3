"""The result of `score`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from tidings.errors import UsageError
from tidings.metrics.values import Overlap, Support, Values
from tidings.result import Result
from tidings.stats.intervals import Interval, bootstrap_means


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
    names: Sequence[str] | None  # of the candidates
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
        return list(map(str, range(1, self.count + 1) if self.names is None else self.names))

    @property
    def unsupported(self) -> list[dict[str, Any]]:
        """With `support`, each sentence that its sources do not bear out."""
        return [
            {"candidate": label, **sentence._asdict()}
            for found in self.values()
            if isinstance(found, Support)
            for label, sentences in zip(self.labels, found.unsupported, strict=True)
            for sentence in sentences
        ]

    @cached_property
    def means(self) -> dict[str, dict[str, Interval]]:
        """`means["rouge-2"]["f"]`: the plain mean, with its 95% bootstrap interval over the candidates."""
        columns = {spec: scores.columns() for spec, scores in self.items()}
        found = iter(bootstrap_means([row for rows in columns.values() for row in rows.values()], self.seed))
        return {spec: {name: next(found) for name in rows} for spec, rows in columns.items()}

    def to_dict(self) -> dict[str, Any]:
        metrics: dict[str, dict[str, Any]] = {spec: {} for spec in self}
        for spec, scores in self.items():
            for name, values in scores.columns().items():
                metrics[spec][name] = self.means[spec][name]._asdict() | {"values": values.tolist()}
        return {
            "signature": self.signature,
            "count": self.count,
            "skipped": self.skipped,
            "metrics": metrics,
            "names": self.labels,
            "unsupported": self.unsupported,
        }

    def __repr__(self) -> str:
        return f"Scores({self.count} candidates, {self.signature})"
