"""Scoring rated summaries as AESOP's two cases ask."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tidings.collection.rated.ratings import NO_MODELS, Rated, Ratings
from tidings.errors import InputError
from tidings.metrics.jackknife import leave_one_out
from tidings.metrics.scorer import score
from tidings.metrics.table import MetricSpec, MetricSpecs, by_name, resolve
from tidings.metrics.values import Floats

_NEEDED = {
    "units": "people's content units; see pyramid(units=FILE)",
    "sources": "the documents that were summarized, in a column `source` beside `topic`",
}


def _folds(rated: Rated, references: Mapping[str, str], case: str) -> list[list[str]]:
    """The sets of references over which a summary's score is averaged; none if it cannot be scored."""
    if rated.is_model:
        others = [text for name, text in references.items() if name != rated.system]
        folds = [others] if case != NO_MODELS else []
    else:
        texts = list(references.values())
        folds = [texts] if case == NO_MODELS else leave_one_out(texts)
    return [fold for fold in folds if fold]


def _evidence(spec: MetricSpec) -> str:
    """What a metric compares a summary with."""
    resolved = resolve(spec)
    return "units" if resolved.name == "pyramid" and not resolved.settings["units"] else resolved.metric.reads


def _against(ratings: Ratings, rated: Rated, case: str, evidence: str) -> list[list[str]]:
    if evidence == "nothing":
        return [[""]]
    if evidence == "sources":
        return [[source]] if (source := ratings.sources.get(rated.topic)) else []
    return _folds(
        rated, (ratings.units if evidence == "units" else ratings.references).get(rated.topic, {}), case
    )


def _scored(
    ratings: Ratings,
    cases: Sequence[str],
    specs: Mapping[str, MetricSpec],
    evidence: str,
    parts: Sequence[str],
    **options: Any,
) -> dict[str, dict[str, Floats]]:
    """All cases go in one batch, so that no text is embedded or parsed twice."""
    count = len(ratings.summaries)
    rows = [
        (at * count + number, text, fold, f"{rated.system} on {rated.topic[1]}")
        for at, case in enumerate(cases)
        for number, rated in enumerate(ratings.summaries)
        if (text := rated.units if evidence == "units" else rated.text) is not None
        for fold in _against(ratings, rated, case, evidence)
    ]
    if not rows:
        needed = _NEEDED.get(evidence, "summaries and references")
        raise InputError(f"{ratings.name} lacks what {next(iter(specs))} needs: {needed}.")
    owners, candidates, references, names = zip(*rows, strict=True)
    scores = score(candidates, references, specs, names=names, warn=evidence != "units", **options)
    scored = {}
    for spec in specs:
        columns = scores[spec].columns()
        # A metric's value goes under its bare name. That of `content` is also its recall.
        wanted = [part for part in parts if part in columns] or ["value"]
        for part in ("value" if part == "recall" and "value" in columns else part for part in wanted):
            totals, folds = (np.bincount(owners, each, len(cases) * count) for each in (columns[part], None))
            means = np.where(folds, totals / np.maximum(folds, 1), np.nan).reshape(len(cases), count)
            scored[spec if part == "value" else f"{spec} {part}"] = dict(zip(cases, means, strict=True))
    return scored


def metric_values(
    ratings: Ratings, cases: Sequence[str], metrics: MetricSpecs, parts: Sequence[str], **options: Any
) -> dict[str, dict[str, Floats]]:
    """By metric and case, a value for each summary: NaN where it cannot be scored."""
    groups: dict[str, dict[str, MetricSpec]] = {}
    for name, spec in by_name(metrics).items():
        groups.setdefault(_evidence(spec), {})[name] = spec
    scored: dict[str, dict[str, Floats]] = {}
    for evidence, specs in groups.items():
        scored |= _scored(ratings, cases, specs, evidence, parts, **options)
    return scored
