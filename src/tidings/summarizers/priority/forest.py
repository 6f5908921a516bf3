"""Boosted decision trees as arrays, so that inference needs NumPy alone."""

from dataclasses import dataclass

import numpy as np

from tidings.text.index import Floats, Integers

DEPTH = 3


@dataclass(frozen=True, eq=False)
class Forest:
    """Complete binary trees, one a row, in heap order: the children of node i are 2i + 1 and 2i + 2."""

    features: Integers
    thresholds: Floats  # a larger value goes right
    leaves: Floats

    def predict(self, rows: Floats) -> Floats:
        """The sum of the leaves that each row reaches."""
        columns = np.ascontiguousarray(rows.T)
        total = np.zeros(len(rows))
        for features, thresholds, leaves in zip(self.features, self.thresholds, self.leaves, strict=True):
            right = columns[features] > thresholds[:, None]
            values = leaves[:, None]
            for level in reversed(range(DEPTH)):
                values = np.where(right[2**level - 1 : 2 ** (level + 1) - 1], values[1::2], values[::2])
            total += values[0]
        return total
