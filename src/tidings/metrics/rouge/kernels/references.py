"""From the counts against each reference to one recall, precision and F.

A row of `counts` is the hits, the candidate's size and the reference's size.
"""

import numpy as np

from tidings.metrics.rouge.kernels import Array, kernel

POOLED, BEST, BEST_F, MEAN, JACKKNIFE, JACKKNIFE_BEST = range(6)  # in the order of `COMBINATIONS`


@kernel
def _sort(counts: Array) -> None:
    """Sums and ties then come out the same, to the last bit, in whatever order the references were given."""
    for unsorted in range(1, len(counts)):
        hits, size, row = counts[unsorted, 0], counts[unsorted, 2], unsorted
        while row and (
            counts[row - 1, 0] < hits or (counts[row - 1, 0] == hits and counts[row - 1, 2] > size)
        ):
            counts[row, 0], counts[row, 2] = counts[row - 1, 0], counts[row - 1, 2]
            row -= 1
        counts[row, 0], counts[row, 2] = hits, size


@kernel
def _pool(
    counts: Array, first: int, end: int, skipped: int, weight: float, alpha: float
) -> tuple[float, float, float]:
    hits = ours = theirs = 0.0
    for row in range(first, end):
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
def _best(counts: Array, skipped: int, by_f: bool, weight: float, alpha: float) -> int:
    best, highest = 0, -1.0
    for row in range(len(counts)):
        if row != skipped:
            f = _pool(counts, row, row + 1, skipped, weight, alpha)[2]
            merit = f if by_f else counts[row, 0] / max(counts[row, 2], 1.0)
            if merit > highest:
                best, highest = row, merit
    return best


@kernel
def combine(all_counts: Array, sizes: Array, how: int, weights: Array, alpha: float) -> Array:
    """By measure, by recall, precision and F, and by candidate. Candidate i has the next `sizes[i]` rows.

    Each way is the mean, over some rounds, of the scores of a pool of references.
    """
    scores = np.zeros((len(weights), 3, len(sizes)))
    for measure, weight in enumerate(weights):
        done = 0
        for item, size in enumerate(sizes):
            counts, done = all_counts[measure, done : done + size], done + size
            way = how if size > 1 else POOLED
            _sort(counts)
            rounds = size if way >= MEAN else 1
            for turn in range(rounds):
                first, end, skipped = 0, size, turn if way >= JACKKNIFE else -1
                if way != POOLED and way != JACKKNIFE:
                    first = turn if way == MEAN else _best(counts, skipped, way == BEST_F, weight, alpha)
                    end = first + 1
                for part, value in enumerate(_pool(counts, first, end, skipped, weight, alpha)):
                    scores[measure, part, item] += value
            for part in range(3):
                scores[measure, part, item] /= rounds
    return scores
