"""ROUGE's counts and scores: handing texts to the kernels, in chunks, on every core."""

import math
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from tidings import progress
from tidings.errors import InputError
from tidings.metrics import markup
from tidings.metrics.rouge.kernels import Array, ngrams, references, subsequences
from tidings.metrics.rouge.words import MOST_CHARACTERS, token_ids
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts
from tidings.stats import Floats

MOST_ALIGNED_WORDS = 250_000  # in a text, for the variants whose time is quadratic
_SHORT_DISTANCE = 100
_CHUNK = 500_000  # characters: few enough for a processor's cache
_SAMPLED_ROWS = 100
_MOST_THREADS = 8  # encoding holds the GIL, so more would only wait
_TOO_LONG = (
    f"The texts at {{}} are too long. A row may have {MOST_CHARACTERS:,} characters in all; "
    f"for L, Lsum, W and far skip-bigrams, a text may have {MOST_ALIGNED_WORDS:,} words. Split or cut them."
)


class Variant(NamedTuple):
    """One of the ROUGE metrics."""

    kind: str  # "n", "s", "su", "l", "lsum" or "w"
    argument: float = 0  # the order of n-grams, the distance of skip-bigrams or the weight of runs

    @property
    def by_lines(self) -> bool:
        return self.kind in ("lsum", "w")

    @property
    def is_quadratic(self) -> bool:
        return not 0 <= self.argument <= _SHORT_DISTANCE if self.kind in ("s", "su") else self.kind != "n"

    @property
    def weight(self) -> float:
        return self.argument if self.kind == "w" else 1.0


class RougeCounts(NamedTuple):
    """The counts of each pair of a candidate and one of its references."""

    units: Floats  # by variant and pair: the hits, the candidate's size and the reference's
    words: Array  # by pair: the candidate's and the reference's
    sizes: Array  # by candidate: its number of references
    # A pass over the texts in Python would add a tenth to the time, so these are noted on the way.
    marked_up: bool  # whether some text may hold markup
    line_breaks: bool  # whether some text has one


@lru_cache(maxsize=16)
def _layout(sizes: tuple[int, ...]) -> tuple[Array, Array]:
    """The sizes as an array, and the places of each pair's texts in `Texts.summaries`."""
    owners = np.arange(len(sizes)).repeat(sizes)
    return np.array(sizes), np.stack([owners, len(sizes) + np.arange(len(owners))], axis=1)


def _joined(parts: Iterable[RougeCounts]) -> RougeCounts:
    units, words, sizes, marked_up, line_breaks = zip(*parts, strict=True)
    return RougeCounts(np.hstack(units), np.vstack(words), np.hstack(sizes), any(marked_up), any(line_breaks))


def _count_rows(
    texts: Texts, variants: Sequence[Variant], settings: ScoreSettings, aligned: Texts | None, rows: slice
) -> RougeCounts:
    summaries, twins = texts.summaries(rows), aligned.summaries(rows) if aligned else []
    sizes, pairs = _layout(tuple(map(len, texts.references[rows])))
    if sum(map(len, summaries)) > MOST_CHARACTERS:
        if len(sizes) == 1:
            raise InputError(_TOO_LONG.format(texts.place(rows.start)))
        each = range(rows.start, rows.start + len(sizes))
        return _joined(_count_rows(texts, variants, settings, aligned, slice(row, row + 1)) for row in each)
    found = token_ids(summaries + twins, settings.tokens, settings.stem, settings.stopwords)
    ids, lines, firsts, starts = found.ids, found.lines, found.texts, found.lines[found.texts]
    words = (starts[1:] - starts[:-1])[pairs]
    is_long = len(ids) > MOST_ALIGNED_WORDS and words.max() > MOST_ALIGNED_WORDS
    if is_long and any(variant.is_quadratic for variant in variants):
        raise InputError(_TOO_LONG.format(texts.place(rows.start + pairs[words.argmax() // 2, 0])))
    units, shared = np.empty((len(variants), len(pairs), 3)), (ids, starts, found.size, pairs)
    for row, (kind, argument) in enumerate(variants):
        if kind == "n":
            ngrams.ngrams(*shared, int(argument), units[row])
        elif kind in ("s", "su"):
            ngrams.skip_bigrams(*shared, int(argument), kind == "su", units[row])
        elif kind == "l":
            subsequences.lcs(*shared, units[row])
        else:
            subsequences.union_lcs(*shared, lines, firsts[len(twins) :], float(argument), units[row])
    return RougeCounts(units, words, sizes, markup.may_be_in(found.utf8), len(lines) > len(firsts))


def count(
    texts: Texts, variants: Sequence[Variant], settings: ScoreSettings, aligned: Texts | None = None
) -> RougeCounts:
    """The counts of every variant. The script's byte limit has Lsum and W align other texts: `aligned`."""
    count_rows, size = partial(_count_rows, texts, variants, settings, aligned), len(texts.candidates)
    stride = size // _SAMPLED_ROWS + 1  # measuring every text would add a tenth to the time
    characters = stride * sum(map(len, texts.summaries(slice(0, size, stride)))) if size > 1 else 0
    if characters < _CHUNK:
        return count_rows(slice(0, size))
    step = math.ceil(size * _CHUNK / characters)
    chunks = [slice(first, first + step) for first in range(0, size, step)]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # A user's function may not be safe in two threads.
    with ThreadPoolExecutor(1 if callable(settings.tokens) else min(cores, _MOST_THREADS)) as pool:
        return _joined(progress.track(pool.map(count_rows, chunks), "Scoring", len(chunks)))


def combined(counts: RougeCounts, variants: Sequence[Variant], settings: ScoreSettings) -> Floats:
    """By variant, the recall, precision and F of each candidate against its references combined."""
    weights = np.array([variant.weight for variant in variants])
    how = references.COMBINATIONS.index(settings.combine)
    return references.combine(counts.units, counts.sizes, how, weights, float(settings.alpha))


def rouge(texts: Texts, variants: Sequence[Variant], settings: ScoreSettings) -> Floats:
    """`combined` scores of the texts just as they are, for a metric that is built on ROUGE."""
    return combined(count(texts, variants, settings), variants, settings)
