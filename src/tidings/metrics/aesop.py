"""The three AESOP 2010 runs of Li, Song and Wang, "TAC 2010 Update Summarization and AESOP of ICL"."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from tidings.errors import UsageError
from tidings.metrics.rouge.words import tokenize
from tidings.metrics.scorer import score
from tidings.metrics.texts import warn
from tidings.metrics.values import Batch, Values

_MIXED = {"r1": "rouge-1", "r2": "rouge-2", "su4": "rouge-su4"}
_SENTENCE_END = r"[.!?]\s|\n"


def rouge_mix(batch: Batch, settings: Mapping[str, Any]) -> Values:
    """Run 1: a weighted mean of ROUGE-1, 2 and SU4. The paper gives no weights."""
    weights = [settings[name] for name in _MIXED]
    if not any(weights):
        raise UsageError("rouge-mix needs one of r1, r2 and su4 to be above 0.")
    scores = score(batch.candidates, batch.references, _MIXED.values(), warn=False, **batch.options())
    parts = [scores[spec].columns()[settings["part"]] for spec in _MIXED.values()]
    return Values(np.average(parts, axis=0, weights=weights))


def _terms(texts: Iterable[str], bigrams: bool, tokens: str) -> dict[str, Counter[str]]:
    sentences = {text: re.split(_SENTENCE_END, text) for text in dict.fromkeys(texts)}
    flat = [sentence for each in sentences.values() for sentence in each]
    tokenized = iter(tokenize(flat, stem=True, stopwords=True, tokens=tokens))
    terms = {text: Counter[str]() for text in sentences}
    for text, each in sentences.items():
        for _, words in zip(each, tokenized, strict=False):
            terms[text].update([*words, *map(" ".join, pairwise(words))] if bigrams else words)
    return terms


def term_weights(references: Sequence[Counter[str]]) -> dict[str, float]:
    """Equation 4, with the number of references for its 4: log(uf + 1) / log(n / mf + 1)."""
    frequency = Counter(term for terms in references for term in terms.elements())
    holders = Counter(term for terms in references for term in terms)
    size = len(references)
    return {term: math.log(uf + 1) / math.log(size / holders[term] + 1) for term, uf in frequency.items()}


def term_pyramid(batch: Batch, settings: Mapping[str, Any]) -> Values:
    """Runs 2 and 3: the share of all the terms' weight that the candidate holds, each term counted once."""
    rows: dict[tuple[str, ...], list[int]] = {}
    for row, references in enumerate(batch.references):
        rows.setdefault(tuple(references), []).append(row)
    texts = [*batch.candidates, *(text for references in rows for text in references)]
    terms = _terms(texts, settings["bigrams"], "ascii" if batch.tokens == "ascii" else "unicode")
    values, termless = np.zeros(len(batch.candidates)), 0
    for texts_of_topic, members in rows.items():
        weights = term_weights([terms[text] for text in texts_of_topic])
        total = math.fsum(weights.values())
        termless += 0 if total else len(members)
        for row in members if total else ():
            values[row] = math.fsum(weights.get(term, 0) for term in terms[batch.candidates[row]]) / total
    if termless:
        warn(f"term-pyramid is 0 where the references have only stop words: {termless:,} of the candidates.")
    return Values(values)
