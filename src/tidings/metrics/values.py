"""What a metric is given, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tidings.spec import Parameter

Floats: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True, eq=False, init=False)
class Overlap:
    """Recall, precision and F: one value of each a candidate."""

    recall: Floats
    precision: Floats
    f: Floats

    def __init__(self, recall: Floats, precision: Floats, f: Floats) -> None:
        # Twice as quick as a frozen dataclass's own, which shows in a loop of single pairs.
        self.__dict__.update(recall=recall, precision=precision, f=f)

    def columns(self) -> dict[str, Floats]:
        return {"recall": self.recall, "precision": self.precision, "f": self.f}


@dataclass(frozen=True, eq=False)
class Values:
    """One number a candidate."""

    value: Floats

    def columns(self) -> dict[str, Floats]:
        return {"value": self.value}


@dataclass(frozen=True)
class Batch:
    """The texts to score, checked and cut to their limits, with the caller's settings."""

    candidates: list[str]
    references: list[list[str]]
    stem: bool | str = False
    stopwords: bool = False
    tokens: str = "unicode"
    combine: str = "pooled"
    alpha: float = 0.5


Compute: TypeAlias = Callable[[Batch, Mapping[str, Any]], Overlap | Values]


@dataclass(frozen=True)
class Metric:
    """A row of the table of metrics. The ROUGE rows have no `compute`: one pass serves them all."""

    help: str
    compute: Compute | None = None
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
