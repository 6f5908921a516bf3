"""From the counts against each reference to one recall, precision and F.

`counts` holds (hits, the candidate's size, the reference's size) for each reference.
"""

from tidings.metrics.rouge import protocol
from tidings.metrics.rouge.kernels.machine import Doubles, kernel


@kernel
def _sort(counts: Doubles, references: int) -> None:
    """Sums and ties then come out the same, to the last bit, in whatever order the references were given."""
    for unsorted in range(3, 3 * references, 3):
        hits, size, place = counts[unsorted], counts[unsorted + 2], unsorted
        while place and (
            counts[place - 3] < hits or (counts[place - 3] == hits and counts[place - 1] > size)
        ):
            counts[place], counts[place + 2] = counts[place - 3], counts[place - 1]
            place -= 3
        counts[place], counts[place + 2] = hits, size


@kernel
def _pool(
    counts: Doubles, first: int, end: int, skipped: int, weight: float, alpha: float
) -> tuple[float, float, float]:
    hits = ours = theirs = 0.0
    for reference in range(first, end):
        if reference != skipped:
            our_size, their_size = counts[3 * reference + 1], counts[3 * reference + 2]
            hits += counts[3 * reference]
            ours += our_size if weight == 1 else our_size**weight
            theirs += their_size if weight == 1 else their_size**weight
    if hits == 0:
        return 0.0, 0.0, 0.0
    recall, precision = hits / theirs, hits / ours
    if weight != 1:
        recall, precision = recall ** (1 / weight), precision ** (1 / weight)
    return recall, precision, recall * precision / ((1 - alpha) * precision + alpha * recall)


@kernel
def _best(counts: Doubles, references: int, skipped: int, by_f: bool, weight: float, alpha: float) -> int:
    best, highest = 0, -1.0
    for reference in range(references):
        if by_f:
            merit = _pool(counts, reference, reference + 1, -1, weight, alpha)[2]
        else:
            merit = counts[3 * reference] / max(counts[3 * reference + 2], 1.0)
        if merit > highest and reference != skipped:
            best, highest = reference, merit
    return best


@kernel
def combine(
    counts: Doubles, references: int, how: int, weight: float, alpha: float
) -> tuple[float, float, float]:
    """Each way is the mean, over some rounds, of the scores of a pool of references."""
    if how == protocol.COUNTS:
        return counts[0], counts[1], counts[2]
    if references == 1:
        how = protocol.POOLED
    _sort(counts, references)
    rounds = references if how >= protocol.MEAN else 1
    recall = precision = f = 0.0
    for turn in range(rounds):
        first, end, skipped = 0, references, turn if how >= protocol.JACKKNIFE else -1
        if how == protocol.MEAN:
            first, end = turn, turn + 1
        elif how != protocol.POOLED and how != protocol.JACKKNIFE:
            first = _best(counts, references, skipped, how == protocol.BEST_F, weight, alpha)
            end = first + 1
        scores = _pool(counts, first, end, skipped, weight, alpha)
        recall, precision, f = recall + scores[0], precision + scores[1], f + scores[2]
    return recall / rounds, precision / rounds, f / rounds
