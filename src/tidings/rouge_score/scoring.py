"""rouge-score's results, and its bootstrap."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from tidings.errors import UsageError


class Score(NamedTuple):
    precision: float
    recall: float
    fmeasure: float


class AggregateScore(NamedTuple):
    low: Score
    mid: Score
    high: Score


class BaseScorer(ABC):
    @abstractmethod
    def score(self, target: str, prediction: str) -> dict[str, Score]: ...


def fmeasure(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall > 0 else 0.0


class BootstrapAggregator:
    """Percentiles of resampled means. Without a `seed`, it draws from `numpy.random` as rouge-score does."""

    def __init__(
        self, confidence_interval: float = 0.95, n_samples: int = 1000, seed: int | None = None
    ) -> None:
        if not 0 <= confidence_interval <= 1 or n_samples <= 0:
            raise UsageError("confidence_interval must be from 0 to 1, and n_samples above 0.")
        self._tail, self._resamples, self._seed = (1 - confidence_interval) / 2, n_samples, seed
        self._scores: dict[str, list[Any]] = defaultdict(list)

    def add_scores(self, scores: Mapping[str, Score]) -> None:
        for name, score in scores.items():
            self._scores[name].append(score)

    def aggregate(self) -> dict[str, AggregateScore]:
        draw = np.random.randint if self._seed is None else np.random.RandomState(self._seed).randint
        found = {}
        for name, scores in self._scores.items():
            columns, size = np.array(scores, dtype=float).T.copy(), len(scores)
            means = [columns.take(draw(size, size=size), axis=1).mean(axis=1) for _ in range(self._resamples)]
            bounds = np.percentile(means, [100 * self._tail, 50, 100 * (1 - self._tail)], axis=0)
            found[name] = AggregateScore(*(type(scores[0])(*row) for row in bounds))
        return found
