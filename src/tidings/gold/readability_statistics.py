"""Across events: do the readability formulas agree, and is the gold harder to read than its stream?"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tidings.gold.readability import FORMULAS, TextCounts

FEWEST_EVENTS = 3


@dataclass(frozen=True)
class FormulaCorrelation:
    first: str
    second: str
    texts: int
    r: float
    p: float


@dataclass(frozen=True)
class GradeContrast:
    """One formula's grades for all posts, against its grades for the gold."""

    formula: str
    events: int
    all_posts: float  # mean grades
    gold: float
    gold_harder: int  # events
    t: float  # Student's test for two samples
    p: float
    paired_t: float
    paired_p: float


def compare_readability(
    pairs: Sequence[tuple[TextCounts, TextCounts]],
) -> tuple[tuple[FormulaCorrelation, ...], tuple[GradeContrast, ...]]:
    """From each event's counts for all posts and for the gold. What never varies gives NaN."""
    if len(pairs) < FEWEST_EVENTS:
        return (), ()
    from scipy import stats

    grades = {name: np.array([list(map(grade, pair)) for pair in pairs]) for name, grade in FORMULAS.items()}
    correlations, contrasts = [], []
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        for first, second in combinations(FORMULAS, 2):
            r, p = stats.pearsonr(grades[first].ravel(), grades[second].ravel())
            correlations.append(FormulaCorrelation(first, second, 2 * len(pairs), float(r), float(p)))
        for name, table in grades.items():
            everything, gold = table.T
            tests = map(float, (*stats.ttest_ind(gold, everything), *stats.ttest_rel(gold, everything)))
            means = float(everything.mean()), float(gold.mean())
            contrasts.append(GradeContrast(name, len(pairs), *means, int((gold > everything).sum()), *tests))
    return tuple(correlations), tuple(contrasts)
