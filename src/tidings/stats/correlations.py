"""Correlations of a metric with people, on systems x topics matrices in which NaN is a missing score.

A bootstrap resample is a count for each system and each topic, so all resamples are a few matrix products.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidings.errors import UsageError
from tidings.stats import Floats

COEFFICIENTS = ("pearson", "spearman", "kendall")  # Kendall's is tau-b
MOST_RESAMPLES = 100_000
_ROUNDING = 1e-12  # scores that differ by less than this share of their size are tied
_CELLS_AT_ONCE = 1 << 15  # so that a block stays in the processor's cache


class Draws(NamedTuple):
    """How often each system and topic is drawn, a row for each resample. Row 0 is the data as it is."""

    systems: Floats
    topics: Floats


def draw(shape: tuple[int, int], resamples: int = 1000, over: str = "both", seed: int = 0) -> Draws:
    """Seeded resamples of the "systems", the "topics" or "both" (Deutsch, Dror and Roth, 2021)."""
    if not 0 <= resamples <= MOST_RESAMPLES or seed < 0:
        raise UsageError(f"resamples must be from 0 up to {MOST_RESAMPLES:,}, and the seed from 0.")
    generator = np.random.default_rng(seed)
    draws = Draws(*(np.ones((resamples + 1, size)) for size in shape))
    for name, counts, size in zip(Draws._fields, draws, shape, strict=True):
        if over in (name, "both"):
            counts[1:] = generator.multinomial(size, np.full(size, 1 / size), resamples)
    return draws


def _differences(values: Floats, present: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Between all pairs in each row, with their signs; exactly 0 for a tie or a missing score."""
    values = np.where(present, values, 0)
    values /= np.maximum(np.abs(values).max(axis=1, keepdims=True), np.finfo(float).tiny)
    margin = np.where(present, _ROUNDING * np.abs(values), np.inf)
    above = (values - margin)[:, :, None] > (values + margin)[:, None, :]
    signs = above.view(np.int8) - above.view(np.int8).mT
    return (values[:, :, None] - values[:, None, :]) * (signs != 0), signs.astype(np.float64)


def _coefficients(x: Floats, z: Floats, counts: Floats) -> Floats:
    """The three coefficients of each row of x and z (rows, n), under each of its counts (rows, draws, n).

    Pearson's r is the cosine of the pairs' differences, and tau-b that of their signs. The sum of a score's
    signs is twice its mid-rank, less the mean, which gives Spearman's rho. NaN where one side is all ties.
    """
    present = ~(np.isnan(x) | np.isnan(z))
    (dx, sx), (dz, sz) = _differences(x, present), _differences(z, present)
    rx, rz = counts @ sx, counts @ sz

    def over_pairs(a: Floats, b: Floats) -> Floats:
        return np.vecdot(counts @ (a * b), counts)  # type: ignore[no-any-return]

    def over_systems(a: Floats, b: Floats) -> Floats:
        return np.vecdot(a * b, counts)  # type: ignore[no-any-return]

    sums = ((over_pairs, dx, dz), (over_systems, rx, rz), (over_pairs, sx, sz))
    with np.errstate(invalid="ignore"):
        return np.clip([total(a, b) / np.sqrt(total(a, a) * total(b, b)) for total, a, b in sums], -1, 1)


def system_means(metric: Floats, human: Floats, topics: Floats) -> tuple[Floats, Floats]:
    """Each system's mean scores under each row of topic counts, over the topics that have both scores."""
    present = ~(np.isnan(metric) | np.isnan(human))
    with np.errstate(invalid="ignore"):
        x, z = (topics @ np.where(present, scores, 0).T / (topics @ present.T) for scores in (metric, human))
    return x, z


def system_level(metric: Floats, human: Floats, draws: Draws) -> Floats:
    """Correlations of the systems' means: a row for each coefficient, a column for each draw."""
    x, z = system_means(metric, human, draws.topics)
    step = max(1, _CELLS_AT_ONCE // len(metric) ** 2)
    blocks = (slice(first, first + step) for first in range(0, len(x), step))
    return np.hstack([_coefficients(x[rows], z[rows], draws.systems[rows, None])[..., 0] for rows in blocks])


def summary_level(metric: Floats, human: Floats, draws: Draws) -> Floats:
    """The mean over topics of the correlation across systems, shaped as `system_level`'s.

    A topic on which the metric or the people tie all systems has no correlation, and is left out.
    """
    total, used = np.zeros((2, len(COEFFICIENTS), len(draws.topics)))
    step = max(1, _CELLS_AT_ONCE // (len(metric) * max(draws.systems.shape)))
    for first in range(0, metric.shape[1], step):
        topics = slice(first, first + step)
        found = _coefficients(metric.T[topics], human.T[topics], draws.systems[None])
        total += (np.nan_to_num(found) * draws.topics.T[topics]).sum(axis=1)
        used += (~np.isnan(found) * draws.topics.T[topics]).sum(axis=1)
    with np.errstate(invalid="ignore"):
        return np.asarray(total / used)


LEVELS = {"system": system_level, "summary": summary_level}


class TopicCounts(NamedTuple):
    """What became of the topics at summary level. Each is counted once, under the last reason that holds."""

    used: int
    metric_tied: int
    human_tied: int
    too_few: int  # fewer than two summaries have both scores


def count_topics(metric: Floats, human: Floats) -> TopicCounts:
    present = ~(np.isnan(metric) | np.isnan(human)).T
    counts = [0, 0, 0, 0]
    for x, z, both in zip(metric.T, human.T, present, strict=True):
        tied = [not _differences(scores[None], both[None])[1].any() for scores in (x, z)]
        counts[3 if both.sum() < 2 else 2 if tied[1] else tied[0]] += 1
    return TopicCounts(*counts)


def interval(drawn: Floats, confidence: float = 0.95) -> tuple[float, float]:
    """The percentile interval of a statistic's resamples, leaving out those in which it is undefined."""
    defined = drawn[1:][~np.isnan(drawn[1:])]
    if not len(defined):
        return np.nan, np.nan
    low, high = np.quantile(defined, [(1 - confidence) / 2, (1 + confidence) / 2]).tolist()
    return low, high


def paired_p(first: Floats, second: Floats) -> float:
    """The two-sided paired bootstrap test of two statistics under the same draws. Equal ones give 1."""
    differences = (first - second)[1:].round(12)
    differences = differences[~np.isnan(differences)]
    if not len(differences):
        return np.nan
    against = min((differences <= 0).sum(), (differences >= 0).sum())
    return min(1.0, float(2 * (against + 1) / (len(differences) + 1)))
