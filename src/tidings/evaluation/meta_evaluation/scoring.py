"""Scoring rated summaries as AESOP's two cases ask."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tidings.collection.rated.ratings import NO_MODELS, Rated, Ratings
from tidings.errors import InputError
from tidings.metrics.jackknife import leave_one_out
from tidings.metrics.scoring import score
from tidings.metrics.table import resolve
from tidings.metrics.values import Floats


def _folds(rated: Rated, references: Mapping[str, str], case: str) -> list[list[str]]:
    """The sets of references over which a summary's score is averaged; none if it cannot be scored."""
    if rated.is_model:
        others = [text for name, text in references.items() if name != rated.system]
        folds = [others] if case != NO_MODELS else []
    else:
        texts = list(references.values())
        folds = [texts] if case == NO_MODELS else leave_one_out(texts)
    return [fold for fold in folds if fold]


def _needs_units(spec: str) -> bool:
    resolved = resolve(spec)
    return resolved.name == "pyramid" and not resolved.settings["units"]


def _scored(
    ratings: Ratings,
    cases: Sequence[str],
    specs: Sequence[str],
    by_units: bool,
    parts: Sequence[str],
    **options: Any,
) -> dict[str, dict[str, Floats]]:
    """All cases go in one batch, so that no text is embedded or parsed twice."""
    count, held = len(ratings.summaries), ratings.units if by_units else ratings.references
    rows = [
        (at * count + number, text, fold, f"{rated.system} on {rated.topic[1]}")
        for at, case in enumerate(cases)
        for number, rated in enumerate(ratings.summaries)
        if (text := rated.units if by_units else rated.text) is not None
        for fold in _folds(rated, held.get(rated.topic, {}), case)
    ]
    if not rows:
        needed = "people's content units; see pyramid(units=FILE)" if by_units else "summaries and references"
        raise InputError(f"{ratings.name} lacks what {specs[0]} needs: {needed}.")
    owners, candidates, references, names = zip(*rows, strict=True)
    scores = score(candidates, references, specs, names=names, warn=not by_units, **options)
    scored = {}
    for spec in specs:
        columns = scores[spec].columns()
        for part in ["value"] if "value" in columns else parts:
            totals, folds = (np.bincount(owners, each, len(cases) * count) for each in (columns[part], None))
            means = np.where(folds, totals / np.maximum(folds, 1), np.nan).reshape(len(cases), count)
            scored[spec if part == "value" else f"{spec} {part}"] = dict(zip(cases, means, strict=True))
    return scored


def metric_values(
    ratings: Ratings, cases: Sequence[str], specs: Sequence[str], parts: Sequence[str], **options: Any
) -> dict[str, dict[str, Floats]]:
    """By metric and case, a value for each summary: NaN where it has no text or no references."""
    scored: dict[str, dict[str, Floats]] = {}
    for by_units in (False, True):
        if chosen := [spec for spec in specs if _needs_units(spec) == by_units]:
            scored |= _scored(ratings, cases, chosen, by_units, parts, **options)
    return scored
