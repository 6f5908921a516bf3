"""Stop words and stems. The word lists are compiled into the kernels."""

from importlib.resources import files
from typing import Any

import numpy as np

from tidings.metrics.rouge import protocol
from tidings.metrics.rouge.kernels.interning import scatter
from tidings.metrics.rouge.kernels.machine import (
    ZERO,
    Bytes,
    apart,
    at,
    inlined,
    kernel,
    load_word,
    low_bits,
    store_word,
    view,
)
from tidings.metrics.rouge.kernels.porter import porter_stem

MEMO_BYTES = 32  # a word of up to 15 bytes in 16, then its reduced form in 15, then that form's length
_SLOTS = 1 << 14
_SHORTEST_STEMMED = 4


def _lines(name: str) -> list[list[bytes]]:
    lines = (files("tidings.metrics.rouge") / "data" / name).read_bytes().splitlines()
    return [line.split() for line in lines if not line.startswith(b"#")]


@kernel
def _first_slot(word: Bytes, length: int) -> int:
    slot = 0
    for position in range(length):
        slot = (slot * 613 + word[position]) & (_SLOTS - 1)
    return slot


def _word_table() -> tuple[Any, Any]:
    """Records of (length, lemma's length, whether a stop word, word, lemma), and a hash table of them."""
    lemmas = {form: lemma for form, lemma in _lines("exceptions.txt")}  # noqa: C416
    stopped = {word for (word,) in _lines("stop_words.txt")}
    records, places = bytearray(3), [0] * _SLOTS
    for word in sorted(lemmas.keys() | stopped):
        slot = _first_slot.py_func(word, len(word))  # type: ignore[attr-defined]
        while places[slot]:
            slot = (slot + 1) % _SLOTS
        places[slot] = len(records)
        lemma = lemmas.get(word, b"")
        records += bytes([len(word), len(lemma), word in stopped]) + word + lemma
    return np.array(records, dtype=np.uint8), np.array(places, dtype=np.int32)


_RECORDS, _PLACES = _word_table()


@apart
def _reduce(word: Bytes, length: int, stem: int, stopwords: bool, reduced: Bytes) -> int:
    slot = _first_slot(word, length)
    while _PLACES[slot]:
        record = _PLACES[slot]
        if _RECORDS[record] == length:
            same = 0
            while same < length and _RECORDS[record + 3 + same] == word[same]:
                same += 1
            if same == length:
                break
        slot = (slot + 1) & (_SLOTS - 1)
    record = _PLACES[slot]  # a free slot leads to a record of zeros
    if stopwords and _RECORDS[record + 2]:
        return 0
    if length < _SHORTEST_STEMMED and not stem & protocol.SHORT_WORDS_TOO:
        stem = 0
    if stem & protocol.EXCEPTIONS and _RECORDS[record + 1]:
        lemma_length = _RECORDS[record + 1]
        for position in range(lemma_length):
            reduced[position] = _RECORDS[record + 3 + length + position]
        return int(lemma_length)
    store_word(reduced, -8, ZERO)
    seen = 0
    for position in range(length):
        reduced[position] = word[position]
        seen |= word[position]
    return porter_stem(reduced, length) if stem and length > 2 and seen < 0x80 else length


@inlined
def reduce_word(
    word: Bytes, length: int, stem: int, stopwords: bool, memos: Bytes, memo_count: int, spare: Bytes
) -> tuple[Bytes, int]:
    """Where a word's stem is, until the next call, and its length: 0 for a stop word.

    Each word has one place among the `memo_count` (a power of two) memos, and is compared whole.
    """
    head = load_word(word, 0) & low_bits(8 * min(length, 8))
    tail = load_word(word, 8) & ~(~ZERO << 8 * (min(max(length, 8), 15) - 8))
    memo = at(memos, MEMO_BYTES * scatter(head + tail, memo_count))
    key = view(memo, np.uint64)
    if (key[0] ^ head) | (key[1] ^ tail) | np.uint64(length >> 4) == ZERO:
        return at(memo, 16), memo[31]
    reduced = at(spare, 8)
    reduced_length = _reduce(word, length, stem, stopwords, reduced)
    if length < 16 and reduced_length < 16:
        key[0], key[1], key[2], key[3] = head, tail, load_word(reduced, 0), load_word(reduced, 8)
        memo[31] = reduced_length
    return reduced, reduced_length
