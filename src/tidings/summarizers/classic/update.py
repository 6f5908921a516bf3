"""The update penalty: equations 2 and 3 of Li, Song and Wang (2010).

S(s) = S_B(s) - b * sim(s, what was read). The scores S_B are scaled to run from 0 to 1, as the cosine does,
so at b = 1 a wholly known unit loses all that lies between the best score and the worst.
"""

import numpy as np
import polars as pl

from tidings.spec import Parameter
from tidings.text.copies import wording
from tidings.text.index import Floats, Index, Integers, Mask
from tidings.text.units import Units

PARAMETERS = {
    "b": Parameter(0.7, "With --after: the weight of the penalty on what was read.", low=0, high=1),
    "overlap": Parameter(
        "maxsim", "With --after: the highest or the mean cosine with what was read.", ("maxsim", "avgsim")
    ),
    "against": Parameter(
        "documents",
        "With --after: the earlier documents, or this method's summary of them.",
        ("documents", "summary"),
    ),
}
_PAIRS_AT_ONCE = 4_000_000


class Overlap:
    """Each unit's similarity to what was read: the cosine of TF-IDF vectors, with IDF over both sets.

    The highest cosine is costly, so `values` holds 0 for a unit until it is `known`.
    """

    def __init__(self, units: Units, earlier: Units, how: str = "maxsim") -> None:
        texts = pl.concat([units.table.select("text"), earlier.table.select("text")])
        vectors = Index.build(texts["text"], units.index.language).vectors
        self._new, self._old = vectors[: len(units)], vectors[len(units) :].T.tocsr()
        wordings = texts.select(wording(pl.col("text"))).to_series()
        self.copied: Mask = wordings[: len(units)].is_in(wordings[len(units) :].implode()).to_numpy()
        self.values: Floats = np.zeros(len(units))
        self.known: Mask = np.full(len(units), how == "avgsim" or not len(earlier))
        if how == "avgsim" and len(earlier):
            self.values = self._new @ self._old.sum(axis=1) / len(earlier)

    def of(self, units: Integers) -> Floats:
        """The similarities of some units, worked out in blocks."""
        wanted = units[~self.known[units]]
        step = max(1, _PAIRS_AT_ONCE // max(1, self._old.shape[1]))
        for first in range(0, len(wanted), step):
            block = wanted[first : first + step]
            cosines = self._new[block] @ self._old
            filled = np.diff(cosines.indptr) > 0
            self.values[block[filled]] = np.maximum.reduceat(cosines.data, cosines.indptr[:-1][filled])
        self.known[wanted] = True
        return self.values[units]
