"""Handing texts to the kernels, in chunks, on every core."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tidings import progress
from tidings.errors import InputError
from tidings.metrics import markup
from tidings.metrics.rouge.kernels import ngrams, subsequences
from tidings.metrics.rouge.kernels.references import combine
from tidings.metrics.rouge.words import MOST_CHARACTERS, TokenIds, token_ids
from tidings.metrics.values import Floats, Tokens

COMBINATIONS = ("pooled", "best", "best-f", "mean", "jackknife", "jackknife-best")
MOST_ALIGNED_WORDS = 250_000  # in a text, for the measures whose time is quadratic
_SHORT_DISTANCE = 100
_NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())
_CHUNK = 500_000  # characters: few enough for a processor's cache
_MOST_THREADS = 8  # encoding holds the GIL, so more would only wait

Integers = NDArray[np.int64]


class Variant(NamedTuple):
    kind: Literal["n", "s", "su", "l", "lsum", "w", "be"]
    argument: float = 0  # the order of n-grams, the distance of skip-bigrams or the weight of runs

    @property
    def by_lines(self) -> bool:
        return self.kind in ("lsum", "w")

    @property
    def is_quadratic(self) -> bool:
        return not 0 <= self.argument <= _SHORT_DISTANCE if self.kind in ("s", "su") else self.kind != "n"

    @property
    def weight(self) -> float:
        return self.argument if self.kind == "w" else 1


class Plan(NamedTuple):
    measures: Sequence[Variant]
    tokens: Tokens = "unicode"
    stem: bool | str = False
    stopwords: bool = False


class RougeCounts(NamedTuple):
    """For each pair of a candidate and one of its references."""

    measures: Floats  # by measure and pair: the hits, the candidate's size and the reference's
    words: Integers  # by pair: the candidate's and the reference's
    dropped: Integers  # likewise, the letters that ASCII tokens left out
    # A pass over the texts in Python would add a tenth to the time, so these are noted on the way.
    marked_up: bool  # whether some text may hold markup
    line_breaks: bool  # whether some text has one


def _too_long(place: str) -> InputError:
    return InputError(
        f"The texts at {place} are too long. A candidate and its references may have {MOST_CHARACTERS:,} "
        f"characters; for L, Lsum, W and far skip-bigrams, each may have {MOST_ALIGNED_WORDS:,} words. "
        "Split them, or set a limit."
    )


def measured(
    found: TokenIds, pairs: Integers, measures: Sequence[Variant], aligned: Integers | None = None
) -> Floats:
    """`RougeCounts.measures` for pairs. Lsum and W find their subsequences in the `aligned` pairs."""
    ids, lines, texts, size = found[:4]
    starts, aligned = lines[texts], pairs if aligned is None else aligned
    counts = np.empty((len(measures), len(pairs), 3))
    for row, (kind, argument) in enumerate(measures):
        if kind == "n":
            ngrams.ngrams(ids, starts, size, pairs, int(argument), counts[row])
        elif kind in ("s", "su"):
            ngrams.skip_bigrams(ids, starts, size, pairs, int(argument), kind == "su", counts[row])
        elif kind == "l":
            subsequences.lcs(ids, starts, size, pairs, counts[row])
        else:
            if kind == "w":
                marks = subsequences.mark_weighted(ids, lines, texts, aligned, float(argument))
            else:
                marks = subsequences.mark(ids, lines, texts, size, aligned)
            subsequences.count_marked(
                ids, lines, texts, size, pairs, aligned, marks, float(argument), counts[row]
            )
    return counts


def _alternating(firsts: list[str], seconds: list[str]) -> list[str]:
    both = [""] * (2 * len(firsts))
    both[::2], both[1::2] = firsts, seconds
    return both


def _pairs(sizes: Integers, views: int) -> tuple[Integers, Integers, Integers]:
    """Where each candidate's texts start; the texts of each pair; and those to align."""
    groups, owners = np.append(0, np.cumsum((sizes + 1) * views)), np.arange(len(sizes)).repeat(sizes)
    pairs = np.stack([groups[owners], (np.arange(1, len(owners) + 1) + owners) * views], axis=1)
    return groups, pairs, pairs + (views - 1)


_ONE_PAIR = _pairs(np.ones(1, np.int64), 1)


