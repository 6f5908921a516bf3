"""Agreement between annotators, beyond chance. It is NaN where no two answers differ."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np


def cohen_kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float:
    """(observed - chance) / (1 - chance), with chance from each annotator's own shares. Cohen (1960)."""
    first, second = Counter(pair[0] for pair in pairs), Counter(pair[1] for pair in pairs)
    size = len(pairs)
    observed = size * sum(one == other for one, other in pairs)
    chance = sum(count * second[answer] for answer, count in first.items())
    return (observed - chance) / (size**2 - chance) if chance < size**2 else math.nan


def krippendorff_alpha(
    items: Iterable[Sequence[Hashable]], scale: Sequence[Hashable], *, ordinal: bool = False
) -> float:
    """1 - observed disagreement / expected disagreement, over the items that have two answers or more.

    `scale` lists the possible answers, in their order if `ordinal`. Krippendorff (2011).
    """
    counts = np.array([[item.count(answer) for answer in scale] for item in items if len(item) > 1], float)
    if not counts.size:
        return math.nan
    totals = counts.sum(axis=0)
    ranks = totals.cumsum() - totals / 2
    distances = np.subtract.outer(ranks, ranks) ** 2 if ordinal else 1 - np.eye(len(scale))
    # The diagonal counts an answer against itself, and has no distance.
    coincidences = (counts.T / (counts.sum(axis=1) - 1)) @ counts
    expected = totals @ distances @ totals / (totals.sum() - 1)
    return float(1 - (coincidences * distances).sum() / expected) if expected else math.nan
