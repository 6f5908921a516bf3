"""Judging metrics against one human measure, on matrices of systems by topics."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from tidings.errors import InputError
from tidings.evaluation.rated.ratings import ALL_PEERS, Ratings
from tidings.stats import Floats
from tidings.stats import correlations as stats
from tidings.stats.discrimination import agreement, separate
from tidings.stats.significance import corrected

_MOST_SYSTEMS = 500  # every pair of them is compared
_MOST_CELLS = 20_000_000  # of systems or resamples, times topics


class Procedure(NamedTuple):
    """The settings of the intervals and tests."""

    baseline: str
    resamples: int
    resample: Literal["both", "systems", "topics"]
    confidence: float
    seed: int
    test: Literal["tukey", "bonferroni", "lsd"]
    significance: float


class Correlation(NamedTuple):
    """A coefficient with its interval, and its difference from the baseline's. NaN where undefined."""

    value: float
    low: float
    high: float
    difference: float
    difference_low: float
    difference_high: float
    p: float  # of the paired test, corrected by Holm's method over the metrics


class Judged(NamedTuple):
    """One metric against one human measure, on the summaries that have both scores."""

    system: Mapping[str, Correlation]  # at system level, by coefficient
    summary: Mapping[str, Correlation]  # at summary level
    summaries: int
    topics: stats.TopicCounts
    discrimination: Mapping[str, float] | None  # the ANOVA's `f` and `p`, and the counts of verdicts
    means: Mapping[str, Mapping[str, float]]  # each system's, by the `metric` and by `human` scores


class Panel(NamedTuple):
    """All the metrics against one human measure, in one set and case."""

    set: str | None
    case: str
    human: str
    systems: int
    topics: int
    summaries: int  # those that people rated
    metrics: Mapping[str, Judged]


def _only_where(scores: Floats, other: Floats) -> Floats:
    """The scores, missing wherever the other's are."""
    return np.where(np.isnan(other), np.nan, scores)


def _correlations(
    metrics: Mapping[str, Floats], human: Floats, level: str, how: Procedure
) -> dict[str, dict[str, Correlation]]:
    """By metric and coefficient. A paired test uses only the summaries that both metrics scored."""
    draws, known = stats.draw(human.shape, how.resamples, how.resample, how.seed), {}

    def drawn(name: str, other: str) -> Floats:
        shared = _only_where(human, metrics[name] + metrics[other])
        if (key := (name, np.isnan(shared).tobytes())) not in known:  # most metrics score the same summaries
            known[key] = stats.LEVELS[level](metrics[name], shared, draws)
        return known[key]

    rivals = [name for name in metrics if name != how.baseline]
    pairs = {name: (drawn(name, how.baseline), drawn(how.baseline, name)) for name in rivals}
    found: dict[str, dict[str, Correlation]] = {name: {} for name in metrics}
    for row, coefficient in enumerate(stats.COEFFICIENTS):
        raw = {name: stats.paired_p(own[row], base[row]) for name, (own, base) in pairs.items()}
        raw = {name: p for name, p in raw.items() if not np.isnan(p)}
        holm = dict(zip(raw, corrected(list(raw.values())).tolist(), strict=True))
        for name in metrics:
            values = drawn(name, name)[row]
            gaps = pairs[name][0][row] - pairs[name][1][row] if name in pairs else np.array([np.nan])
            own = float(values[0]), *stats.interval(values, how.confidence)
            difference = float(gaps[0]), *stats.interval(gaps, how.confidence)
            found[name][coefficient] = Correlation(*own, *difference, holm.get(name, np.nan))
    return found


def _discrimination(scores: Floats, human: Floats, how: Procedure) -> dict[str, float] | None:
    own = separate(_only_where(scores, human), how.test, how.significance)
    theirs = separate(_only_where(human, scores), how.test, how.significance)
    return {"f": own.f, "p": own.p, **agreement(own, theirs)._asdict()} if own and theirs else None


def judge(
    ratings: Ratings, values: Mapping[str, Floats], subset: str, case: str, measure: str, how: Procedure
) -> Panel | None:
    """`values` has each metric's score for each of the summaries. None if under two systems were rated."""
    scores = np.array([each.value(measure, case) for each in ratings.summaries])
    rated = {
        at: each
        for at, each in enumerate(ratings.summaries)
        if each.topic[0] == subset and (case == ALL_PEERS or not each.is_model) and not np.isnan(scores[at])
    }
    # These are sorted, so that the order of the data's rows does not change the draws.
    systems, rows = np.unique([each.system for each in rated.values()], return_inverse=True)
    topics, columns = np.unique([each.topic[1] for each in rated.values()], return_inverse=True)
    if len(systems) < 2:
        return None
    if len(systems) > _MOST_SYSTEMS or max(len(systems), how.resamples) * len(topics) > _MOST_CELLS:
        raise InputError(
            f"{ratings.name} has {len(systems):,} systems and {len(topics):,} topics. The limits are "
            f"{_MOST_SYSTEMS} systems, and {_MOST_CELLS:,} for topics times systems or resamples. "
            "Check the system column, or resample less."
        )
    matrices = np.full((1 + len(values), len(systems), len(topics)), np.nan)
    matrices[:, rows, columns] = np.array([scores, *values.values()])[:, list(rated)]
    human, metrics = matrices[0], dict(zip(values, matrices[1:], strict=True))
    by_system, by_summary = (_correlations(metrics, human, level, how) for level in ("system", "summary"))
    judged = {}
    for name, matrix in metrics.items():
        means = np.transpose(stats.system_means(matrix, human, np.ones(len(topics)))).tolist()
        judged[name] = Judged(
            by_system[name],
            by_summary[name],
            int(np.isfinite(matrix + human).sum()),
            stats.count_topics(matrix, human),
            _discrimination(matrix, human, how),
            {str(system): {"metric": x, "human": z} for system, (x, z) in zip(systems, means, strict=True)},
        )
    return Panel(subset or None, case, measure, len(systems), len(topics), len(rated), judged)
