"""The automatic redundancy filter of Dusart, Pinel-Sauvagnat and Hubert (2020), section 4.2.1."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from tidings.text.cleaning import UNSPACED

_LINK_OR_MENTION = r"https?://\S*|\b(?:[A-Za-z0-9-]+\.)+[a-z]{2,6}\b(?:/\S*)?|@\w+"
_BLOCK = 256


class Repeat(NamedTuple):
    earlier: int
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
    items: Sequence[Iterable[Hashable]], threshold: float, *, kept_only: bool = True
) -> list[Repeat | None]:
    """For each bag of items, the earlier bag that it overlaps most, where their F1 reaches the threshold.

    F1 = 2 shared / (size + size), with counts clipped as in ROUGE. A repeat is itself compared with later
    bags only if `kept_only` is false.
    """
    matrix = _incidence(items)
    sizes = np.diff(matrix.indptr)
    standing = np.ones(len(items), dtype=bool)
    repeats: list[Repeat | None] = []
    for start in range(0, len(items), _BLOCK):
        stop = min(start + _BLOCK, len(items))
        rivals = np.flatnonzero(standing[:stop])
        shared = (matrix[start:stop] @ matrix[rivals].T).tocsr()
        for row, (first, last) in enumerate(pairwise(shared.indptr), start):
            others = rivals[shared.indices[first:last]]
            overlaps = 2 * shared.data[first:last] / (sizes[others] + sizes[row])
            overlaps[(others >= row) | ~standing[others]] = 0
            best = float(overlaps.max(initial=0))
            if best >= threshold:
                repeats.append(Repeat(int(others[overlaps == best].min()), best))
                standing[row] = not kept_only
            else:
                repeats.append(None)
    return repeats


def _incidence(items: Sequence[Iterable[Hashable]]) -> sparse.csr_array:
    """An item's second occurrence is a column of its own, so a product of rows is the clipped count."""
    numbers: dict[tuple[Hashable, int], int] = {}
    columns: list[int] = []
    ends = [0]
    for bag in items:
        for item, count in Counter(bag).items():
            columns += (numbers.setdefault((item, nth), len(numbers)) for nth in range(count))
        ends.append(len(columns))
    ones = np.ones(len(columns), dtype=np.int32)
    return sparse.csr_array((ones, np.array(columns, dtype=np.int64), ends), (len(items), len(numbers) + 1))
