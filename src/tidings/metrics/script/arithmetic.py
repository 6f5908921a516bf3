"""The script's sums, in its order and with its roundings: the fifth decimal depends on both."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from tidings.metrics.rouge.counts import Variant
from tidings.metrics.values import Floats

Triple: TypeAlias = Sequence[float]

# drand48, which is Perl's `rand` on every platform since 5.20.
_MULTIPLIER, _INCREMENT, _SEED_SUFFIX, _STATES = 0x5DEECE66D, 11, 0x330E, 1 << 48


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def totals(counts: Sequence[Triple], measure: Variant, best: bool) -> Triple:
    """From (hits, peer size, model size) for each model, to (model size, peer size, hits) in all."""
    weight = measure.weight

    def merit(count: Triple) -> float:
        recall = _ratio(count[0], count[2])
        return float(recall ** (1 / weight)) if measure.by_lines else round(recall, 5)

    all_models = all_peers = all_hits = 0.0
    for hits, peer, model in [max(counts, key=merit)] if best else counts:
        all_models, all_peers, all_hits = (
            all_models + model**weight,
            all_peers + peer**weight,
            all_hits + hits,
        )
    return all_models, all_peers, all_hits


def rounded_scores(total: Triple, measure: Variant, alpha: float) -> Triple:
    """Recall and precision to five decimals, and F from those."""
    power = 1 / measure.weight
    recall, precision = (round(_ratio(total[2], size) ** power, 5) for size in total[:2])
    return recall, precision, round(_ratio(precision * recall, (1 - alpha) * precision + alpha * recall), 5)


def resampled_sums(items: Floats, resamples: int) -> Floats:
    """The sum of each resample of the rows. Resample b is drawn after `srand(b)`, and added in that order."""
    states = np.arange(resamples, dtype=np.uint64) << np.uint64(16) | np.uint64(_SEED_SUFFIX)
    sums = np.zeros((resamples, *items.shape[1:]))
    for _ in items:
        states = (states * np.uint64(_MULTIPLIER) + np.uint64(_INCREMENT)) & np.uint64(_STATES - 1)
        sums += items.take((states / _STATES * len(items)).astype(np.intp), axis=0)
    return sums


def pooled_scores(sums: Floats, alpha: float) -> Floats:
    """Recall, precision and F from summed totals, on the last axis."""

    def ratios(parts: Floats, wholes: Floats) -> Floats:
        return np.divide(parts, wholes, out=np.zeros_like(parts), where=wholes != 0)

    recall, precision = ratios(sums[..., 2], sums[..., 0]), ratios(sums[..., 2], sums[..., 1])
    return np.stack(
        [recall, precision, ratios(precision * recall, (1 - alpha) * precision + alpha * recall)], -1
    )


def average_and_interval(means: Floats, confidence: float) -> tuple[float, float, float]:
    """The mean of the resamples' means, and two percentiles, both moved by the upper one's fraction."""
    count = len(means)
    ordered = np.append(np.sort(means), [0.0, 0.0])  # past the end of a list, Perl reads 0
    outside = count * ((100 - confidence) / 2) / 100
    fraction, upper = math.modf(count - outside - 1)
    low, high = (
        ordered[place] + (ordered[place + 1] - ordered[place]) * fraction
        for place in (int(outside), int(upper))
    )
    return ordered.cumsum()[-1] / count, low, high
