"""The ROUGE call of Hugging Face's `evaluate`."""

from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

from tidings.metrics.texts import arrange
from tidings.rouge_score.rouge_scorer import RougeScorer


def compute(
    predictions: Iterable[str],
    references: Iterable[str | Iterable[str]],
    rouge_types: Iterable[str] | None = None,
    use_aggregator: bool = True,
    use_stemmer: bool = False,
    tokenizer: Callable[[str], Any] | None = None,
) -> dict[str, Any]:
    """Each type's mean F, or without `use_aggregator` each prediction's. The best reference counts.

    `evaluate` gives the median of resampled means, which changes from run to run. This is the plain mean.
    """
    types = ("rouge1", "rouge2", "rougeL", "rougeLsum") if rouge_types is None else rouge_types
    scorer = RougeScorer(types, use_stemmer, tokenizer=tokenizer and SimpleNamespace(tokenize=tokenizer))
    f = scorer.best_scores(arrange(predictions, references))[:, 2]
    return dict(zip(scorer.rouge_types, (f.mean(axis=1) if use_aggregator else f).tolist(), strict=True))
