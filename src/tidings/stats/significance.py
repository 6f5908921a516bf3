"""Two-sided paired tests, and corrections for making several. No difference at all gives p = 1."""

import numpy as np
from numpy.typing import ArrayLike

from tidings.stats import Floats

_TIE = 1e-12  # scores that differ by less differ by rounding alone
_SIGNS_AT_ONCE = 1 << 20


def differences(first: ArrayLike, second: ArrayLike) -> Floats:
    gaps = np.asarray(first, dtype=np.float64) - np.asarray(second, dtype=np.float64)
    return np.where(np.abs(gaps) < _TIE, 0.0, gaps)


def paired_t(gaps: Floats) -> float:
    """Student's t-test on paired differences. One pair is no evidence, and gives 1."""
    from scipy.special import stdtr

    if len(gaps) < 2 or not gaps.any():
        return 1.0
    error = gaps.std(ddof=1) / np.sqrt(len(gaps))
    return float(2 * stdtr(len(gaps) - 1, -abs(gaps.mean()) / error)) if error else 0.0


def paired_permutation(gaps: Floats, seed: int = 0, resamples: int = 10_000) -> float:
    """The share of ways to swap pairs that give a mean difference at least as large, ties included.

    Every way is tried if there are no more than `resamples`. Otherwise the observed one counts as one
    more draw, so that p is never 0 (Phipson and Smyth, 2010).
    """
    gaps = gaps[gaps != 0]
    size, observed = len(gaps), abs(gaps.sum()) - _TIE * len(gaps)
    if size < 62 and 2**size <= resamples:
        sums = np.zeros(1)
        for gap in gaps:
            sums = np.concatenate([sums + gap, sums - gap])
        return float((np.abs(sums) >= observed).mean())
    generator, step, extreme = np.random.default_rng(seed), max(1, _SIGNS_AT_ONCE // size), 0
    for first in range(0, resamples, step):
        swapped = generator.integers(2, size=(min(step, resamples - first), size), dtype=np.int8)
        extreme += int((np.abs(gaps.sum() - 2 * (swapped @ gaps)) >= observed).sum())
    return (extreme + 1) / (resamples + 1)


def corrected(values: ArrayLike, correction: str = "holm") -> Floats:
    """A family's p-values by Holm's step-down rule, Bonferroni's, or Benjamini and Hochberg's (`fdr`)."""
    raw = np.asarray(values, dtype=np.float64)
    order, size = np.argsort(raw, kind="stable"), len(raw)
    rising, ranks = raw[order], np.arange(1, size + 1)
    if correction == "holm":
        rising = np.maximum.accumulate(rising * ranks[::-1])
    elif correction == "fdr":
        rising = np.minimum.accumulate((rising * size / ranks)[::-1])[::-1]
    elif correction == "bonferroni":
        rising = rising * size
    return np.minimum(rising, 1)[np.argsort(order)]
