"""The result of `score`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from tidings.errors import UsageError
from tidings.metrics.values import Floats, Overlap, Values
from tidings.result import Result
from tidings.stats.intervals import Interval, bootstrap_means


class NotScoredError(UsageError, KeyError):
    """A metric that these scores do not hold."""

    __str__ = UsageError.__str__


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Scores(Result, Mapping[str, Any]):
    """Each metric's arrays, keyed by its spec as it was passed: an `Overlap`, or `Values` for one number."""

    report: ClassVar[str] = "scores"

    found: Mapping[str, Overlap | Values | int]  # for ROUGE, the first of its three rows of `counted`
    counted: Floats
    signature: str
    seed: int
    names: Sequence[str] | None  # of the candidates
    itemized: bool = False  # whether tables list each candidate

    def __init__(self, **fields: Any) -> None:
        self.__dict__.update(fields)  # for the same reason as in `Overlap`

    __eq__, __hash__ = object.__eq__, object.__hash__  # a mapping would compare its arrays

    def __getitem__(self, spec: str) -> Any:
        try:
            found = self.found[spec]
        except KeyError:
            raise NotScoredError(f"{spec!r} was not scored. These were: {', '.join(self)}.") from None
        if not isinstance(found, int):
            return found
        return Overlap(self.counted[found], self.counted[found + 1], self.counted[found + 2])

    def __iter__(self) -> Iterator[str]:
        return iter(self.found)

    def __len__(self) -> int:
        return len(self.found)

    @property
    def count(self) -> int:
        """How many candidates were scored."""
        return int(self.counted.shape[1])

    @property
    def labels(self) -> list[str]:
        """Each candidate's name, or else its place, from 1."""
        return list(map(str, range(1, self.count + 1) if self.names is None else self.names))

    @cached_property
    def means(self) -> dict[str, dict[str, Interval]]:
        """`means["rouge-2"]["f"]`: the plain mean, with its 95% bootstrap interval over the candidates."""
        columns = {spec: scores.columns() for spec, scores in self.items()}
        found = iter(bootstrap_means([row for rows in columns.values() for row in rows.values()], self.seed))
        return {spec: {name: next(found) for name in rows} for spec, rows in columns.items()}

    def to_dict(self) -> dict[str, Any]:
        metrics = {
            spec: {
                name: self.means[spec][name]._asdict() | {"values": values.tolist()}
                for name, values in scores.columns().items()
            }
            for spec, scores in self.items()
        }
        return {"signature": self.signature, "count": self.count, "metrics": metrics, "names": self.labels}

    def __repr__(self) -> str:
        return f"Scores({self.count} candidates, {self.signature})"
