"""The script's sums, in its order and with its roundings: the fifth decimal depends on both."""

import math
from collections.abc import Sequence
from dataclasses import astuple
from typing import TypeAlias

import numpy as np

from tidings.metrics.rouge.counts import Variant
from tidings.metrics.scores import Overlap
from tidings.stats import Floats

Triple: TypeAlias = Sequence[float]

# drand48, which is Perl's `rand` on every platform since 5.20.
_MULTIPLIER, _INCREMENT, _SEED_SUFFIX, _STATES = 0x5DEECE66D, 11, 0x330E, 1 << 48


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def totals(counts: Sequence[Triple], variant: Variant, best: bool) -> Triple:
    """From (hits, peer size, model size) for each model, to (model size, peer size, hits) in all."""
    weight = variant.weight

    def merit(count: Triple) -> float:
        recall = _ratio(count[0], count[2])
        return float(recall ** (1 / weight)) if variant.by_lines else round(recall, 5)

    models = peers = all_hits = 0.0  # `sum` would round differently
    for hits, peer, model in [max(counts, key=merit)] if best else counts:
        models, peers, all_hits = models + model**weight, peers + peer**weight, all_hits + hits
    return models, peers, all_hits


def rounded_scores(total: Triple, variant: Variant, alpha: float) -> Triple:
    """Recall and precision to five decimals, and F from those."""
    power = 1 / variant.weight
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
    recall, precision = (sums[..., 2] / np.where(sums[..., side], sums[..., side], np.inf) for side in (0, 1))
    return np.stack(astuple(Overlap.of(recall, precision, alpha)), axis=-1)


def average_and_interval(means: Floats, confidence: float) -> tuple[float, float, float]:
    """The mean of the resamples' means, and two percentiles, both moved by the upper one's fraction."""
    count = len(means)
    ordered = np.append(np.sort(means), [0.0, 0.0])  # past the end of a list, Perl reads 0
    outside = count * ((100 - confidence) / 2) / 100
    fraction, upper = math.modf(count - outside - 1)
    places = np.array([int(outside), int(upper)])
    low, high = ordered[places] + (ordered[places + 1] - ordered[places]) * fraction
    return ordered.cumsum()[-1] / count, low, high
