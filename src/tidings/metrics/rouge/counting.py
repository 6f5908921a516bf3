"""Handing texts to the kernels, in chunks, on every core."""

import ctypes
import os
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from tidings import progress
from tidings.errors import UsageError, unknown
from tidings.metrics.rouge import protocol
from tidings.metrics.rouge.machine_code import kernels
from tidings.metrics.values import Floats

SEPARATOR = bytes([protocol.END])
_ONE_REFERENCE = array("q", [1]).tobytes()
_STEMMERS = {False: 0, True: protocol.PORTER + protocol.EXCEPTIONS, "porter": protocol.PORTER}
_CHUNK = 1 << 20  # characters
_WORTH_THREADS = 1 << 18
_MOST_THREADS = 8  # encoding holds the GIL, so more would only wait


class Measure(NamedTuple):
    kind: int
    argument: float = 0  # the order of n-grams, the distance of skip-bigrams or the weight of runs


@dataclass(frozen=True, slots=True)
class Plan:
    packed: bytes
    rows: int
    views: int
    composes: bool


def make_plan(
    measures: Sequence[Measure] = (),
    tokens: str = "unicode",
    stem: bool | str = False,
    stopwords: bool = False,
    combine: int = protocol.POOLED,
    alpha: float = 0.5,
    views: int = 1,
    short_words_too: bool = False,
) -> Plan:
    if tokens not in protocol.TOKEN_MODES:
        raise unknown("kind of tokens", str(tokens), protocol.TOKEN_MODES)
    if tokens == "whitespace" and (stem or stopwords) and not short_words_too:
        raise UsageError("Whitespace tokens are compared as written. Leave out stemming and stop words.")
    if stem not in _STEMMERS:
        raise UsageError(f'stem must be True, False or "porter", not {stem!r}.')
    stemming = _STEMMERS[stem] + protocol.SHORT_WORDS_TOO * short_words_too
    settings = [protocol.TOKEN_MODES.index(tokens), stemming, bool(stopwords), combine, alpha, views]
    packed = array("d", [*settings, len(measures), *(part for measure in measures for part in measure)])
    return Plan(packed.tobytes(), protocol.FIRST_SCORE + 3 * len(measures), views, tokens == "unicode")


def encode(texts: Sequence[str]) -> list[bytes]:
    """UTF-8. A lone surrogate becomes a question mark."""
    try:
        return list(map(str.encode, texts))
    except UnicodeEncodeError:
        return [str.encode(text, errors="replace") for text in texts]


def compose(texts: Iterable[str]) -> list[str]:
    """With each letter and its accents as one character, where Unicode has one."""
    return [normalize("NFC", text) for text in texts]


def _count_chunk(texts: list[str], sizes: list[int] | None, items: int, plan: Plan) -> tuple[Floats, int]:
    encoded = encode(texts)
    encoded.append(protocol.PADDING)
    packed = _ONE_REFERENCE * items if sizes is None else array("q", sizes).tobytes()
    result = np.zeros((plan.rows, items))
    address = ctypes.byref(ctypes.c_char.from_buffer(result))  # type: ignore[arg-type]
    status = kernels().score_texts(SEPARATOR.join(encoded), plan.packed, packed, items, address)
    if status & protocol.OUT_OF_MEMORY:
        raise MemoryError("Not enough memory to score these texts.")
    return result, status


def _count_composed(texts: list[str], sizes: list[int] | None, items: int, plan: Plan) -> tuple[Floats, int]:
    """Composing costs as much as scoring, so only the items in which the kernel met marks are done again."""
    result, status = _count_chunk(texts, sizes, items, plan)
    if not (status & protocol.SAW_NOTED and plan.composes):
        return result, status
    each = sizes or [1] * items
    starts, marked = list(accumulate(each, initial=items)), np.flatnonzero(result[protocol.NOTED]).tolist()
    given = [texts[item] for item in marked]
    given += [text for item in marked for text in texts[starts[item] : starts[item + 1]]]
    if (composed := compose(given)) != given:
        result[:, marked], again = _count_chunk(composed, [each[item] for item in marked], len(marked), plan)
        status |= again
    return result, status & ~protocol.SAW_NOTED


def _count_in_threads(
    candidates: list[str], references: list[str], sizes: list[int] | None, length: int, plan: Plan
) -> tuple[Floats, int]:
    from concurrent.futures import ThreadPoolExecutor

    items, views = len(candidates) // plan.views, plan.views
    before = range(items + 1) if sizes is None else list(accumulate(sizes, initial=0))

    def count_range(bounds: tuple[int, int]) -> tuple[Floats, int]:
        first, end = bounds
        texts = candidates[first * views : end * views]
        texts += references[before[first] * views : before[end] * views]
        return _count_composed(texts, sizes and sizes[first:end], end - first, plan)

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    cores = min(cores, _MOST_THREADS)
    chunks = min(items, cores * (length // (cores * _CHUNK) + 1))
    bounds = pairwise(items * chunk // chunks for chunk in range(chunks + 1))
    kernels()
    with ThreadPoolExecutor(cores) as pool:
        parts = list(progress.track(pool.map(count_range, bounds), "Scoring", chunks))
    results, statuses = zip(*parts, strict=True)
    return np.concatenate(results, axis=1), int(np.bitwise_or.reduce(statuses))


def count(
    candidates: list[str], references: list[str], sizes: list[int] | None, plan: Plan
) -> tuple[Floats, int]:
    """The result and status that `protocol` describes, for one or more candidates.

    Candidate i has the next `sizes[i]` references; without sizes, one. A summary is `plan.views` texts.
    """
    items = len(candidates) // plan.views
    if items == 1 or (length := sum(map(len, candidates)) + sum(map(len, references))) < _WORTH_THREADS:
        return _count_composed(candidates + references, sizes, items, plan)
    return _count_in_threads(candidates, references, sizes, length, plan)
