"""Seeded bootstrap intervals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tidings.errors import UsageError

_CONFIDENCE = 0.95
_DRAWS_AT_ONCE = 1 << 17


class Interval(NamedTuple):
    mean: float
    low: float
    high: float


def bootstrap_means(rows: ArrayLike, seed: int = 0, resamples: int = 1000) -> list[Interval]:
    """`bootstrap_mean` of each row of a matrix. The rows share their draws, so this costs little more."""
    matrix = np.asarray(rows, dtype=np.float64)
    if not (size := matrix.shape[1]) or resamples < 1 or seed < 0:
        raise UsageError("A bootstrap needs some values, at least one resample, and a seed from 0.")
    generator = np.random.default_rng(seed)
    resampled = np.empty((len(matrix), resamples))
    step = max(1, _DRAWS_AT_ONCE // size)
    for first in range(0, resamples, step):
        draws = generator.integers(size, size=(min(step, resamples - first), size))
        for row, row_means in zip(matrix, resampled, strict=True):
            row_means[first : first + step] = row.take(draws).mean(axis=1)
    # As np.quantile, whose first call imports all of numpy.ma.
    ranks = [(resamples - 1) * (1 - _CONFIDENCE) / 2, (resamples - 1) * (1 + _CONFIDENCE) / 2]
    bounds = (np.interp(ranks, np.arange(resamples), np.sort(row)).tolist() for row in resampled)
    return [Interval(mean, *pair) for mean, pair in zip(matrix.mean(axis=1).tolist(), bounds, strict=True)]


def bootstrap_mean(values: ArrayLike, seed: int = 0, resamples: int = 1000) -> Interval:
    """The plain mean, and the 95% percentile interval of the means of resamples drawn with replacement."""
    return bootstrap_means(np.reshape(values, (1, -1)), seed, resamples)[0]
