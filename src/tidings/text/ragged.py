"""Lists of unequal length, kept as one flat array: list i is `values[offsets[i]:offsets[i + 1]]`."""

from typing import Any, TypeAlias
from uuid import uuid4

import numpy as np
import polars as pl
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[np.integer[Any]]


def offsets_of(lengths: Integers) -> Integers:
    return np.append(0, np.cumsum(lengths, dtype=np.int64))


def owners(offsets: Integers) -> Integers:
    """For each value, the list that holds it."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def runs(starts: Integers, ends: Integers) -> tuple[Integers, Integers]:
    """The offsets of a list for each run of values, and the places to take its values from."""
    offsets = offsets_of(ends - starts)
    return offsets, np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], ends - starts)


def encoded(lists: pl.Series) -> tuple[Integers, Integers, pl.Series]:
    """Lists of words as their offsets, a code for each word, and each code's word."""
    words = lists.explode()
    # A name of its own keeps these codes apart from those of any other categorical column.
    codes = words.cast(pl.Categorical(uuid4().hex)).to_physical().to_numpy()
    examples = np.zeros(len(codes) and codes.max() + 1, dtype=np.uint32)
    examples[codes] = np.arange(len(codes), dtype=np.uint32)
    return offsets_of(lists.list.len().to_numpy()), codes, words.gather(examples)
