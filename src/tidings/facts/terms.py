"""Terms: each text's distinct content words, names and numbers, by which texts are compared and covered."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tidings.facts.lexicon import Lexicon
from tidings.facts.network import Vectors
from tidings.facts.opposites import sides_by_word
from tidings.facts.tokens import CAPITALISED, LOWER, MARK, MENTION, NUMBER, TAG, UNKNOWN, Tokens
from tidings.facts.words import plain, word_lists
from tidings.text.index import Floats, Integers, Mask
from tidings.text.languages import guess_language, stems, stop_words
from tidings.text.ragged import offsets_of, owners, runs

_FUNCTION_WORD = 57  # outside English, a word of this frequency carries no news
_STEM_LENGTH = 7


@dataclass(frozen=True, eq=False)
class Terms:
    """The terms of text i are `ids[offsets[i]:offsets[i + 1]]`, in the order in which it says them."""

    offsets: Integers
    ids: Integers
    starts: Integers  # where each one first stands in its text
    # A row for each term:
    spellings: NDArray[np.object_]
    stems: NDArray[np.object_]
    meanings: Vectors  # zeros for a name or a number, which matches only itself
    directions: Vectors  # its meaning, or else a direction drawn from its spelling
    rarity: Floats  # from 0 to 1, in the language at large
    is_name: Mask
    is_number: Mask
    is_mention: Mask
    is_date: Mask  # a weekday or a month
    is_turning: Mask  # a negation, or one side of a state such as "closed"

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def texts(self) -> Integers:
        """The text that each of `ids` is in."""
        return owners(self.offsets)

    @cached_property
    def fingerprints(self) -> Floats:
        """A value for each term, such that two sets of terms hardly ever have the same sum."""
        return np.floor(np.sqrt(np.arange(len(self.spellings)) + 2) * 1e6)

    def of(self, text: int) -> Integers:
        return self.ids[self.offsets[text] : self.offsets[text + 1]]

    def take(self, texts: Integers) -> "Terms":
        offsets, places = runs(self.offsets[texts], self.offsets[texts + 1])
        return replace(self, offsets=offsets, ids=self.ids[places], starts=self.starts[places])

    def compacted(self) -> "Terms":
        """Without the terms that no text here holds. The rest are numbered again."""
        used, ids = np.unique(self.ids, return_inverse=True)
        return Terms(
            self.offsets, ids, self.starts, *(getattr(self, each.name)[used] for each in fields(self)[3:])
        )

    def within(self, starts: NDArray[Any], ends: NDArray[Any]) -> "Terms":
        """The terms in one span of each text."""
        return self.keep((self.starts >= starts[self.texts]) & (self.starts < ends[self.texts]))

    def keep(self, kept: Mask) -> "Terms":
        offsets = offsets_of(kept.astype(int))[self.offsets]
        return replace(self, offsets=offsets, ids=self.ids[kept], starts=self.starts[kept])

    def centroids(self) -> Vectors:
        """For each text, a row of length 1: the direction of its terms, of which the rare count most."""
        weighted = self.directions * np.sqrt(self.rarity[:, None], dtype=np.float32)
        sums, is_held = (
            np.zeros_like(weighted, shape=(len(self), weighted.shape[1])),
            np.diff(self.offsets) > 0,
        )
        sums[is_held] = np.add.reduceat(weighted[self.ids], self.offsets[:-1][is_held])
        return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6))

    def by_text(self, values: NDArray[Any]) -> Floats:
        """For each text, the sum of a value that each term has."""
        return np.bincount(self.texts, values[self.ids], len(self)).astype(np.float64)

    def by_term(self, values: NDArray[Any]) -> Floats:
        """For each term, the sum of a value that each text has."""
        return np.bincount(self.ids, values[self.texts], len(self.spellings)).astype(np.float64)

    def highest(self, values: NDArray[Any]) -> Floats:
        """For each text, the highest value among its terms, and at least 0."""
        highest = np.zeros(len(self))
        np.maximum.at(highest, self.texts, values[self.ids])
        return highest

    def padded(self, texts: Integers, width: int) -> Integers:
        """The first terms of some texts, a row each, filled out with -1."""
        places = self.offsets[texts, None] + np.arange(width)
        held = places < self.offsets[texts + 1, None]
        return np.where(held, np.append(self.ids, -1)[np.minimum(places, len(self.ids))], -1)


def terms_of(tokens: Tokens, lexicon: Lexicon, languages: Integers) -> Terms:
    """`languages` has each text's place among the lexicon's, or -1."""
    language = languages[tokens.texts]
    zipf = lexicon.zipf[tokens.words, np.maximum(language, 0)]
    is_stop = _among(tokens, stop_words("en")) | ((language > 0) & (zipf >= _FUNCTION_WORD))
    if (language < 0).any():
        counts = Counter(tokens.spellings[form] for form in tokens.forms[language < 0].tolist())
        is_stop |= (language < 0) & _among(tokens, frozenset(map(plain, stop_words(guess_language(counts)))))
    is_number = ~np.isnan(tokens.values)
    kept = np.flatnonzero(((tokens.shapes != MARK) | (tokens.words == MENTION)) & (is_number | ~is_stop))
    stemmed = [stem[:_STEM_LENGTH] if stem.isalpha() else stem for stem in stems(tokens.spellings, "en")]
    numbering = {stem: number for number, stem in enumerate(sorted(set(stemmed)))}
    ids = np.array([numbering[stem] for stem in stemmed])[tokens.forms[kept]]
    is_date = _among(tokens, word_lists()["calendar"].split())
    is_proper = _mostly_capitalised(tokens, is_date, kept, ids, len(numbering))
    _, first = np.unique(tokens.texts[kept] * len(numbering) + ids, return_index=True)
    kept, ids = kept[np.sort(first)], ids[np.sort(first)]
    # A term is described by its first token.
    used, first, ids = np.unique(ids, return_index=True, return_inverse=True)
    example = kept[first]
    words = np.where(is_number[example], NUMBER, np.where(is_proper[used], UNKNOWN, tokens.words[example]))
    is_plain_word = (tokens.shapes[example] == LOWER) & (language[example] < 0)
    spellings, roots = (
        np.array(each, dtype=object)[tokens.forms[example]] for each in (tokens.spellings, stemmed)
    )
    meanings = lexicon.meanings(words)
    return Terms(
        offsets=np.searchsorted(tokens.texts[kept], np.arange(len(tokens) + 1)),
        ids=ids,
        starts=tokens.starts[kept],
        spellings=spellings,
        stems=roots,
        meanings=meanings,
        directions=np.where(meanings.any(axis=1, keepdims=True), meanings, _drawn(roots, meanings.shape[1])),
        rarity=np.clip((70 - lexicon.zipf[words].max(axis=1, initial=0).astype(float)) / 40, 0.1, 1),
        is_name=((words == UNKNOWN) & (is_proper[used] | ~is_plain_word)) | (words == MENTION),
        is_number=is_number[example],
        is_mention=tokens.words[example] == MENTION,
        is_date=is_date[example],
        is_turning=sides_by_word(spellings).max(axis=1) > 0,
    )


def _drawn(spellings: Iterable[str], size: int) -> Vectors:
    """Rows of length 1 that are all but at right angles to each other, from a hash's bits."""
    digests = b"".join(
        blake2b(each.encode("utf-8", "replace"), digest_size=size // 8).digest() for each in spellings
    )
    bits = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, size)
    return (2 * bits.astype(np.float32) - 1) / np.float32(size**0.5)


def _mostly_capitalised(tokens: Tokens, is_date: Mask, kept: Integers, ids: Integers, count: int) -> Mask:
    """The terms that are names here, as in Mill Bridge. A headline's or a first capital says nothing."""
    capital, lower = tokens.shapes == CAPITALISED, tokens.shapes == LOWER
    in_prose = np.add.reduceat(3 * lower - (tokens.shapes < TAG), tokens.offsets[:-1]) > 0
    opens = np.roll(tokens.shapes == MARK, 1)
    opens[tokens.offsets[:-1]] = True
    opens &= ~np.roll(capital, -1)
    capital &= in_prose[tokens.texts] & ~opens & ~is_date
    return np.asarray(np.bincount(ids, capital[kept], count) > 3 * np.bincount(ids, lower[kept], count))


def _among(tokens: Tokens, words: Collection[str]) -> Mask:
    return np.array([spelling in words for spelling in tokens.spellings], dtype=bool)[tokens.forms]
