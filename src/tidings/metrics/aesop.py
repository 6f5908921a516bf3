"""The three AESOP 2010 runs of Li, Song and Wang, "TAC 2010 Update Summarization and AESOP of ICL"."""

import math
import re
from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np

from tidings.errors import UsageError
from tidings.metrics.rouge.counts import Variant, rouge
from tidings.metrics.rouge.words import tokenize
from tidings.metrics.scores import Overlap, Values
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts, warn

_SENTENCE_END = re.compile(r"[.!?]\s|\n")


def rouge_mix(texts: Texts, settings: ScoreSettings, r1: float, r2: float, su4: float, part: str) -> Values:
    """Run 1: a weighted mean of ROUGE-1, 2 and SU4. The paper gives no weights."""
    if not (r1 or r2 or su4):
        raise UsageError("rouge-mix needs one of r1, r2 and su4 to be above 0.")
    scores = rouge(texts, [Variant("n", 1), Variant("n", 2), Variant("su", 4)], settings)
    parts = [Overlap(*each).columns()[part] for each in scores]
    return Values(np.average(parts, axis=0, weights=[r1, r2, su4]))


def term_pyramid(texts: Texts, settings: ScoreSettings, bigrams: bool) -> Values:
    """Runs 2 and 3: the share of all the terms' weight that the candidate holds, each term counted once."""
    tokens = "ascii" if settings.tokens == "ascii" else "unicode"

    @cache
    def terms(text: str) -> list[str]:
        sentences = tokenize(_SENTENCE_END.split(text), stem=True, stopwords=True, tokens=tokens)
        pairs = [" ".join(pair) for words in sentences for pair in pairwise(words)] if bigrams else []
        return [word for words in sentences for word in words] + pairs

    @cache
    def weighed(*references: str) -> tuple[dict[str, float], float]:
        """Each term's weight, and their sum. It is equation 4, with the number of references for its 4."""
        frequency = Counter(term for text in references for term in terms(text))
        holders = Counter(term for text in references for term in set(terms(text)))
        n = len(references)
        weights = {term: math.log(uf + 1) / math.log(n / holders[term] + 1) for term, uf in frequency.items()}
        return weights, math.fsum(weights.values())

    values = []
    for candidate, references in zip(texts.candidates, texts.references, strict=True):
        weights, total = weighed(*references)
        values.append(math.fsum(weights.get(term, 0) for term in set(terms(candidate))) / (total or 1))
    if termless := sum(not weighed(*references)[1] for references in texts.references):
        warn(f"term-pyramid is 0 where the references have only stop words: {termless:,} of the candidates.")
    return Values(np.array(values))
