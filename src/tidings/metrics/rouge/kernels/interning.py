"""Small ids for words and n-grams. A key holds all of what it names, so unequal things never share an id."""

import numpy as np

from tidings.metrics.rouge.kernels.machine import (
    ZERO,
    Bits,
    Bytes,
    Masks,
    inlined,
    kernel,
    leading_zeros,
    load_word,
    low_bits,
)

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_PAIR = np.uint64(0xF8 << 56)  # no byte of UTF-8 is this high


@kernel
def power_of_two(least: int) -> int:
    """The first power of two above `least`; at least 2."""
    return 1 << (64 - leading_zeros(np.uint64(least | 1)))


@kernel
def scatter(key: Bits, size: int) -> int:
    """A key's place in a table whose size is a power of two (Fibonacci hashing)."""
    return int(key * _GOLDEN >> (leading_zeros(np.uint64(size)) + 1))


@kernel
def intern(key: Bits, table: Masks, size: int) -> int:
    """The id of a key other than 0: its slot in a table that was cleared, and is never full."""
    slot = scatter(key, size)
    # One test for "neither free nor this key" is nearly always false, so the processor predicts it.
    while min(table[slot], table[slot] ^ key) != ZERO:
        slot = (slot + 1) & (size - 1)
    table[slot] = key
    return slot


@kernel
def intern_pair(first: int, second: int, table: Masks, size: int) -> int:
    return intern(_PAIR | np.uint64(first) << 29 | np.uint64(second), table, size)


@inlined
def intern_word(word: Bytes, length: int, table: Masks, size: int) -> int:
    """Eight bytes are their own key. A longer word is the pair of its start and its last piece."""
    found = intern(load_word(word, 0) & low_bits(8 * min(length, 8)), table, size)
    done = 8
    while done < length:
        piece = intern(load_word(word, done) & low_bits(8 * min(length - done, 8)), table, size)
        found = intern_pair(found, piece, table, size)
        done += 8
    return found
