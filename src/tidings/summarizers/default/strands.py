"""A strand: candidates that compete with each other for a share of the brief."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tidings.text.index import Floats, Integers

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Strand:
    """A candidate's gain is the worth of its bigrams, for its cost, times its quality."""

    reason: str  # why a line of this strand is in the brief
    share: float  # against the other strands'
    rows: Integers  # the candidates, as units
    bigrams: "csr_array"  # candidates by bigrams, and perhaps then by single words: 1 where held
    # How often an ideal brief is expected to say each bigram. Saying it a k-th time is worth P(count >= k).
    expected: Floats | None
    worth: Floats  # of saying each bigram once; without `expected`, saying it again is worth nothing
    cost: Floats
    quality: Floats
    urgency: Floats | None = None  # for the explanation: the share of these posts that look less urgent
    leeway: float = 0.0  # added to the likeness at which a line counts as a paraphrase
    capped: bool = False  # whether it stops at its share while other strands have lines to give


def best(scores: Floats, count: int) -> Integers:
    """The places of the highest scores, in their own order. A tie goes to the earlier place."""
    return np.sort(np.argsort(-scores, kind="stable")[:count])
