"""Leaving each reference out in turn, so that a machine faces as many references as a person does."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, replace

import numpy as np

from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts
from tidings.metrics.values import Overlap, Values


def leave_one_out(references: Sequence[str]) -> list[list[str]]:
    """The references without each one. A single reference stays as it is."""
    if len(references) == 1:
        return [list(references)]
    return [[*references[:out], *references[out + 1 :]] for out in range(len(references))]


def jackknifed(
    compute: Callable[[Texts, ScoreSettings], Overlap | Values], texts: Texts, settings: ScoreSettings
) -> Overlap | Values:
    """Each candidate's mean score over leaving one of its references out."""
    rows = [row for row, group in enumerate(texts.references) for _ in group]
    folds = [fold for group in texts.references for fold in leave_one_out(group)]
    folded = replace(texts.taken(rows), references=folds, names=list(map(texts.place, rows)))
    found = compute(folded, replace(settings, combine="best" if "best" in settings.combine else "pooled"))
    return type(found)(*(np.bincount(rows, part) / np.bincount(rows) for part in astuple(found)))
