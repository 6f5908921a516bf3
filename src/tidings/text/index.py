"""Texts as integer arrays with offsets, and the sparse matrices made from them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from tidings.text.cleaning import MENTION, UNSPACED, folded
from tidings.text.languages import guess_language, stems, stop_words
from tidings.text.ragged import Integers as Integers
from tidings.text.ragged import encoded, owners, runs

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
TOKEN = rf"[0-9]+(?:[.,][0-9]+)+|{_LETTER}+(?:'(?:t|m|re|ve|ll|d)(?-u:\b))?|[{UNSPACED}]\p{{M}}*"


def tokens(text: pl.Expr) -> pl.Expr:
    """A tidied text's lower-cased words and numbers. A hashtag is its word; a mention is not a word."""
    plain = folded(text).str.replace_all("’", "'", literal=True)
    return plain.str.replace_all(MENTION, " ").str.extract_all(TOKEN)


@dataclass(frozen=True, eq=False)
class Index:
    """Text i is `terms[offsets[i]:offsets[i + 1]]`: positions in `vocabulary`, which holds stems."""

    terms: Integers
    offsets: Integers
    vocabulary: pl.Series
    is_stop: Mask  # one value a stem
    language: str

    @classmethod
    def build(cls, texts: pl.Series, language: str | None = None) -> "Index":
        """Index tidied texts."""
        lists = texts.to_frame("text").lazy().select(tokens(pl.col("text"))).collect()["text"]
        return cls.of_words(lists, language)

    @classmethod
    def of_words(cls, lists: pl.Series, language: str | None = None) -> "Index":
        """Index lists of words. Each distinct word is stemmed once; stems are numbered in sorted order."""
        offsets, codes, spelled = encoded(lists)
        distinct = pl.DataFrame({"word": spelled, "count": np.bincount(codes)}).with_row_index("code")
        distinct = distinct.sort(["count", "word"], descending=[True, False])
        language = language or guess_language(dict(distinct.drop("code").head(1000).iter_rows()))
        stemmed = pl.Series(stems(distinct["word"].to_list(), language), dtype=pl.String)
        vocabulary = stemmed.unique().sort()
        term_of_word = stemmed.cast(pl.Enum(vocabulary)).to_physical().to_numpy().astype(np.int32)
        term_of_code = np.zeros(len(spelled), dtype=np.int32)
        term_of_code[distinct["code"].to_numpy()] = term_of_word
        # A stem is a stop word when its most frequent form is one.
        is_stop = np.zeros(len(vocabulary), dtype=bool)
        is_stop[term_of_word[::-1]] = distinct["word"].is_in(stop_words(language)).to_numpy()[::-1]
        return cls(term_of_code[codes], offsets, vocabulary, is_stop, language)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def take(self, rows: Integers) -> "Index":
        """The index of some of the texts, with the same vocabulary."""
        offsets, places = runs(self.offsets[rows], self.offsets[rows + 1])
        return replace(self, terms=self.terms[places], offsets=offsets)

    def locate(self, stems: pl.Series) -> Integers:
        """Each stem's place in the vocabulary, or -1."""
        places = stems.cast(pl.Enum(self.vocabulary), strict=False).to_physical()
        return places.cast(pl.Int64).fill_null(-1).to_numpy()

    def total(self, values: NDArray[Any]) -> Floats:
        """For each text, the sum over its tokens of a value that each stem has."""
        return np.bincount(self.rows, values[self.terms], len(self)).astype(np.float64)

    @cached_property
    def rows(self) -> Integers:
        """For each token, the text that holds it."""
        return owners(self.offsets)

    @cached_property
    def counts(self) -> "csr_array":
        """Texts by stems: how often each holds each, stop words left out."""
        content = ~self.is_stop[self.terms]
        return count_matrix(self.rows[content], self.terms[content], (len(self), len(self.vocabulary)))

    @cached_property
    def idf(self) -> Floats:
        """ln((1 + texts) / texts that hold the stem)."""
        holders = np.bincount(self.counts.indices, minlength=len(self.vocabulary))
        return np.asarray(np.log((1 + len(self)) / np.maximum(holders, 1)))

    @cached_property
    def vectors(self) -> "csr_array":
        """TF-IDF rows of length 1, so that `vectors @ vectors.T` would be the cosines."""
        return unit_rows(self.counts, self.idf)

    def bigrams(self) -> tuple["csr_array", Integers]:
        """Texts by pairs of adjacent stems, counted; and each column's two stems."""
        within = np.flatnonzero(self.rows[1:] == self.rows[:-1])
        size = max(len(self.vocabulary), 1)
        codes = self.terms[within].astype(np.int64) * size + self.terms[within + 1]
        distinct, columns = np.unique(codes, return_inverse=True)
        pairs = np.column_stack(np.divmod(distinct, size))
        return count_matrix(self.rows[within], columns, (len(self), len(distinct))), pairs


def count_matrix(rows: Integers, columns: Integers, shape: tuple[int, int]) -> "csr_array":
    """How often each row and column occur together."""
    from scipy.sparse import csr_array

    return csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


def unit_rows(counts: "csr_array", weights: Floats) -> "csr_array":
    """Weight the columns, then scale each row to length 1. An empty row stays empty."""
    scaled = counts.copy()
    scaled.data *= weights[scaled.indices]
    lengths = np.sqrt(scaled.power(2).sum(axis=1))
    scaled.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(scaled.indptr))
    return scaled
