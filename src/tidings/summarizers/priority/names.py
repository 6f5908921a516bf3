"""Whether a post is about the event, or about another that shares a keyword with it.

An event's names are the stems that many of its posts hold and that other events' posts do not: its place, its
hashtags. They are found afresh in each stream, so nothing learned names a place.
"""

from typing import TYPE_CHECKING

import numpy as np

from tidings.summarizers.priority.features import Wording
from tidings.text.index import Floats, Integers

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def belonging(wording: Wording, learned: Integers, sample: Integers) -> list[Floats]:
    """Features of each post: the names that it holds, and the company that its words keep."""
    held = wording.index.counts.sign()
    holders = held[sample].sum(axis=0)
    is_name = (
        ~np.isin(wording.located, learned) & ~wording.index.vocabulary.str.contains("^[0-9.,]+$").to_numpy()
    )
    fame = is_name * holders / max((is_name * holders).max(initial=0), 1)
    named = _highest(held, fame)
    usual = named[sample].mean()
    # A stem's company is how named its other posts are. A post does not vouch for itself.
    own = np.isin(np.arange(len(named)), sample)
    rows = np.repeat(np.arange(len(named)), np.diff(held.indptr))
    others = holders[held.indices] - own[rows]
    sums = (held[sample].T @ named[sample])[held.indices] - (own * named)[rows]
    company = (sums - usual * others) / (others + 2) / max(usual, 1e-9)
    names = is_name[held.indices]

    def total(values: Floats) -> Floats:
        return np.bincount(rows, values, len(named)).astype(np.float64)

    return [
        named,
        held @ fame,
        total(company) / np.maximum(np.diff(held.indptr), 1),
        total(company * names),
        total(np.minimum(company, 0) ** 2),
        total(names * (others == 0)),
    ]


def _highest(held: "csr_array", values: Floats) -> Floats:
    return np.asarray((held * values).max(axis=1).toarray()) if held.shape[1] else np.zeros(held.shape[0])
