"""Handing texts to the kernels, in chunks, on every core."""

import ctypes
import os
from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise, repeat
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
_WORTH_THREADS = 1 << 17
_MOST_THREADS = 8  # encoding holds the GIL, so more would only wait


class Measure(NamedTuple):
    kind: int
    argument: float = 0  # the order of n-grams, the distance of skip-bigrams or the weight of runs


class Plan(NamedTuple):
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


def encode(texts: Sequence[str], plan: Plan) -> list[bytes]:
    """UTF-8, with accents composed for Unicode tokens. A lone surrogate becomes a question mark."""
    composed: Iterable[str] = map(normalize, repeat("NFC"), texts) if plan.composes else texts
    try:
        return list(map(str.encode, composed))
    except UnicodeEncodeError:
        return encode([text.encode(errors="replace").decode() for text in texts], plan)


def _count_chunk(texts: list[str], sizes: bytes, plan: Plan) -> tuple[Floats, int]:
    encoded = encode(texts, plan)
    encoded.append(protocol.PADDING)
    items = len(sizes) // len(_ONE_REFERENCE)
    result = np.zeros((plan.rows, items))
    address = ctypes.byref(ctypes.c_char.from_buffer(result))  # type: ignore[arg-type]
    status = kernels().score_texts(SEPARATOR.join(encoded), plan.packed, sizes, items, address)
    if status & protocol.OUT_OF_MEMORY:
        raise MemoryError("Not enough memory to score these texts.")
    return result, status


def _cores() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(available, _MOST_THREADS)


def count(
    candidates: list[str], references: list[str], sizes: list[int] | None, plan: Plan
) -> tuple[Floats, int]:
    """The result and status that `protocol` describes, for one or more candidates.

    Candidate i has the next `sizes[i]` references; without sizes, one. A summary is `plan.views` texts.
    """
    items, views = len(candidates) // plan.views, plan.views
    packed = _ONE_REFERENCE * items if sizes is None else array("q", sizes).tobytes()
    if items == 1 or (length := sum(map(len, candidates)) + sum(map(len, references))) < _WORTH_THREADS:
        return _count_chunk(candidates + references, packed, plan)
    from concurrent.futures import ThreadPoolExecutor

    before = range(items + 1) if sizes is None else [0, *accumulate(sizes)]

    def count_range(bounds: tuple[int, int]) -> tuple[Floats, int]:
        first, end = bounds
        texts = (
            candidates[first * views : end * views] + references[before[first] * views : before[end] * views]
        )
        return _count_chunk(texts, packed[first * len(_ONE_REFERENCE) : end * len(_ONE_REFERENCE)], plan)

    cores = _cores()
    chunks = min(items, cores * (length // (cores * _CHUNK) + 1))
    bounds = pairwise(items * chunk // chunks for chunk in range(chunks + 1))
    kernels()
    with ThreadPoolExecutor(cores) as pool:
        parts = list(progress.track(pool.map(count_range, bounds), "Scoring", chunks))
    results, statuses = zip(*parts, strict=True)
    return np.concatenate(results, axis=1), int(np.bitwise_or.reduce(statuses))
