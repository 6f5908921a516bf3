"""Leaving each reference out in turn, so that a machine faces as many references as a person does."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from typing import TypeVar

import numpy as np

from tidings.metrics.values import Batch, Overlap, Values

Item = TypeVar("Item")


def leave_one_out(references: Sequence[Item]) -> list[list[Item]]:
    """The references without each one. A single reference stays as it is."""
    if len(references) == 1:
        return [list(references)]
    return [[*references[:out], *references[out + 1 :]] for out in range(len(references))]


def jackknifed(compute: Callable[[Batch], Overlap | Values], batch: Batch) -> Overlap | Values:
    """Each candidate's mean score over leaving one of its references out."""
    folds = [(row, fold) for row, each in enumerate(batch.references) for fold in leave_one_out(each)]
    rows = [row for row, _ in folds]
    found = compute(
        replace(
            batch,
            candidates=[batch.candidates[row] for row in rows],
            references=[fold for _, fold in folds],
            labels=[batch.labels[row] for row in rows],
            combine="best" if batch.combine == "jackknife-best" else "pooled",
        )
    )
    return type(found)(
        *(np.bincount(rows, getattr(found, part.name)) / np.bincount(rows) for part in fields(found))
    )
