"""The ROUGE call of Hugging Face's `evaluate`."""

from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

import numpy as np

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
    texts = arrange(predictions, references, None)
    types = ("rouge1", "rouge2", "rougeL", "rougeLsum") if rouge_types is None else rouge_types
    scorer = RougeScorer(types, use_stemmer, tokenizer=tokenizer and SimpleNamespace(tokenize=tokenizer))
    owners = np.arange(len(texts.candidates)).repeat(texts.sizes or 1)
    counts = scorer.counts(texts.references, [texts.candidates[row] for row in owners.tolist()])
    precision, recall = (counts[..., 0] / np.maximum(counts[..., side], 1) for side in (1, 2))
    f = 2 * precision * recall / np.where(precision, precision + recall, 1)
    best = np.maximum.reduceat(f, np.flatnonzero(np.diff(owners, prepend=-1)), axis=1)
    return dict(
        zip(scorer.rouge_types, (best.mean(axis=1) if use_aggregator else best).tolist(), strict=True)
    )
