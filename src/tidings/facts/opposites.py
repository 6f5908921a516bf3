"""Words that can turn a statement round: negations, and the two sides of a state such as closed and open."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from tidings.facts.tokens import Tokens
from tidings.facts.words import word_lists
from tidings.text.index import Integers, Mask

BEGUN, ENDED, NEGATED = range(3)
_LONGEST_WORD = 20


@cache
def _bits() -> dict[str, list[int]]:
    meaning = word_lists()["meaning"]
    bits = {word: [0, 0, 1] for word in meaning["negations"].split()}
    for state, sides in enumerate(meaning["opposites"]):
        for side, words in enumerate(sides):
            for word in words.split():
                bits.setdefault(word, [0, 0, 0])[side] |= 1 << state
    return bits


def sides_of(tokens: Tokens) -> Integers:
    """For each text: a bit for each state that it has `BEGUN`, one for each `ENDED`, and 1 if `NEGATED`."""
    return np.asarray(
        np.bitwise_or.reduceat(sides_by_word(tokens.spellings)[tokens.forms], tokens.offsets[:-1])
    )


def sides_by_word(spellings: Iterable[str]) -> Integers:
    """As `sides_of`, for single words."""
    words = np.array([spelling[:_LONGEST_WORD] for spelling in spellings], dtype=str)
    order = np.argsort(words)
    sides = np.zeros((len(words), 3), dtype=np.int32)
    # In sorted order, the words that match a pattern such as "clos*" lie side by side.
    patterns, bits = zip(*_bits().items(), strict=True)
    firsts = np.searchsorted(words[order], [pattern.rstrip("*") for pattern in patterns])
    lasts = np.searchsorted(words[order], [pattern.replace("*", "\uffff") for pattern in patterns], "right")
    for place in np.flatnonzero(lasts > firsts):
        sides[order[firsts[place] : lasts[place]]] |= bits[place]
    return sides


def are_opposed(earlier: Integers, later: Integers) -> Mask:
    """Whether each pair of texts takes opposite sides of some state, unless both name both sides."""
    ends, begins = earlier[..., BEGUN] & later[..., ENDED], earlier[..., ENDED] & later[..., BEGUN]
    return np.asarray(ends != begins)