def _count_chunk(
    texts: list[str], sizes: ArrayLike, views: int, plan: Plan, place: Callable[[int], str]
) -> RougeCounts:
    """`texts` has each candidate and then its references. With two `views`, each has a twin to align."""
    groups, pairs, aligned = _ONE_PAIR if len(texts) == 2 else _pairs(np.asarray(sizes), views)
    found = token_ids(texts, plan.tokens, plan.stem, plan.stopwords, groups)
    starts = found.lines[found.texts]
    words = starts[1:] - starts[:-1]
    is_long = len(found.ids) > MOST_ALIGNED_WORDS and words.max() > MOST_ALIGNED_WORDS
    if is_long and any(measure.is_quadratic for measure in plan.measures):
        raise _too_long(place(int(np.maximum.reduceat(words, groups[:-1]).argmax())))
    counts = measured(found, pairs, plan.measures, aligned)
    line_breaks = len(found.lines) > len(found.texts)
    return RougeCounts(counts, words[pairs], found.dropped[pairs], markup.may_be_in(found.utf8), line_breaks)


def count(
    candidates: list[str],
    references: list[str],
    sizes: list[int] | None,
    plan: Plan,
    place: Callable[[int], str],
    aligned: tuple[list[str], list[str]] | None = None,
) -> RougeCounts:
    """Candidate i has the next `sizes[i]` references; without sizes, one. `place(i)` names it in an error.

    `aligned` has other candidates and references for Lsum and W, which the script's byte limit calls for.
    """
    items = len(candidates)
    if items == 1 and not aligned and sum(map(len, candidates + references)) < _CHUNK:
        return _count_chunk(candidates + references, [len(references)], 1, plan, place)
    each = np.ones(items, np.int64) if sizes is None else np.array(sizes)
    before = np.append(0, each.cumsum())

    def in_order(ours: list[str], theirs: list[str], first: int, end: int) -> list[str]:
        if sizes is None:
            return _alternating(ours[first:end], theirs[first:end])
        bounds = enumerate(pairwise(before[first : end + 1].tolist()), first)
        return [text for at, (start, stop) in bounds for text in (ours[at], *theirs[start:stop])]

    def count_range(bounds: tuple[int, int]) -> RougeCounts:
        texts = in_order(candidates, references, *bounds)
        if aligned:
            texts = _alternating(texts, in_order(*aligned, *bounds))
        return _count_chunk(
            texts, each[slice(*bounds)], 2 if aligned else 1, plan, lambda at: place(bounds[0] + at)
        )

    ours, theirs = (np.fromiter(map(len, side), np.int64, len(side)) for side in (candidates, references))
    lengths = ours + np.add.reduceat(theirs, before[:-1])
    if lengths.max() > MOST_CHARACTERS:
        raise _too_long(place(int(lengths.argmax())))
    ends = np.flatnonzero(np.diff(lengths.cumsum() // _CHUNK)) + 1
    if not len(ends):
        return count_range((0, items))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # A user's function may not be safe in two threads.
    with ThreadPoolExecutor(1 if callable(plan.tokens) else min(cores, _MOST_THREADS)) as pool:
        counted = pool.map(count_range, pairwise([0, *ends.tolist(), items]))
        parts = list(progress.track(counted, "Scoring", len(ends) + 1))
    measures, words, dropped, marked_up, line_breaks = zip(*parts, strict=True)
    joined = np.concatenate(measures, axis=1), np.concatenate(words), np.concatenate(dropped)
    return RougeCounts(*joined, any(marked_up), any(line_breaks))


def combined(
    counts: RougeCounts, sizes: list[int] | None, measures: Sequence[Variant], how: str, alpha: float
) -> Floats:
    """By measure, by recall, precision and F, and by candidate."""
    each = np.ones(len(counts.words), np.int64) if sizes is None else np.array(sizes, np.int64)
    weights = np.array([measure.weight for measure in measures], np.float64)
    return combine(counts.measures, each, COMBINATIONS.index(how), weights, float(alpha))


def describe_dropped(counts: RougeCounts, sizes: list[int] | None, texts: Sequence[str]) -> str:
    """How much ASCII tokens left out of these candidates and references."""
    firsts = np.arange(len(counts.dropped)) if sizes is None else np.cumsum(sizes) - sizes
    dropped = counts.dropped[firsts, 0] + np.add.reduceat(counts.dropped[:, 1], firsts)
    lost = int(dropped.sum())
    total = lost + sum(
        len(text.encode("ascii", "ignore").translate(None, _NOT_ALPHANUMERIC)) for text in texts
    )
    return (
        f"dropped {lost:,} of {total:,} letters and digits ({100 * lost / total:.3g}%), "
        f"in {np.count_nonzero(dropped):,} of {len(dropped):,} pairs"
    )
