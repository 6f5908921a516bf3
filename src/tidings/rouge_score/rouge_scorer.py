"""rouge-score's scorer, on Tidings' kernels."""

import re
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

import numpy as np

from tidings.errors import UsageError
from tidings.metrics.rouge.counts import Plan, Variant, count, measured
from tidings.metrics.rouge.words import TokenIds, token_ids
from tidings.metrics.values import Floats
from tidings.rouge_score.scoring import BaseScorer, Score, fmeasure
from tidings.rouge_score.tokenizers import DefaultTokenizer, lowered

_SUBSEQUENCES = {"rougeL": Variant("l"), "rougeLsum": Variant("lsum")}
_ONE_PAIR, _ONE_GROUP = np.array([[0, 1]], np.int64), np.array([0, 2], np.int64)


def _measure(name: str) -> Variant:
    if name not in _SUBSEQUENCES and not re.fullmatch(r"rouge[1-9]", name):
        raise UsageError(f"Invalid rouge type: {name}. Choose from rouge1 to rouge9, rougeL and rougeLsum.")
    return _SUBSEQUENCES.get(name) or Variant("n", int(name[-1]))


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
        self._measures = list(map(_measure, self.rouge_types))
        self._tokenizer = tokenizer or DefaultTokenizer(use_stemmer)
        self._split = import_module("nltk").sent_tokenize if split_summaries else None
        self._is_usual = type(self._tokenizer) is DefaultTokenizer and not split_summaries

    def score(self, target: str, prediction: str) -> dict[str, Score]:
        if self._is_usual:  # as `counts`, without the work that only a batch needs
            found = token_ids(
                [lowered(prediction), lowered(target)], "ascii", self._tokenizer.stem, False, _ONE_GROUP
            )
            counts = measured(found, _ONE_PAIR, self._measures)
        else:
            counts = self.counts([target], [prediction])
        scores = {}
        for name, [(hits, ours, theirs)] in zip(self.rouge_types, counts.tolist(), strict=True):
            precision, recall = hits / (ours or 1), hits / (theirs or 1)
            scores[name] = Score(precision, recall, fmeasure(precision, recall))
        return scores

    def score_multi(self, targets: Iterable[str], prediction: str) -> dict[str, Score]:
        """For each type, the score against the first of the targets with the best F."""
        each = [self.score(target, prediction) for target in targets]
        return {
            name: max((scores[name] for scores in each), key=lambda score: score.fmeasure)
            for name in self.rouge_types
        }

    def counts(self, targets: Sequence[str], predictions: Sequence[str]) -> Floats:
        """By type and pair: the hits, the prediction's size and the target's. It is our own addition."""
        if self._is_usual:
            plan = Plan(self._measures, "ascii", self._tokenizer.stem)
            ours, theirs = list(map(lowered, predictions)), list(map(lowered, targets))
            return count(ours, theirs, None, plan, lambda row: f"row {row + 1}").measures
        counts, texts = np.empty((len(self._measures), len(targets), 3)), [*predictions, *targets]
        pairs = np.arange(len(texts)).reshape(2, -1).T.copy()
        # A tokenizer is given whole texts, but for rougeLsum their sentences.
        for by_lines in {measure.by_lines for measure in self._measures}:
            rows = [row for row, measure in enumerate(self._measures) if measure.by_lines == by_lines]
            parts = map(self._sentences, texts) if by_lines else ([text] for text in texts)
            found = TokenIds.of([[list(self._tokenizer.tokenize(part)) for part in each] for each in parts])
            counts[rows] = measured(found, pairs, [self._measures[row] for row in rows])
        return counts

    def _sentences(self, text: str) -> list[str]:
        return list(filter(None, self._split(text) if self._split else text.split("\n")))
