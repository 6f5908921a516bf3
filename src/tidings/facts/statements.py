"""Statements: texts as the reader understood them. Nothing later goes back to the words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from tidings.facts.network import Vectors
from tidings.facts.opposites import sides_by_word
from tidings.facts.terms import Terms
from tidings.facts.words import word_lists
from tidings.text.index import Floats, Integers, Mask

_MAIN_LANGUAGE = 0.3  # of the news


@dataclass(frozen=True, eq=False)
class Statements:
    """A row for each text.

    `table` has its `text`, the `start` and `end` of the span to quote, and its `language` (null where the
    reader does not know it). Its other columns are chances: that it is `printable`, at least `useful`,
    `vital`, a `bot`'s or `sympathy`, and each of `heads.FLAGS`.
    """

    table: pl.DataFrame
    kinds: Vectors  # the chance of each of `heads.KINDS`, if it is news
    meanings: Vectors  # rows of length 1, close where two texts say the same of whatever they name
    claims: pl.DataFrame  # `claims.SCHEMA`
    terms: Terms
    sides: Integers  # see `opposites.sides_of`

    def __len__(self) -> int:
        return self.table.height

    def __getitem__(self, column: str) -> Floats:
        if column not in self._columns:
            self._columns[column] = self.table[column].cast(pl.Float64).to_numpy()
        return self._columns[column]

    @cached_property
    def _columns(self) -> dict[str, Floats]:
        return {}

    @cached_property
    def is_readable(self) -> Mask:
        return self.table["language"].is_not_null().to_numpy()

    @cached_property
    def language_weights(self) -> Floats:
        """Up to 1 for each text, and less in a language that little of the news is in."""
        share = pl.col("printable").sum().over("language") / (pl.col("printable").sum() + 1e-6)
        return self.table.select((share / _MAIN_LANGUAGE).clip(0.1, 1)).to_series().to_numpy()

    @cached_property
    def date_terms(self) -> Mask:
        calendar = set(word_lists()["calendar"].split())
        return np.array([spelling in calendar for spelling in self.terms.spellings], dtype=bool)

    @cached_property
    def turning_terms(self) -> Mask:
        """The terms that negate, or that name one side of a state."""
        return np.asarray(sides_by_word(self.terms.spellings).any(axis=1))

    @cached_property
    def quoted_terms(self) -> Terms:
        """The terms within each span to quote."""
        terms = self.terms
        return terms.keep(
            (terms.starts >= self["start"][terms.texts]) & (terms.starts < self["end"][terms.texts])
        )

    @cached_property
    def vectors(self) -> Vectors:
        """Rows whose products say how alike two texts are: half by their meaning, and half by their terms."""
        terms = self.quoted_terms
        sums = np.zeros((len(self), terms.meanings.shape[1]), dtype=np.float32)
        weighted = terms.directions * terms.rarity[:, None].astype(np.float32) ** 0.5
        for place in range(int(np.diff(terms.offsets).max(initial=0))):
            texts = np.flatnonzero(np.diff(terms.offsets) > place)
            sums[texts] += weighted[terms.ids[terms.offsets[texts] + place]]
        sums /= np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6)
        by_meaning = np.sqrt(0.5 * self.is_readable, dtype=np.float32)[:, None]
        return np.hstack([self.meanings * by_meaning, sums * np.sqrt(1 - by_meaning**2)])

    def take(self, rows: Integers) -> "Statements":
        places = pl.DataFrame({"row": rows, "place": np.arange(len(rows))}).cast(pl.Int64)
        claims = places.join(self.claims, on="row", maintain_order="left_right").drop("row")
        return Statements(
            self.table[rows],
            self.kinds[rows],
            self.meanings[rows],
            claims.rename({"place": "row"}),
            self.terms.take(rows),
            self.sides[rows],
        )
