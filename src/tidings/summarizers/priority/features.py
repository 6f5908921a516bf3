"""What a post says by itself: its stems, their meaning, and its shape. The first stage reads these."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tidings.summarizers.priority.model import Lexicon, Linear
from tidings.text.index import Floats, Index, Integers, count_matrix

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_USUAL_STEMS = 15
_MEANING_SCALE = 4.5  # against a stem's 1, under one ridge penalty
# A newsroom, a public body, initials, a number at the end, all in lower case.
_HANDLES = (
    "(?i-u)news|tv|radio|fm$|times|post|daily|press|wire|herald",
    "(?i-u)police|gov|fire|emerg|alert|weather|wx|city|county|aid|relief",
    "^[A-Z]{2}|[A-Z]{3}",
    "[0-9]{2}$",
    "^[^A-Z]+$",
)


@dataclass(frozen=True, eq=False)
class Wording:
    """Texts, seen through a lexicon. The index must be in the lexicon's language."""

    index: Index
    lexicon: Lexicon

    @cached_property
    def located(self) -> Integers:
        return self.lexicon.locate(self.index.vocabulary)

    def _held(self, wanted: NDArray[np.bool_]) -> "csr_array":
        """Texts by the lexicon's stems: 1 where a text holds one of the wanted stems of the index."""
        kept = (wanted & (self.located >= 0))[self.index.terms]
        shape = len(self.index), len(self.lexicon.stems)
        return count_matrix(self.index.rows[kept], self.located[self.index.terms[kept]], shape).sign()

    @cached_property
    def stems(self) -> "csr_array":
        """The stems held, stop words too, damped a little in a long text."""
        held = self._held(np.ones(len(self.located), dtype=bool))
        lengths = np.maximum(np.diff(self.index.offsets), 3)
        held.data *= np.repeat((_USUAL_STEMS / lengths) ** 0.25, np.diff(held.indptr))
        return held

    @cached_property
    def meanings(self) -> NDArray[np.float32]:
        """The sum of the content words' vectors, of length 1; zeros where no word is known."""
        sums = self._held(~self.index.is_stop).astype(np.float32) @ self.lexicon.vectors.astype(np.float32)
        sums /= np.maximum(np.sqrt(np.einsum("ij,ij->i", sums, sums)), 1)[:, None]
        return np.asarray(sums)

    def dense(self, shapes: Floats) -> Floats:
        return np.hstack([_MEANING_SCALE * self.meanings, shapes])

    def scores(self, linear: Linear, shapes: Floats) -> Floats:
        """Texts by heads."""
        split = len(linear.learned)
        by_stem = self.stems[:, linear.learned] @ linear.weights[:split]
        return np.asarray(by_stem + self.dense(shapes) @ linear.weights[split:])


def draws(index: Index) -> Floats:
    """A lottery number for each text that depends on its words alone: the lowest make a fair sample."""
    by_stem = np.array([zlib.crc32(stem.encode()) for stem in index.vocabulary.to_list()], dtype=np.float64)
    return index.total(by_stem) / 2**32 % 1


def shapes(posts: pl.DataFrame) -> Floats:
    """How posts look, given tidied `text`, `words`, `author`, and whether `linked` or a `repost`."""
    text, words = pl.col("text").str, pl.col("words")
    marks = (r"^\.?@", r"\?", "!", ":", '["“]', r"…|\.\.\.", "^[a-z]", r"\.$", r"\p{Extended_Pictographic}")
    columns = [
        words.log(),
        words < 6,
        pl.col("linked"),
        pl.col("repost"),
        *(text.count_matches(mark, literal=True).clip(0, 4) / 3 for mark in "#@,"),
        text.count_matches("(?:^| )[A-Z][a-z]") / words,
        text.count_matches("[A-Z]{2,}") / words,
        text.contains("(?:^|[ (])[0-9]"),
        text.contains(" (?:in|at|near|of|on) #?[A-Z]"),
        *map(text.contains, marks),
        *map(pl.col("author").fill_null("").str.contains, _HANDLES),
    ]
    named = [column.cast(pl.Float64).clip(0, 4).alias(str(place)) for place, column in enumerate(columns)]
    return posts.select(named).to_numpy()
