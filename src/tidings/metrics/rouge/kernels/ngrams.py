"""ROUGE-N, S and SU. Each gives (hits, the candidate's units, the reference's units)."""

import numpy as np

from tidings.metrics.rouge.kernels.interning import intern_pair
from tidings.metrics.rouge.kernels.machine import Ids, Longs, apart, at, clear, kernel, view
from tidings.metrics.rouge.kernels.workspace import Text, Workspace

_ADD, _TAKE, _FORGET = range(3)


@kernel
def tally(ids: Ids, size: int, counts: Ids) -> None:
    for position in range(size):
        counts[ids[position]] += 1


@kernel
def forget(ids: Ids, size: int, values: Ids) -> None:
    for position in range(size):
        values[ids[position]] = 0


@kernel
def _clipped_hits(ours: Ids, our_size: int, theirs: Ids, their_size: int, counts: Ids) -> int:
    """The sum, over distinct ids, of the smaller count."""
    tally(ours, our_size, counts)
    hits = 0
    for position in range(their_size):
        hit = counts[theirs[position]] > 0
        counts[theirs[position]] -= hit
        hits += hit
    forget(ours, our_size, counts)
    return hits


@apart
def _lengthen(grams: Ids, following: Ids, count: int, longer: Ids, space: Workspace) -> None:
    for position in range(count):
        longer[position] = intern_pair(grams[position], following[position], space.table, space.slots)


@kernel
def ngrams(candidate: Text, reference: Text, order: int, space: Workspace) -> tuple[int, int, int]:
    """An n-gram's id is that of the pair (its first n - 1 tokens, its last)."""
    our_count, their_count = max(candidate.size - order + 1, 0), max(reference.size - order + 1, 0)
    if our_count == 0 or their_count == 0:
        return 0, our_count, their_count
    ours, theirs = candidate.tokens, reference.tokens
    for last in range(1, order):
        clear(space.table, space.slots)
        _lengthen(ours, at(candidate.tokens, last), our_count, space.narrow, space)
        _lengthen(theirs, at(reference.tokens, last), their_count, at(space.narrow, our_count), space)
        ours, theirs = space.narrow, at(space.narrow, our_count)
    return _clipped_hits(ours, our_count, theirs, their_count, space.counts), our_count, their_count


@kernel
def _link(text: Text, firsts: Ids, nexts: Ids) -> None:
    """Chain the places of each token. A place is stored as position + 1; 0 ends a chain."""
    for position in range(text.size - 1, -1, -1):
        nexts[position] = firsts[text.tokens[position]]
        firsts[text.tokens[position]] = position + 1


@apart
def _visit_followers(text: Text, place: int, nexts: Ids, reach: int, counts: Longs, action: int) -> int:
    """Count the skip-bigrams that start with one token, by their second; or take them off the counts."""
    taken = active = 0
    position = oldest = upcoming = place
    while position < text.size:
        if position == upcoming:
            active, upcoming = active + 1, nexts[upcoming - 1]
        # Until the next place enters the window or the oldest leaves it, each token ends `active` pairs.
        stop = min(oldest + reach, upcoming if upcoming else text.size, text.size)
        for follower in range(position, stop):
            token = text.tokens[follower]
            if action == _TAKE:
                shared = min(counts[token], active)
                counts[token] -= shared
                taken += shared
            else:
                counts[token] = counts[token] + active if action == _ADD else 0
        position = stop
        if position == oldest + reach:
            active, oldest = active - 1, nexts[oldest - 1]
            if active == 0:
                position = upcoming if upcoming else text.size
    return taken


@kernel
def _pair_count(size: int, reach: int) -> int:
    reach = max(min(reach, size - 1), 0)
    return reach * size - reach * (reach + 1) // 2


@kernel
def skip_bigrams(
    candidate: Text, reference: Text, distance: int, with_words: bool, space: Workspace
) -> tuple[int, int, int]:
    """Ordered pairs with at most `distance` tokens between them (any, if it is negative).

    The pairs are never stored: they are counted for one first token at a time.
    `with_words` adds each token but the last, as ROUGE-1.5.5 does.
    """
    reach = distance + 1 if distance >= 0 else max(candidate.size, reference.size)
    our_firsts, their_firsts = space.firsts, at(space.firsts, space.slots)
    our_nexts, their_nexts = space.narrow, at(space.narrow, candidate.size)
    counts = view(space.masks, np.int64)
    clear(space.firsts, 2 * space.slots)
    _link(candidate, our_firsts, our_nexts)
    _link(reference, their_firsts, their_nexts)
    hits = 0
    for position in range(candidate.size):
        ours, theirs = our_firsts[candidate.tokens[position]], their_firsts[candidate.tokens[position]]
        if ours == position + 1 and theirs:
            for action in range(3):
                text, place, nexts = candidate, ours, our_nexts
                if action == _TAKE:
                    text, place, nexts = reference, theirs, their_nexts
                hits += _visit_followers(text, place, nexts, reach, counts, action)
    our_words, their_words = max(candidate.size - 1, 0) * with_words, max(reference.size - 1, 0) * with_words
    hits += _clipped_hits(candidate.tokens, our_words, reference.tokens, their_words, space.counts)
    our_pairs, their_pairs = _pair_count(candidate.size, reach), _pair_count(reference.size, reach)
    return hits, our_pairs + our_words, their_pairs + their_words
