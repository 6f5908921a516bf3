"""ROUGE-N, S and SU.

Text t is `ids[starts[t] : starts[t + 1]]`, and every id is below `size`. For each pair of texts, a row of
`counts` is filled with the hits, the candidate's units and the reference's units.
"""

import numpy as np

from tidings.metrics.rouge.kernels import GOLDEN, HALF, ONE, Array, kernel

_ADD, _TAKE, _FORGET = range(3)


@kernel
def _clipped_hits(ours: Array, theirs: Array, left: Array) -> int:
    """The sum, over distinct ids, of the smaller count. `left` is all zeros before and after."""
    for id in ours:
        left[id] += 1
    hits = 0
    for id in theirs:
        hit = left[id] > 0
        left[id] -= hit
        hits += hit
    for id in ours:
        left[id] = 0
    return hits


@kernel
def _lengthen(grams: Array, following: Array, longer: Array, table: Array, bits: int, keys: Array) -> None:
    """Fill `longer` with the id of each n-gram and its following token: the pair's slot in a hash table.

    `keys` is spare room. Each step has its own loop, so that the compiler can vectorize the first two.
    """
    for at in range(len(longer)):
        keys[at] = ~(np.uint64(grams[at]) << HALF | np.uint64(following[at]))  # never 0, a free slot
    for at in range(len(longer)):
        longer[at] = keys[at] * GOLDEN >> np.uint64(64 - bits)
    for at in range(len(longer)):
        key, slot = keys[at], np.uint64(longer[at])
        # One test for "neither free nor this key" is nearly always false, so the branch is predicted.
        while min(table[slot], table[slot] ^ key):
            slot = (slot + ONE) & np.uint64((1 << bits) - 1)
        table[slot], longer[at] = key, slot


@kernel
def _table_bits(keys: int) -> int:
    """The size of a hash table for so many keys, as a power of two. A small one is kept sparse."""
    bits = 1
    while 1 << bits < max(min(8 * keys, 4096), keys + keys // 2):
        bits += 1
    return bits


@kernel
def ngrams(ids: Array, starts: Array, size: int, pairs: Array, order: int, counts: Array) -> None:
    most = 0
    for one, other in pairs:
        most = max(most, starts[one + 1] - starts[one] + starts[other + 1] - starts[other])
    slots = 1 << _table_bits(most) if order > 1 else 0
    table, left = np.empty(slots, np.uint64), np.zeros(max(size, slots), np.int32)
    grams, keys = np.empty(most, np.uint32), np.empty(most, np.uint64)
    for pair, (one, other) in enumerate(pairs):
        candidate, reference = ids[starts[one] : starts[one + 1]], ids[starts[other] : starts[other + 1]]
        our_count, their_count = max(len(candidate) - order + 1, 0), max(len(reference) - order + 1, 0)
        ours, theirs, bits = candidate, reference, _table_bits(our_count + their_count)
        for last in range(1, order):
            table[: 1 << bits].fill(0)
            our_longer, their_longer = grams[:our_count], grams[our_count : our_count + their_count]
            _lengthen(ours, candidate[last:], our_longer, table, bits, keys)
            _lengthen(theirs, reference[last:], their_longer, table, bits, keys)
            ours, theirs = our_longer, their_longer
        counts[pair, 0] = _clipped_hits(ours, theirs, left)
        counts[pair, 1], counts[pair, 2] = our_count, their_count


@kernel
def _link(text: Array, firsts: Array, nexts: Array) -> None:
    """Chain the places of each token. A place is a position + 1, and 0 ends a chain."""
    for position in range(len(text) - 1, -1, -1):
        nexts[position], firsts[text[position]] = firsts[text[position]], position + 1


@kernel
def _visit_followers(text: Array, place: int, nexts: Array, reach: int, left: Array, action: int) -> int:
    """For the skip-bigrams that start with one token: add to, take from or clear their counts in `left`."""
    taken = active = 0
    position = oldest = upcoming = place
    while position < len(text):
        if position == upcoming:
            active, upcoming = active + 1, nexts[upcoming - 1]
        # Until the next place enters the window or the oldest leaves it, each token ends `active` pairs.
        stop = min(oldest + reach, upcoming if upcoming else len(text), len(text))
        for follower in range(position, stop):
            token = text[np.uint64(follower)]
            if action == _TAKE:
                shared = min(left[token], active)
                left[token] -= shared
                taken += shared
            else:
                left[token] = left[token] + active if action == _ADD else 0
        position = stop
        if position == oldest + reach:
            active, oldest = active - 1, nexts[oldest - 1]
            if active == 0:
                position = upcoming if upcoming else len(text)
    return taken


@kernel
def _pair_count(size: int, reach: int) -> int:
    reach = max(min(reach, size - 1), 0)
    return reach * size - reach * (reach + 1) // 2


@kernel
def skip_bigrams(
    ids: Array, starts: Array, size: int, pairs: Array, distance: int, with_words: bool, counts: Array
) -> None:
    """Ordered pairs with at most `distance` tokens between them (any, if it is negative).

    The pairs are never stored: they are counted for one first token at a time.
    `with_words` adds each token but the last, as ROUGE-1.5.5 does.
    """
    our_firsts, their_firsts = np.zeros(size, np.int32), np.zeros(size, np.int32)
    left = np.zeros(size, np.int64)
    our_nexts, their_nexts = np.empty(len(ids), np.int64), np.empty(len(ids), np.int64)
    for pair, (one, other) in enumerate(pairs):
        ours, theirs = ids[starts[one] : starts[one + 1]], ids[starts[other] : starts[other + 1]]
        reach = distance + 1 if distance >= 0 else max(len(ours), len(theirs))
        _link(ours, our_firsts, our_nexts)
        _link(theirs, their_firsts, their_nexts)
        hits = 0
        for token in ours:
            if our_firsts[token] and their_firsts[token]:
                _visit_followers(ours, our_firsts[token], our_nexts, reach, left, _ADD)
                hits += _visit_followers(theirs, their_firsts[token], their_nexts, reach, left, _TAKE)
                _visit_followers(ours, our_firsts[token], our_nexts, reach, left, _FORGET)
            our_firsts[token] = 0
        for token in theirs:
            their_firsts[token] = 0
        our_words, their_words = max(len(ours) - 1, 0) * with_words, max(len(theirs) - 1, 0) * with_words
        counts[pair, 0] = hits + _clipped_hits(ours[:our_words], theirs[:their_words], left)
        counts[pair, 1] = _pair_count(len(ours), reach) + our_words
        counts[pair, 2] = _pair_count(len(theirs), reach) + their_words
