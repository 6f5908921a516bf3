"""Statements: texts as the reader understood them. Nothing later goes back to the words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from tidings.facts.claims import Records
from tidings.facts.network import Vectors
from tidings.facts.terms import Terms
from tidings.text.index import Floats, Integers, Mask
from tidings.text.ragged import owners, runs

_MAIN_LANGUAGE = 0.3  # a language with this share of the news is quoted freely


@dataclass(frozen=True, eq=False)
class Statements:
    """A row for each text. `statements[name]` is a column of numbers.

    Those are the `start` and `end` of the span to quote, its `words` and its `polish`; its `language` (see
    `Lexicon.language_of`); whether it `pleads` for help, `cries` for it in any script, or has each of the
    cues in `words.toml`; and the chances that it is `printable`, at least `useful`, `vital`, a `bot`'s or
    `sympathy`, and each of `heads.FLAGS`.
    """

    texts: pl.Series
    columns: dict[str, Floats]
    kinds: Vectors  # the chance of each of `heads.KINDS`, if it is news
    meanings: Vectors  # rows of length 1, close where two texts say the same of whatever they name
    vectors: Vectors  # rows whose products say how alike two texts are, by their meaning and their terms
    claims: Records  # of the type `claims.CLAIM`, in the order of the texts
    terms: Terms
    sides: Integers  # see `opposites.sides_of`

    def __len__(self) -> int:
        return len(self.sides)

    def __getitem__(self, column: str) -> Floats:
        return self.columns[column]

    @cached_property
    def is_readable(self) -> Mask:
        return self["language"] >= 0

    @cached_property
    def language_weights(self) -> Floats:
        """Up to 1 for each text, and less in a language that little of the news is in."""
        languages = self["language"].astype(int) + 1
        shares = np.bincount(languages, self["printable"]) / (self["printable"].sum() + 1e-6)
        return np.asarray(np.clip(shares / _MAIN_LANGUAGE, 0.1, 1)[languages])

    @cached_property
    def quoted_terms(self) -> Terms:
        return self.terms.within(self["start"], self["end"])

    def take(self, rows: Integers) -> "Statements":
        offsets, places = runs(*(np.searchsorted(self.claims["row"], each) for each in (rows, rows + 1)))
        claims = self.claims[places]
        claims["row"] = owners(offsets)
        return Statements(
            self.texts[rows],
            {name: column[rows] for name, column in self.columns.items()},
            self.kinds[rows],
            self.meanings[rows],
            self.vectors[rows],
            claims,
            self.terms.take(rows).compacted(),
            self.sides[rows],
        )
