"""Judging metrics against one human measure, on systems x topics matrices."""

from collections.abc import Mapping, Sequence

import numpy as np

from tidings.evaluation.meta_evaluation.panels import Correlation, Judged, Power, Procedure
from tidings.stats.correlations import (
    COEFFICIENTS,
    LEVELS,
    Floats,
    count_topics,
    draw,
    interval,
    paired_p,
    system_means,
)
from tidings.stats.discrimination import agreement, separate
from tidings.stats.significance import corrected


def _shared(scores: Floats, other: Floats) -> Floats:
    return np.where(np.isnan(other), np.nan, scores)


def _correlations(
    metrics: Mapping[str, Floats], human: Floats, level: str, how: Procedure
) -> dict[str, dict[str, Correlation]]:
    draws = draw(human.shape, how.resamples, how.resample, how.seed)
    drawn = {name: LEVELS[level](scores, human, draws) for name, scores in metrics.items()}
    pairs = {}
    for name, scores in metrics.items():
        if name == how.baseline or (baseline := metrics.get(how.baseline)) is None:
            continue
        pairs[name] = drawn[name], drawn[how.baseline]
        if (np.isnan(scores) != np.isnan(baseline)).any():  # a paired test needs the same summaries
            common = _shared(human, scores + baseline)
            pairs[name] = LEVELS[level](scores, common, draws), LEVELS[level](baseline, common, draws)
    found: dict[str, dict[str, Correlation]] = {name: {} for name in metrics}
    for row, coefficient in enumerate(COEFFICIENTS):
        raw = {
            name: p for name, (own, base) in pairs.items() if not np.isnan(p := paired_p(own[row], base[row]))
        }
        holm = dict(zip(raw, corrected(list(raw.values())), strict=True))
        for name, values in drawn.items():
            gaps = pairs[name][0][row] - pairs[name][1][row] if name in pairs else np.array([np.nan])
            found[name][coefficient] = Correlation(
                float(values[row, 0]),
                *interval(values[row], how.confidence),
                float(gaps[0]),
                *interval(gaps, how.confidence),
                float(holm.get(name, np.nan)),
            )
    return found


def _power(scores: Floats, human: Floats, how: Procedure) -> Power | None:
    own = separate(_shared(scores, human), how.test, how.significance)
    theirs = separate(_shared(human, scores), how.test, how.significance)
    return Power(own.f, own.p, agreement(own, theirs)) if own and theirs else None


def judge(
    metrics: Mapping[str, Floats], human: Floats, systems: Sequence[str], how: Procedure
) -> dict[str, Judged]:
    """Each metric is judged on the summaries that have both its score and people's."""
    by_level = {level: _correlations(metrics, human, level, how) for level in LEVELS}
    judged = {}
    for name, scores in metrics.items():
        xs, zs = system_means(scores, human, np.ones(human.shape[1]))
        judged[name] = Judged(
            {level: found[name] for level, found in by_level.items()},
            int(np.isfinite(scores + human).sum()),
            count_topics(scores, human),
            _power(scores, human, how),
            dict(zip(systems, zip(xs.tolist(), zs.tolist(), strict=True), strict=True)),
        )
    return judged
