"""rouge-score's scorer, on Tidings' kernels."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import numpy as np

from tidings.errors import UsageError
from tidings.metrics.rouge.counts import Variant, rouge
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts, arrange
from tidings.rouge_score.scoring import BaseScorer, Score
from tidings.rouge_score.tokenizers import DefaultTokenizer, lowered
from tidings.stats import Floats

_VARIANTS = {f"rouge{order}": Variant("n", order) for order in range(1, 10)}
_VARIANTS |= {"rougeL": Variant("l"), "rougeLsum": Variant("lsum")}
_AS_WRITTEN = ScoreSettings(tokens="whitespace", combine="best-f")


class RougeScorer(BaseScorer):
    """`split_summaries` finds rougeLsum's sentences with NLTK, which must then be installed with its data."""

    def __init__(
        self,
        rouge_types: Iterable[str],
        use_stemmer: bool = False,
        split_summaries: bool = False,
        tokenizer: Any = None,
    ) -> None:
        self.rouge_types = list(rouge_types)
        if invalid := [name for name in self.rouge_types if name not in _VARIANTS]:
            raise UsageError(f"Invalid rouge type: {invalid[0]}. Choose from: {', '.join(_VARIANTS)}.")
        self._variants = [_VARIANTS[name] for name in self.rouge_types]
        self._tokenizer = tokenizer or DefaultTokenizer(use_stemmer)
        self._split = import_module("nltk").sent_tokenize if split_summaries else re.compile("\n").split
        self._usual = None  # the settings under which the kernels find the same tokens themselves
        if type(self._tokenizer) is DefaultTokenizer and not split_summaries:
            self._usual = ScoreSettings(self._tokenizer.stem, tokens="ascii", combine="best-f")

    def score(self, target: str, prediction: str) -> dict[str, Score]:
        found = zip(self.rouge_types, self.best_scores(Texts([prediction], [[target]])).tolist(), strict=True)
        return {name: Score(precision, recall, f) for name, ([recall], [precision], [f]) in found}

    def score_multi(self, targets: Iterable[str], prediction: str) -> dict[str, Score]:
        """For each type, the score against the first of the targets with the best F."""
        each = [self.score(target, prediction) for target in targets]
        return {
            name: max((scores[name] for scores in each), key=lambda score: score.fmeasure)
            for name in self.rouge_types
        }

    def best_scores(self, texts: Texts) -> Floats:
        """Our own addition: by type, the recall, precision and F of each candidate's best reference."""
        if self._usual:
            return rouge(texts.changed(lowered), self._variants, self._usual)
        numbered = cache(partial(self._numbered, texts))
        return np.vstack([rouge(numbered(each.by_lines), [each], _AS_WRITTEN) for each in self._variants])

    def _numbered(self, texts: Texts, by_lines: bool) -> Texts:
        """The texts with a number for each token. A tokenizer is given whole texts, or else sentences."""
        numbers: dict[Any, int] = {}

        def spelled(part: str) -> str:
            tokens = self._tokenizer.tokenize(part)
            return " ".join(str(numbers.setdefault(token, len(numbers))) for token in tokens)

        if by_lines:
            return texts.changed(lambda text: "\n".join(map(spelled, filter(None, self._split(text)))))
        return texts.changed(spelled)


def compute(
    predictions: Iterable[str],
    references: Iterable[str | Iterable[str]],
    rouge_types: Iterable[str] | None = None,
    use_aggregator: bool = True,
    use_stemmer: bool = False,
    tokenizer: Callable[[str], Any] | None = None,
) -> dict[str, Any]:
    """Hugging Face's `evaluate`: each type's mean F against the best reference, or each prediction's.

    `evaluate` gives the median of resampled means, which changes from run to run. This is the plain mean.
    """
    types = ("rouge1", "rouge2", "rougeL", "rougeLsum") if rouge_types is None else rouge_types
    scorer = RougeScorer(types, use_stemmer, tokenizer=tokenizer and SimpleNamespace(tokenize=tokenizer))
    f = scorer.best_scores(arrange(predictions, references))[:, 2]
    return dict(zip(scorer.rouge_types, (f.mean(axis=1) if use_aggregator else f).tolist(), strict=True))
