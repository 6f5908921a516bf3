"""The words that the reader knows. It knows no names, so it cannot have learned an event."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tidings.facts.network import Vectors
from tidings.facts.tokens import LOWER, NUMBER, TAG, Tokens
from tidings.text.index import Integers, Mask

_RARE = 15  # the frequency that stands for a word which a language's list lacks
_USED = 30  # a word this frequent belongs to the language
_HOME_ADVANTAGE = 12  # for English, where a short text leaves it open


@dataclass(frozen=True, eq=False)
class Lexicon:
    words: list[str]
    vectors: NDArray[np.int8]  # a word's meaning, alike in every language
    zipf: NDArray[np.uint8]  # words by languages: ten times the Zipf frequency
    languages: list[str]

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def meanings(self, words: Integers) -> Vectors:
        """Rows of length 1; zeros for what is no word."""
        vectors = self.vectors[words].astype(np.float32)
        return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1))

    def language_of(self, tokens: Tokens) -> Integers:
        """Each text's place in `languages`, or -1 for a language that the reader does not know."""
        starts = tokens.offsets[:-1]
        is_word: Mask = (tokens.shapes < TAG) & (tokens.words != NUMBER)
        zipf = self.zipf[tokens.words].astype(np.int32) * is_word[:, None]
        scores = np.add.reduceat(np.maximum(zipf, _RARE), starts)
        scores[:, 0] += _HOME_ADVANTAGE
        language = scores.argmax(axis=1)
        # Capitalised words may be names, which say nothing of the language.
        own = zipf[np.arange(len(zipf)), language[tokens.texts]]
        known = np.add.reduceat((own >= _USED).astype(np.int32), starts)
        unknown = np.add.reduceat(
            (is_word & (own < _USED) & (tokens.shapes == LOWER)).astype(np.int32), starts
        )
        return np.where(unknown > np.maximum(known, 1), -1, language)
