"""Across events: do the readability formulas agree, and is the gold harder to read than its stream?"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tidings.gold.readability import FORMULAS, Counts

FEWEST_EVENTS = 3


@dataclass(frozen=True)
class FormulaCorrelation:
    first: str
    second: str
    texts: int
    r: float
    p: float


@dataclass(frozen=True)
class Contrast:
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
    pairs: Sequence[tuple[Counts, Counts]],
) -> tuple[tuple[FormulaCorrelation, ...], tuple[Contrast, ...]]:
    """From each event's counts for all posts and for the gold. What never varies gives NaN."""
    if len(pairs) < FEWEST_EVENTS:
        return (), ()
    from scipy import stats

    grades = {
        name: np.array([[grade(text) for text in pair] for pair in pairs]) for name, grade in FORMULAS.items()
    }
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        correlations = tuple(
            FormulaCorrelation(
                a, b, 2 * len(pairs), *map(float, stats.pearsonr(grades[a].ravel(), grades[b].ravel()))
            )
            for a, b in combinations(FORMULAS, 2)
        )
        contrasts = []
        for name, table in grades.items():
            everything, gold = table.T
            tests = *stats.ttest_ind(gold, everything), *stats.ttest_rel(gold, everything)
            means = float(everything.mean()), float(gold.mean())
            contrasts.append(
                Contrast(name, len(pairs), *means, int((gold > everything).sum()), *map(float, tests))
            )
    return correlations, tuple(contrasts)
