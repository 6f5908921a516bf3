"""The automatic redundancy filter of Dusart, Pinel-Sauvagnat and Hubert (2020), section 4.2.1."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from tidings.text.cleaning import UNSPACED

_LINK_OR_MENTION = r"https?://\S*|\b(?:[A-Za-z0-9-]+\.)+[a-z]{2,6}\b(?:/\S*)?|@\w+"


class Repeat(NamedTuple):
    earlier: int  # the position of the text that is repeated
    overlap: float


def filter_words(texts: pl.Series) -> list[list[str]]:
    """Words as the filter sees them: no links or @mentions, split at white space, case and punctuation kept.

    In a script without spaces, each character is a word.
    """
    spaced = texts.str.replace_all(_LINK_OR_MENTION, "").str.replace_all(f"([{UNSPACED}])", " $1 ")
    return [text.split() for text in spaced]


def wordings(texts: pl.Series) -> list[str]:
    """What copies of a post have in common: its words, without links, mentions, punctuation or case."""
    words = (re.findall(r"\w+", " ".join(spaced).casefold()) for spaced in filter_words(texts))
    return [" ".join(own).removeprefix("rt ") or text for own, text in zip(words, texts, strict=True)]


def bigrams(words: Sequence[str]) -> list[tuple[str, str]]:
    return list(pairwise(words))


def find_repeats(
    bags: Sequence[Collection[Hashable]], threshold: float, *, kept_only: bool = True
) -> list[Repeat | None]:
    """For each bag of items, the earlier bag that it overlaps most, where their F1 reaches the threshold.

    F1 = 2 shared / (size + size), with counts clipped as in ROUGE. A repeat is itself compared with later
    bags only if `kept_only` is false.
    """
    sizes = np.array([len(bag) for bag in bags])
    # An inverted index, with the bags' positions packed as 32-bit integers, which NumPy reads in one step.
    # An item's second occurrence has an entry of its own, and that clips the counts.
    index: dict[Hashable, bytearray] = defaultdict(bytearray)
    repeats: list[Repeat | None] = []
    for at, bag in enumerate(bags):
        entries = [index[item, nth] for item, count in Counter(bag).items() for nth in range(count)]
        others, shared = np.unique(np.frombuffer(b"".join(entries), "<u4"), return_counts=True)
        overlaps = 2 * shared / (sizes[others] + sizes[at])
        best = float(overlaps.max(initial=0))
        repeats.append(Repeat(int(others[overlaps.argmax()]), best) if best >= threshold else None)
        if best < threshold or not kept_only:
            position = at.to_bytes(4, "little")
            for entry in entries:
                entry.extend(position)
    return repeats
