"""The rows of the table of metrics beyond ROUGE. Each one's module is imported when it is used."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any

from tidings.metrics.jackknife import leave_one_out, means_by_owner
from tidings.metrics.values import Batch, Metric, Overlap, Values
from tidings.spec import Parameter


def _computed(
    module: str, name: str, jackknifes: bool = False
) -> Callable[[Batch, Mapping[str, Any]], Overlap | Values]:
    """A metric's function. One that weighs all references together is jackknifed here, when asked."""

    def compute(batch: Batch, settings: Mapping[str, Any]) -> Any:
        function = getattr(import_module(f"tidings.metrics.{module}"), name)
        if jackknifes or not batch.combine.startswith("jackknife"):
            return function(batch, settings)
        folds = [(row, fold) for row, each in enumerate(batch.references) for fold in leave_one_out(each)]
        owners, references = [row for row, _ in folds], [fold for _, fold in folds]
        candidates = [batch.candidates[row] for row in owners]
        values = function(replace(batch, candidates=candidates, references=references), settings)
        return Values(means_by_owner(values.value, owners))

    return compute


ROWS = {
    "content": Metric(
        "How much of the references' content is said, in any words. English; needs the semantic extra.",
        _computed("content.metric", "content"),
        {
            "best": Parameter(0.5, "the share that comes from the best reference, not all", low=0, high=1),
            "repetition": Parameter(0.5, "how much repeating oneself costs; 0 for nothing", low=0, high=10),
        },
    ),
    "be": Metric(
        "Basic Elements: shared head and modifier pairs. English; needs the parse extra.",
        _computed("basic_elements", "basic_elements", jackknifes=True),
        {"relations": Parameter(False, "the relation between the two words must match too")},
    ),
    "rouge-mix": Metric(
        "A weighted mean of ROUGE-1, 2 and SU4 (AESOP run 1).",
        _computed("aesop", "rouge_mix", jackknifes=True),
        {
            "r1": Parameter(1.0, "the weight of ROUGE-1", low=0, high=1e6),
            "r2": Parameter(1.0, "the weight of ROUGE-2", low=0, high=1e6),
            "su4": Parameter(1.0, "the weight of ROUGE-SU4", low=0, high=1e6),
            "part": Parameter("recall", "which score of each", choices=("recall", "precision", "f")),
        },
    ),
    "term-pyramid": Metric(
        "The share of the references' terms, weighted by their agreement (AESOP runs 2 and 3).",
        _computed("aesop", "term_pyramid"),
        {"bigrams": Parameter(False, "count pairs of neighbouring terms too (run 3)")},
    ),
    "pyramid": Metric(
        "The Pyramid score, from the content units that people found in each text.",
        _computed("pyramid", "pyramid"),
        {
            "modified": Parameter(True, "the recall-like score of DUC and TAC; false for the original"),
            "units": Parameter(None, "a JSON lines file of texts and their units"),
        },
    ),
}
