"""The few entries of a stream that share most words with a statement, from an inverted index."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from tidings.facts.stream import Stream
from tidings.text.index import Index, Integers, Mask
from tidings.text.languages import stems

_MOST_WORDS = 60
_MANY = 30
_COMMON = 0.1


class _Postings:
    def __init__(self, index: Index, offset: int) -> None:
        self._index = index
        order = np.argsort(index.terms.astype(np.min_scalar_type(len(index.vocabulary))), kind="stable")
        self._rows = index.rows[order] + offset
        self._starts = np.concatenate(
            [[0], np.bincount(index.terms, minlength=len(index.vocabulary)).cumsum()]
        )
        self._terms = {stem: term for term, stem in enumerate(index.vocabulary.to_list())}

    def holders(self, word: str) -> Integers:
        term = self._terms.get(stems([word], self._index.language)[0])
        return self._rows[:0] if term is None else self._rows[self._starts[term] : self._starts[term + 1]]


class Search:
    """Looks through what is new and what has been read."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._masks: dict[str, Mask] = {}

    @cached_property
    def _postings(self) -> list[_Postings]:
        parts = [(self._stream.units, 0), (self._stream.earlier, self._stream.fresh)]
        return [_Postings(units.index, offset) for units, offset in parts if units]

    @cached_property
    def _discount(self) -> np.ndarray:
        """Among entries that share as much, the shorter comes first, and then the later."""
        lengths = self._stream.texts.str.len_bytes().to_numpy()
        return np.asarray(0.02 * np.log1p(lengths // 20) - 1e-3 * self._stream.rank / len(lengths))

    def _holders(self, word: str) -> Integers:
        return np.concatenate([postings.holders(word) for postings in self._postings])

    def holding(self, words: str) -> Mask:
        """Which entries hold any of some words. Of a phrase, the longest word stands for it."""
        if words not in self._masks:
            mask = self._masks[words] = np.zeros(len(self._stream.rank), dtype=bool)
            for phrase in words.split():
                mask[self._holders(max(phrase.split("_"), key=len))] = True
        return self._masks[words]

    def are_common(self, words: Iterable[str]) -> bool:
        """Whether each of some words is in so many entries that they name the event itself."""
        enough = max(_MANY, _COMMON * len(self._stream.rank))
        return all(len(self._holders(word)) >= enough for word in words)

    def closest(self, words: Iterable[str], among: Mask | None, most: int, least: float) -> list[int]:
        """The entries that hold at least the share `least` of some words, a rare word counting for more."""
        size = len(self._stream.rank)
        scores, total = np.zeros(size, dtype=np.float32), 0.0
        for word in sorted(set(" ".join(words).split()))[:_MOST_WORDS]:
            if len(holders := self._holders(word)):
                weight = np.log(2 + size / len(holders))
                scores[holders] += weight
                total += weight
        enough = scores >= max(least * total, 1e-9)
        found = np.flatnonzero(enough if among is None else enough & among)
        cost = self._discount[found] - scores[found] / max(total, 1e-9)
        if len(found) > most:
            best = np.argpartition(cost, most)[:most]
            found, cost = found[best], cost[best]
        return [int(entry) for entry in found[np.lexsort((found, cost))]]
