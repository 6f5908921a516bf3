"""Scoring rated summaries as AESOP's two cases ask."""

from collections import defaultdict
from collections.abc import Sequence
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


def _folds(ratings: Ratings, rated: Rated, case: str, evidence: str) -> list[list[str]]:
    """The sets of texts that a summary is scored against. Its score is the mean over those not empty."""
    if evidence == "nothing":
        return [[""]]
    if evidence == "sources":
        return [[source]] if (source := ratings.sources.get(rated.topic)) else []
    references = (ratings.units if evidence == "units" else ratings.references).get(rated.topic, {})
    if case == NO_MODELS:
        return [] if rated.is_model else [list(references.values())]
    if rated.is_model:
        return [[text for name, text in references.items() if name != rated.system]]
    return leave_one_out(list(references.values()))


def metric_values(
    ratings: Ratings, cases: Sequence[str], metrics: MetricSpecs, parts: Sequence[str], **options: Any
) -> dict[str, dict[str, Floats]]:
    """By metric and case, a value for each summary: NaN where it cannot be scored."""
    groups: dict[str, dict[str, MetricSpec]] = defaultdict(dict)  # by what they compare a summary with
    for name, spec in by_name(metrics).items():
        uses_units = (resolved := resolve(spec)).name == "pyramid" and not resolved.arguments["units"]
        groups["units" if uses_units else resolved.reads][name] = spec
    values, count = {}, len(ratings.summaries)
    for evidence, specs in groups.items():
        # All cases go in one batch, so that no text is embedded or parsed twice.
        rows = [
            (at * count + number, text, fold, f"{rated.system} on {rated.topic[1]}")
            for at, case in enumerate(cases)
            for number, rated in enumerate(ratings.summaries)
            if (text := rated.units if evidence == "units" else rated.text) is not None
            for fold in filter(None, _folds(ratings, rated, case, evidence))
        ]
        if not rows:
            needed = _NEEDED.get(evidence, "summaries and references")
            raise InputError(f"{ratings.name} lacks what {next(iter(specs))} needs: {needed}.")
        owners, candidates, references, names = zip(*rows, strict=True)
        scores = score(candidates, references, specs, names=names, warn=evidence != "units", **options)
        folds = np.bincount(owners, minlength=len(cases) * count)
        for name in specs:
            columns = scores[name].columns()
            for part in [part for part in parts if part in columns] or ["value"]:
                # A metric's value goes under its bare name. That of `content` is also its recall.
                is_value = "value" in columns and part in ("value", "recall")
                totals = np.bincount(owners, columns["value" if is_value else part], len(folds))
                means = np.where(folds, totals / np.maximum(folds, 1), np.nan).reshape(len(cases), count)
                values[name if is_value else f"{name} {part}"] = dict(zip(cases, means, strict=True))
    return values
