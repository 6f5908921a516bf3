"""Discriminative power as in AESOP: which pairs of systems a score tells apart, and do people agree."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidings.stats import Floats


class Separation(NamedTuple):
    """A one-way analysis of variance with systems as groups, and the comparison of each pair."""

    f: float
    p: float
    verdicts: NDArray[np.int8]  # for each pair i < j: 1 if i is significantly higher, -1 if j is, or 0


class VerdictCounts(NamedTuple):
    """A metric's verdicts on the pairs of systems, against people's."""

    same_difference: int  # the paper's Table 5
    no_difference: int  # its Table 6
    added: int  # only the metric finds a difference
    lost: int  # only people do
    contradicted: int  # both do, in opposite directions


@lru_cache(maxsize=64)
def _critical_t(test: str, alpha: float, systems: int, freedom: int) -> float:
    from scipy import stats

    if test == "tukey":
        return float(stats.studentized_range.isf(alpha, systems, freedom) / np.sqrt(2))
    pairs = systems * (systems - 1) // 2 if test == "bonferroni" else 1
    return float(stats.t.isf(alpha / 2 / pairs, freedom))


def separate(scores: Floats, test: str = "tukey", alpha: float = 0.05) -> Separation | None:
    """Compare the rows of a systems x topics matrix; None unless two have scores, and one several.

    NaN is a missing score, and a row of them is no system. `test` is "bonferroni", "lsd" or "tukey",
    which with unequal counts is the Tukey-Kramer test.
    """
    from scipy.special import fdtrc

    scores = scores[~np.isnan(scores).all(axis=1)]
    sizes = (~np.isnan(scores)).sum(axis=1)
    systems, freedom = len(scores), int(sizes.sum()) - len(scores)
    if systems < 2 or freedom < 1:
        return None
    scores = scores / (np.nanmax(np.abs(scores)) or 1)
    means = np.nanmean(scores, axis=1)
    # Rounded, so that the last bits of equal scores are neither a variance nor a difference.
    within = np.nansum((scores - means[:, None]).round(14) ** 2) / freedom
    between = sizes @ (means - np.nanmean(scores)).round(14) ** 2 / (systems - 1)
    first, second = np.triu_indices(systems, 1)
    gaps = (means[first] - means[second]).round(14)
    errors = np.sqrt(within * (1 / sizes[first] + 1 / sizes[second]))
    least = _critical_t(test, alpha, systems, freedom) * errors
    with np.errstate(divide="ignore", invalid="ignore"):
        f = float(between / within)
    verdicts = (np.sign(gaps) * (np.abs(gaps) > least)).astype(np.int8)
    return Separation(f, float(fdtrc(systems - 1, freedom, f)), verdicts)


def agreement(metric: Separation, human: Separation) -> VerdictCounts:
    ours, theirs = metric.verdicts, human.verdicts
    same, opposite = int((ours * theirs > 0).sum()), int((ours * theirs < 0).sum())
    added, lost = (int(np.count_nonzero(verdicts)) - same - opposite for verdicts in (ours, theirs))
    return VerdictCounts(same, len(ours) - same - opposite - added - lost, added, lost, opposite)
