"""`tidings.score`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

import numpy as np

from tidings.errors import InputError, UsageError, unknown
from tidings.metrics import texts as checks
from tidings.metrics.rouge import protocol
from tidings.metrics.rouge.counting import Plan, count, make_plan
from tidings.metrics.rouge.limits import cut
from tidings.metrics.rouge.notices import describe_dropped, describe_too_long
from tidings.metrics.scores import Scores
from tidings.metrics.table import resolve
from tidings.metrics.texts import Texts, arrange
from tidings.metrics.values import Batch, Compute, Floats, Overlap, Values
from tidings.spec import signature

DEFAULT_METRICS = ("rouge-1", "rouge-2", "rouge-l")


@dataclass(frozen=True, slots=True)
class _Prepared:
    rows: dict[str, int]  # every spec; for ROUGE, with its first row in the kernels' result
    others: list[tuple[str, Compute, Mapping[str, Any]]]
    plan: Plan
    by_lines: bool
    signature: str


@lru_cache(maxsize=256)
def _prepare(
    specs: tuple[str, ...],
    references: tuple[int, int],
    stem: bool | str,
    stopwords: bool,
    tokens: str,
    words: int | None,
    size: int | None,
    sentences: str,
    combine: str,
    alpha: float,
    seed: int,
) -> _Prepared:
    """Check the settings once, so that a loop of single pairs does not."""
    if not specs:
        raise UsageError("Name at least one metric, such as rouge-2.")
    for name, number, least in (("words", words, 1), ("bytes", size, 1), ("seed", seed, 0)):
        if (number is not None or name == "seed") and not (isinstance(number, Integral) and number >= least):
            raise UsageError(f"{name} must be a whole number from {least}, not {number!r}.")
    if stopwords not in (True, False):
        raise UsageError(f"stopwords must be True or False, not {stopwords!r}. The list is ROUGE-1.5.5's.")
    if words and size:
        raise UsageError("Give a limit in words or in bytes, not both.")
    if not (isinstance(alpha, Real) and 0 <= alpha <= 1):
        raise UsageError(f"alpha must be a number from 0 up to 1, not {alpha!r}.")
    if combine not in protocol.COMBINATIONS:
        raise unknown("way to combine references", str(combine), protocol.COMBINATIONS)
    if not (sentences and isinstance(sentences, str)):
        raise UsageError(
            f'sentences must be "lines", "auto" or a separator such as "<n>", not {sentences!r}.'
        )
    metrics = {spec: resolve(spec) for spec in specs}
    rows, measures = {}, []
    for spec, resolved in metrics.items():
        rows[spec] = protocol.FIRST_SCORE + 3 * len(measures)
        measures += [resolved.measure] if resolved.measure else []
    others = [(spec, one.metric.compute, one.settings) for spec, one in metrics.items() if one.metric.compute]
    signed = signature(
        ",".join(resolved.spelled for resolved in metrics.values()),
        stem=stem if stem == "porter" else bool(stem),
        stopwords=bool(stopwords),
        tokens=tokens,
        words=words,
        bytes=size,
        sentences=sentences,
        references="-".join(map(str, dict.fromkeys(references))),
        combine=combine,
        alpha=float(alpha),
        seed=seed,
    )
    plan = make_plan(measures, tokens, stem, stopwords, protocol.COMBINATIONS.index(combine), alpha)
    by_lines = any(measure.kind >= protocol.UNION_LCS for measure in measures)
    return _Prepared(rows, others, plan, by_lines, signed)


def _reshape(texts: Texts, sentences: str, words: int | None, size: int | None, tokens: str) -> Texts:
    """The texts with a sentence on each line, cut to their limit."""

    def reshaped(text: str) -> str:
        if sentences == "auto":
            from sentencex import segment

            text = "\n".join(map(str.strip, segment("en", text.encode(errors="replace").decode())))
        elif sentences != "lines":
            if tag := re.fullmatch(r"</?(\w+)>", sentences):
                text = re.sub(f"</?{tag[1]}>", sentences, text)
            text = "\n".join(map(str.strip, text.split(sentences)))
        return cut(text, words, size, tokens == "ascii")

    checks.check_strings(texts)
    return replace(
        texts,
        candidates=list(map(reshaped, texts.candidates)),
        references=list(map(reshaped, texts.references)),
    )


def _account_for(status: int, counted: Floats, given: Texts, scored: Texts, tokens: str, warn: bool) -> None:
    if status & protocol.TOO_LONG:
        items = zip(scored.candidates, scored.grouped(), strict=True)
        longest = int(np.argmax([len(candidate) + sum(map(len, group)) for candidate, group in items]))
        unfit = np.flatnonzero(counted[protocol.MOST_WORDS] > protocol.MOST_ALIGNED_WORDS).tolist()
        raise InputError(describe_too_long(given.place(unfit[:1] or [longest])))
    unmatchable = np.flatnonzero(counted[protocol.FEWEST_REFERENCE_WORDS] == 0).tolist()
    if unmatchable:
        checks.check_references(given, tokens)
    if not warn:
        return
    if status & protocol.SAW_NOTED:
        dropped = describe_dropped(counted, scored.candidates + scored.references)
        checks.warn(f"ASCII tokens {dropped}. Unicode tokens, the default, keep them.")
    if empty := np.flatnonzero(counted[protocol.CANDIDATE_WORDS] == 0).tolist():
        checks.warn(
            f"The candidate has no words at {given.place(empty)}. It scores 0, and stays in the mean."
        )
    if unmatchable:
        checks.warn(
            f"These settings leave a reference no words at {given.place(unmatchable)}: nothing matches it."
        )


def score(
    candidates: str | Iterable[str],
    references: str | Iterable[str | Iterable[str]],
    metrics: str | Iterable[str] = DEFAULT_METRICS,
    *,
    stem: bool | str = False,
    stopwords: bool = False,
    tokens: str = "unicode",
    words: int | None = None,
    bytes: int | None = None,
    sentences: str = "lines",
    combine: str = "pooled",
    alpha: float = 0.5,
    names: Sequence[str] | None = None,
    seed: int = 0,
    warn: bool = True,
) -> Scores:
    """Score each candidate against its reference, or its list of references.

    `stem`, `stopwords`: stem words, and leave out common ones, as ROUGE-1.5.5's -m and -s do (English).
        `stem="porter"` leaves out the table of irregular forms.
    `tokens`: "unicode"; "ascii", which drops what ROUGE-1.5.5 drops; or "whitespace", words as written.
    `words`, `bytes`: cut candidates and references to this length.
    `sentences`: where they end for rouge-lsum and rouge-w: "lines", "auto", or a separator such as "<n>".
    `combine`: several references are "pooled"; or the "best" by recall or "best-f" is taken; or their "mean";
        or "jackknife" and "jackknife-best" average the pooled or best score over leaving each one out.
    `alpha`: F = R P / ((1 - alpha) P + alpha R).
    `names`: what to call the candidates in messages and tables. `seed`: for the intervals.
    """
    scored = given = arrange(candidates, references, names)
    specs = (metrics,) if isinstance(metrics, str) else tuple(metrics)
    each = (1, 1) if given.sizes is None else (min(given.sizes), max(given.sizes))
    try:
        prepared = _prepare(
            specs, each, stem, stopwords, tokens, words, bytes, sentences, combine, alpha, seed
        )
    except TypeError as error:
        raise UsageError(
            f"Each metric is a string, and each other setting a single value: {error}."
        ) from error
    splitting = "lines" if sentences == "auto" and not prepared.by_lines else sentences
    if words or bytes or splitting != "lines":
        scored = _reshape(given, splitting, words, bytes, tokens)
    try:
        counted, status = count(scored.candidates, scored.references, scored.sizes, prepared.plan)
    except TypeError:
        checks.check_strings(given)
        raise
    if status:
        _account_for(status, counted, given, scored, tokens, warn)
    if warn and ("<" in scored.candidates[0] or "<" in scored.references[0] or "]" in scored.references[0]):
        checks.warn_if_marked_up(scored)
    if prepared.by_lines and warn and sentences != "auto":
        checks.warn_if_unsplit(scored)
    found: Mapping[str, Overlap | Values | int] = prepared.rows
    if prepared.others:
        if splitting == "auto":  # the other metrics find sentences in their own ways
            scored = _reshape(given, "lines", words, bytes, tokens)
        batch = Batch(scored.candidates, scored.grouped(), stem, stopwords, tokens, combine, alpha)
        found = {**found, **{spec: compute(batch, settings) for spec, compute, settings in prepared.others}}
    return Scores(found=found, counted=counted, signature=prepared.signature, seed=seed, names=given.names)
