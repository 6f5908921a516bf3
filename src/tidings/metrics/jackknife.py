"""Leaving each reference out in turn, so that a machine faces as many references as a person does."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from tidings.metrics.values import Floats

Item = TypeVar("Item")


def leave_one_out(references: Sequence[Item]) -> list[list[Item]]:
    """The references without each one. A single reference stays as it is."""
    if len(references) == 1:
        return [list(references)]
    return [[*references[:out], *references[out + 1 :]] for out in range(len(references))]


def means_by_owner(values: Floats, owners: Sequence[int]) -> Floats:
    """The mean of the values of each owner, where owners are numbered from 0."""
    return np.asarray(np.bincount(owners, values) / np.bincount(owners), dtype=np.float64)
