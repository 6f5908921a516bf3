"""From the counts against each reference to one recall, precision and F.

A row of `counts` is the hits, the candidate's size and the reference's size.
"""

import numpy as np

from tidings.metrics.rouge.kernels import Array, Integer, kernel

COMBINATIONS = ("pooled", "best", "best-f", "mean", "jackknife", "jackknife-best")
POOLED, BEST, BEST_F, MEAN, JACKKNIFE, JACKKNIFE_BEST = range(6)


@kernel
def _sort(counts: Array) -> None:
    """Most hits first, then the shortest. Sums and ties then do not depend on the references' order."""
    for unsorted in range(1, len(counts)):
        hits, size, row = counts[unsorted, 0], counts[unsorted, 2], unsorted
        while row and (counts[row - 1, 0], -counts[row - 1, 2]) < (hits, -size):
            counts[row, 0], counts[row, 2] = counts[row - 1, 0], counts[row - 1, 2]
            row -= 1
        counts[row, 0], counts[row, 2] = hits, size


@kernel
def _pooled(counts: Array, skipped: Integer, weight: float, alpha: float) -> tuple[float, float, float]:
    """Recall, precision and F of the summed counts, without the row `skipped`."""
    hits = ours = theirs = 0.0
    for row in range(len(counts)):
        if row != skipped:
            hits += counts[row, 0]
            ours += counts[row, 1] if weight == 1 else counts[row, 1] ** weight
            theirs += counts[row, 2] if weight == 1 else counts[row, 2] ** weight
    if hits == 0:
        return 0.0, 0.0, 0.0
    recall, precision = hits / theirs, hits / ours
    if weight != 1:
        recall, precision = recall ** (1 / weight), precision ** (1 / weight)
    return recall, precision, recall * precision / ((1 - alpha) * precision + alpha * recall)


@kernel
def _round(counts: Array, how: int, turn: int, weight: float, alpha: float) -> tuple[float, float, float]:
    """The scores that a way of combining takes the mean of: one set in all, or one for each reference."""
    skipped, best, highest = turn if how >= JACKKNIFE else -1, turn, -1.0
    if how in (POOLED, JACKKNIFE):
        return _pooled(counts, skipped, weight, alpha)
    for row in range(len(counts) if how != MEAN else 0):
        f = _pooled(counts[row : row + 1], np.int64(-1), weight, alpha)[2]
        merit = f if how == BEST_F else counts[row, 0] / max(counts[row, 2], 1.0)
        if merit > highest and row != skipped:
            best, highest = row, merit
    return _pooled(counts[best : best + 1], np.int64(-1), weight, alpha)


@kernel
def combine(all_counts: Array, sizes: Array, how: int, weights: Array, alpha: float) -> Array:
    """By variant, by recall, precision and F, and by candidate. Candidate i has the next `sizes[i]` rows."""
    scores = np.zeros((len(weights), 3, len(sizes)))
    for variant, weight in enumerate(weights):
        done = 0
        for item, size in enumerate(sizes):
            counts, done = all_counts[variant, done : done + size], done + size
            if size == 1:
                scores[variant, :, item] = _pooled(counts, np.int64(-1), weight, alpha)
                continue
            _sort(counts)
            rounds = size if how >= MEAN else 1
            for turn in range(rounds):
                for part, value in enumerate(_round(counts, how, turn, weight, alpha)):
                    scores[variant, part, item] += value
            for part in range(3):
                scores[variant, part, item] /= rounds
    return scores
