"""The words met so far, with an id for each stem, so that a process stems each distinct word once."""

from functools import cache
from threading import Lock

import numpy as np

from tidings.metrics.rouge.kernels import Array, words
from tidings.metrics.rouge.stems import stemmer

_SLOTS = 1 << 18


class Vocabulary:
    """A hash table of words, and the id of each one's stem. When it is full, it starts again."""

    def __init__(self, stem: bool | str, stopwords: bool) -> None:
        self.stem, self.lock = stemmer(stem, stopwords), Lock()
        self._start(_SLOTS)

    def _start(self, slots: int) -> None:
        self.keys, self.used = np.zeros(slots, np.uint64), 0
        self.ids = np.full(slots, words.UNSEEN, np.int32)  # by slot
        self.stems: list[str] = []  # by id
        self.id_of = {"": words.DROPPED}

    def _id(self, word: str) -> int:
        if (stem := self.stem(word)) not in self.id_of:
            self.id_of[stem] = len(self.stems)
            self.stems.append(stem)
        return self.id_of[stem]

    def identify(self, folded: Array, edges: Array, lines: Array) -> tuple[Array, list[str]]:
        """The words' ids, and the stem of each id. Stop words are dropped, so `lines` is changed."""
        slots, spare = np.empty((2, len(edges)), np.uint32)
        size = _SLOTS
        with self.lock:
            try:
                while (used := words.find_slots(folded, edges, self.keys, self.used, slots, spare)) < 0:
                    self._start(size)
                    size *= 2
                self.used = used
                unseen, spelled = words.spell_unseen(folded, edges, slots, self.ids)
                if len(unseen):
                    self.ids[unseen] = list(map(self._id, str(spelled.data, "utf-8").split()))
            except BaseException:  # after Ctrl-C, no word may be left with a wrong id
                self._start(_SLOTS)
                raise
            return words.translate(slots, lines, self.ids), self.stems


vocabulary = cache(Vocabulary)
