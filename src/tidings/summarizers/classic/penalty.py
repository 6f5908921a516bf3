"""The update penalty, score - b * similarity to what was read: equations 2 and 3 of Li, Song and Wang (2010).

Scores are scaled to span 1, as the cosine does, so at b = 1 a wholly known unit falls from best to worst.
"""

import numpy as np
import polars as pl

from tidings.spec import Parameter
from tidings.text.copies import wording
from tidings.text.index import Floats, Index, Integers, Mask
from tidings.text.units import Units

PARAMETERS = {
    "b": Parameter(0.7, "With --after: the weight of the penalty on what was read.", low=0, high=1),
    "overlap": Parameter("maxsim", "With --after: the highest or the mean cosine.", ("maxsim", "avgsim")),
    "against": Parameter("documents", "With --after: what the user has read.", ("documents", "summary")),
}
DIGITS = 9  # scores that differ by less are tied, and ties go to the earlier unit
_UNITS_AT_ONCE = 128


class UpdatePenalty:
    """Each unit's similarity to what was read: the cosine of TF-IDF vectors, with IDF over both sets."""

    def __init__(self, units: Units, earlier: Units, b: float, overlap: str) -> None:
        texts = pl.concat([units.table.select("text"), earlier.table.select("text")])
        vectors = Index.build(texts["text"], units.index.language).vectors
        wordings = texts.lazy().select(wording(pl.col("text"))).collect().to_series()
        self.is_copy: Mask = wordings[: len(units)].is_in(wordings[len(units) :].implode()).to_numpy()
        self.b, self._new, self._old = b, vectors[: len(units)], vectors[len(units) :].T.tocsr()
        self._values: Floats = np.full(len(units), np.nan)  # until a unit's highest cosine is asked for
        if overlap == "avgsim" or not len(earlier):
            self._values = self._new @ self._old.sum(axis=1) / max(len(earlier), 1)

    def similarities(self, units: Integers) -> Floats:
        wanted = units[np.isnan(self._values[units])]
        for first in range(0, len(wanted), _UNITS_AT_ONCE):
            block = wanted[first : first + _UNITS_AT_ONCE]
            cosines = self._new[block] @ self._old
            self._values[block] = [row.max(initial=0) for row in np.split(cosines.data, cosines.indptr[1:-1])]
        return self._values[units]

    def best(self, units: Integers, scores: Floats) -> int:
        """The unit with the highest penalised score."""
        # A penalty only lowers a score, so a unit's costly highest cosine can wait until that unit leads.
        while True:
            unknown = np.isnan(self._values[units])
            left = (scores - self.b * np.nan_to_num(self._values[units])).round(DIGITS)
            if not unknown[left.argmax()]:
                return int(units[left.argmax()])
            self.similarities(units[unknown][np.argsort(-left[unknown], kind="stable")[:_UNITS_AT_ONCE]])
