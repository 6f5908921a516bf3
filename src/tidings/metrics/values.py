"""What a metric is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tidings.spec import Parameter

Floats: TypeAlias = NDArray[np.float64]
Tokens: TypeAlias = str | Callable[[str], Any]  # a kind of tokens, or the user's tokenizer


@dataclass(frozen=True, eq=False)
class Overlap:
    """Recall, precision and F: one value of each a candidate."""

    recall: Floats
    precision: Floats
    f: Floats

    @classmethod
    def of(cls, recall: Floats, precision: Floats, alpha: float) -> "Overlap":
        weighed = (1 - alpha) * precision + alpha * recall
        return cls(recall, precision, recall * precision / np.where(weighed, weighed, 1))

    def columns(self) -> dict[str, Floats]:
        return {"recall": self.recall, "precision": self.precision, "f": self.f}


@dataclass(frozen=True, eq=False)
class Values:
    """One number a candidate."""

    value: Floats

    def columns(self) -> dict[str, Floats]:
        return {"value": self.value}


class Content(Overlap):
    """The scores of `content`, whose `value` is its recall."""

    @property
    def value(self) -> Floats:
        return self.recall

    def columns(self) -> dict[str, Floats]:
        return super().columns() | {"value": self.value}


class Unsupported(NamedTuple):
    """A sentence of a summary that its sources do not bear out."""

    sentence: str
    support: float
    reason: str
    nearest: str  # the sentence of the sources that is most like it


@dataclass(frozen=True, eq=False)
class Support(Values):
    unsupported: Sequence[Sequence[Unsupported]]  # for each candidate


@dataclass(frozen=True)
class Batch:
    """The texts to score, checked and cut to their limits, with the caller's settings."""

    candidates: list[str]
    references: list[list[str]]  # for a metric that reads sources, the sources
    labels: Sequence[str] = ()  # what messages call each candidate
    stem: bool | str = False
    stopwords: bool = False
    tokens: Tokens = "unicode"
    combine: str = "pooled"
    alpha: float = 0.5

    def options(self) -> dict[str, Any]:
        """The settings, for a metric that calls `score` itself."""
        return {name: getattr(self, name) for name in ("stem", "stopwords", "tokens", "combine", "alpha")}


@dataclass(frozen=True)
class Metric:
    """A row of the table of metrics. The ROUGE rows have no `compute`: one pass serves them all."""

    help: str
    compute: Callable[[Batch, Mapping[str, Any]], Overlap | Values] | None = None
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    reads: Literal["references", "timelines", "sources", "nothing"] = "references"  # beside the candidate
