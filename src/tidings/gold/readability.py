"""Seven readability formulas for English, the counts behind them, and tests of the grades across events.

Each gives a US school grade, except that Dale-Chall has its own scale, on which 9 is college. A word is
familiar if it is a numeral or has the stem of a word on the New Dale-Chall (1995) or Revised Spache list.
"""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from tidings.gold.syllables import syllables
from tidings.text.cleaning import MENTION, without_links
from tidings.text.languages import stems
from tidings.text.sentences import sentence_spans

SHORT = 100  # the formulas were fitted on samples of this many words
FEWEST_EVENTS = 3
_WORD = re.compile(r"[^\W_]+(?:(?:['-]|(?<=\d)[.,:](?=\d))[^\W_]+)*")


@dataclass(frozen=True)
class TextCounts:
    sentences: int
    words: int
    syllables: int
    letters: int  # and digits
    polysyllables: int  # words of three syllables or more
    complex_words: int  # those, less names and hyphenated compounds
    not_dale_chall: int
    not_spache: int

    @property
    def short(self) -> bool:
        return self.words < SHORT

    @property
    def sentence_length(self) -> float:
        return self.words / self.sentences

    def grade(self, formula: str) -> float | None:
        return FORMULAS[formula](self) if self.words else None

    def to_dict(self) -> dict[str, Any]:
        return {"short": self.short, "counts": asdict(self), "grades": {f: self.grade(f) for f in FORMULAS}}


def _dale_chall(c: TextCounts) -> float:
    hard = 100 * c.not_dale_chall / c.words
    return 0.1579 * hard + 0.0496 * c.sentence_length + (3.6365 if hard > 5 else 0)


def _linsear_write(c: TextCounts) -> float:
    points = (c.words + 2 * c.polysyllables) / c.sentences
    return points / 2 if points > 20 else points / 2 - 1


FORMULAS: dict[str, Callable[[TextCounts], float]] = {
    "Flesch-Kincaid": lambda c: 0.39 * c.sentence_length + 11.8 * c.syllables / c.words - 15.59,
    "Gunning Fog": lambda c: 0.4 * (c.sentence_length + 100 * c.complex_words / c.words),
    "Coleman-Liau": lambda c: 5.88 * c.letters / c.words - 29.6 / c.sentence_length - 15.8,
    "Dale-Chall": _dale_chall,
    "ARI": lambda c: 4.71 * c.letters / c.words + 0.5 * c.sentence_length - 21.43,
    "Linsear Write": _linsear_write,
    # The revision of 1974, to match its list. Every occurrence counts, or a longer text would seem easier.
    "Spache": lambda c: 0.121 * c.sentence_length + 8.2 * c.not_spache / c.words + 0.659,
}


def count_text(posts: pl.Series) -> TextCounts:
    """Count over posts, without their links and @mentions. The end of a post ends a sentence."""
    plain = without_links(pl.lit(posts).str.replace_all(MENTION, "")).str.replace_all("’", "'")
    sentences = 0
    forms: Counter[str] = Counter()
    for text in pl.select(plain).to_series():
        for start, end in sentence_spans(text, "en"):
            if words := _WORD.findall(text, start, end):
                sentences += 1
                words[0] = words[0].lower()  # its capital does not make it a name
                forms.update(words)
    stem = dict(zip(forms, stems([form.lower() for form in forms], "en"), strict=True))
    length = {form: syllables(form) for form in forms}  # in syllables
    long = [form for form in forms if length[form] >= 3]
    lettered = [form for form in forms if any(map(str.isalpha, form))]
    return TextCounts(
        sentences,
        words=forms.total(),
        syllables=sum(times * length[form] for form, times in forms.items()),
        letters=sum(times * sum(map(str.isalnum, form)) for form, times in forms.items()),
        polysyllables=sum(forms[form] for form in long),
        complex_words=sum(forms[form] for form in long if not form[0].isupper() and "-" not in form),
        not_dale_chall=sum(forms[form] for form in lettered if stem[form] not in _familiar("dale-chall")),
        not_spache=sum(forms[form] for form in lettered if stem[form] not in _familiar("spache")),
    )


@cache
def _familiar(name: str) -> frozenset[str]:
    """A list's words as stems, so that their regular inflections are familiar too."""
    words = (files("tidings.gold") / "words" / f"{name}.txt").read_text("utf-8").lower().split()
    return frozenset(stems(words, "en"))


@dataclass(frozen=True)
class FormulaCorrelation:
    first: str
    second: str
    texts: int
    r: float
    p: float


@dataclass(frozen=True)
class GradeContrast:
    """One formula's grades for all posts, against its grades for the gold."""

    formula: str
    events: int
    all_posts: float  # mean grades
    gold: float
    gold_harder: int  # events
    t: float  # Student's test for two samples
    p: float
    paired_t: float
    paired_p: float


def compare_readability(
    pairs: Sequence[tuple[TextCounts, TextCounts]],
) -> tuple[tuple[FormulaCorrelation, ...], tuple[GradeContrast, ...]]:
    """From each event's counts for all posts and for the gold. What never varies gives NaN."""
    if len(pairs) < FEWEST_EVENTS:
        return (), ()
    from scipy import stats

    grades = {name: np.array([list(map(grade, pair)) for pair in pairs]) for name, grade in FORMULAS.items()}
    correlations, contrasts = [], []
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        for first, second in combinations(FORMULAS, 2):
            r, p = stats.pearsonr(grades[first].ravel(), grades[second].ravel())
            correlations.append(FormulaCorrelation(first, second, 2 * len(pairs), float(r), float(p)))
        for name, table in grades.items():
            everything, gold = table.T
            tests = map(float, (*stats.ttest_ind(gold, everything), *stats.ttest_rel(gold, everything)))
            means = float(everything.mean()), float(gold.mean())
            contrasts.append(GradeContrast(name, len(pairs), *means, int((gold > everything).sum()), *tests))
    return tuple(correlations), tuple(contrasts)
