"""What a metric returns: arrays with one value for each candidate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]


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


class Unsupported(NamedTuple):
    """A sentence of a summary that its sources do not bear out."""

    sentence: str
    support: float
    reason: str
    nearest: str  # the sentence of the sources that is most like it


@dataclass(frozen=True, eq=False)
class Support(Values):
    unsupported: Sequence[Sequence[Unsupported]]  # for each candidate
