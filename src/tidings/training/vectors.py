"""The shipped model's word vectors: each word of MiniLM's own vocabulary, embedded alone. No post is used."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from tidings.summarizers.default.model import Lexicon
from tidings.text.embeddings import embed
from tidings.text.languages import stems

DIMENSIONS = 128


def distil(words: Sequence[str]) -> Lexicon:
    """A vector for each stem of these English words, from the first word that has it."""
    first = dict(reversed(list(zip(stems(list(words), "en"), words, strict=True))))
    vectors = embed(list(first.values()))
    vectors -= vectors.mean(axis=0)
    directions = np.linalg.svd(vectors, full_matrices=False)[2][:DIMENSIONS]
    reduced = vectors @ directions.T
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    return Lexicon(
        "en", pl.Series(list(first)), np.round(reduced * 127 / np.abs(reduced).max()).astype(np.int8)
    )
