"""`tidings.score`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from tidings.errors import UsageError
from tidings.metrics import texts as checks
from tidings.metrics.jackknife import jackknifed
from tidings.metrics.rouge.counts import RougeCounts, combined, count, describe_dropped
from tidings.metrics.rouge.limits import cut
from tidings.metrics.scores import Scores
from tidings.metrics.settings import ScoreSettings, checked
from tidings.metrics.table import MetricSpecs, Resolved, by_name
from tidings.metrics.texts import Texts, arrange
from tidings.metrics.values import Batch, Overlap, Tokens, Values

DEFAULT_METRICS = ("rouge-1", "rouge-2", "rouge-l")
WHOLE_L = (
    "rouge-l takes each text as one sentence. These have several lines, so it is not the ROUGE-L of "
    "ROUGE-1.5.5 and pyrouge: that is rouge-lsum."
)


def score(
    candidates: Any,
    references: Any = None,
    metrics: MetricSpecs = DEFAULT_METRICS,
    *,
    sources: str | Iterable[str | Iterable[str]] | None = None,
    stem: bool | str = False,
    stopwords: bool = False,
    tokens: Tokens = "unicode",
    words: int | None = None,
    bytes: int | None = None,
    sentences: str = "lines",
    combine: str = "pooled",
    alpha: float = 0.5,
    names: Sequence[str] | None = None,
    seed: int = 0,
    skip_empty: bool = False,
    warn: bool = True,
) -> Scores:
    """Score each candidate against its reference, or its list of references.

    `metrics`: specs, and functions of a candidate and its `reference`, `references`, `source` or `sources`.
    `sources`: each candidate's document, or list of them, for `support`. If no metric needs references,
        the sources may stand in their place.
    `stem`, `stopwords`: stem words, and leave out common ones, as ROUGE-1.5.5's -m and -s do (English).
        `stem="porter"` leaves out the table of irregular forms, and `stem="german"` is for that language.
    `tokens`: "unicode"; "ascii", which drops what ROUGE-1.5.5 drops; "whitespace", words as written; or a
        function from a text to its tokens.
    `words`, `bytes`: cut candidates and references to this length.
    `sentences`: where they end for rouge-lsum and rouge-w: "lines", "auto", or a separator such as "<n>".
    `combine`: several references are "pooled"; or the "best" by recall or "best-f" is taken; or their "mean";
        or "jackknife" and "jackknife-best" average the pooled or best score over leaving each one out.
    `alpha`: F = R P / ((1 - alpha) P + alpha R).
    `names`: what to call the candidates in messages and tables. `seed`: for the intervals.
    `skip_empty`: leave out references that have no words, and the rows that then have none.
    """
    specs = tuple(by_name(metrics).items())
    settings = checked(specs, stem, stopwords, tokens, words, bytes, sentences, combine, alpha, seed)
    given, documents = _arranged(candidates, references, sources, names, settings.reads)
    rows, compares = len(given.candidates), bool(settings.reads & {"references", "timelines"})
    # Most batches need no cleaning, and counting them is the quickest way to find that out.
    counts = _counted(given, settings) if settings.is_plain and not skip_empty else None
    notes: list[str] = []
    if counts is None or counts.marked_up:
        given, notes = checks.without_markup(given, separators=sentences in ("lines", "auto"))
    if skip_empty and compares:
        given, kept = checks.without_empty_references(given, tokens)
        documents = documents and documents.taken(kept)
    if skip_empty and documents:
        documents, kept = checks.without_empty_references(documents, "unicode")
        given = given.taken(kept)
    if skipped := rows - len(given.candidates):
        notes.append(f"Left out for having nothing to be scored against: {skipped:,} of {rows:,} rows.")
    for note in notes if warn else ():
        checks.warn(note)
    if documents:
        checks.check_references(documents, "unicode", "source")
    found = _rouge(given, None if notes else counts, settings, warn) if compares else {}
    if len(found) < len(specs):
        # These metrics find sentences in their own ways.
        texts = _reshaped(given, settings, "lines" if sentences == "auto" else sentences)
        found = {
            name: found.get(name) or _computed(resolved, texts, documents, settings)
            for name, resolved in settings.metrics.items()
        }
    each = "1" if given.sizes is None else "-".join(map(str, sorted({min(given.sizes), max(given.sizes)})))
    return Scores(found, rows - skipped, settings.signature(each), seed, given.names, skipped)


def _arranged(
    candidates: Any, references: Any, sources: Any, names: Any, reads: set[str]
) -> tuple[Texts, Texts | None]:
    """The candidates with their references; and with their sources, if a metric reads those."""
    if "timelines" in reads:
        from tidings.metrics.timelines import as_texts

        candidates, references = as_texts(candidates), as_texts(references)
    if not reads & {"references", "timelines"}:
        sources, references = references if sources is None else sources, None
    elif references is None:
        raise UsageError("These metrics need references. Give them after the candidates.")
    given = arrange(candidates, references, names)
    if "sources" not in reads:
        return given, None
    if sources is None:
        raise UsageError("A metric needs the sources. Give them as sources=[...].")
    return given, arrange(
        candidates if isinstance(candidates, str) else given.candidates, sources, names, "sources"
    )


def _reshaped(texts: Texts, settings: ScoreSettings, sentences: str) -> Texts:
    """The texts with a sentence on each line, cut to their limit."""

    def reshaped(text: str) -> str:
        if sentences == "auto":
            from sentencex import segment

            text = "\n".join(map(str.strip, segment("en", text.encode(errors="replace").decode())))
        elif sentences != "lines":
            if tag := re.fullmatch(r"</?(\w+)>", sentences):
                text = re.sub(f"</?{tag[1]}>", sentences, text)
            text = "\n".join(map(str.strip, text.split(sentences)))
        return cut(text, settings.words, settings.bytes, settings.tokens == "ascii")

    if sentences == "lines" and not (settings.words or settings.bytes):
        return texts
    return replace(
        texts,
        candidates=list(map(reshaped, texts.candidates)),
        references=list(map(reshaped, texts.references)),
    )


def _counted(texts: Texts, settings: ScoreSettings) -> RougeCounts:
    return count(
        texts.candidates, texts.references, texts.sizes, settings.plan, lambda row: texts.place([row])
    )


def _rouge(
    given: Texts, counts: RougeCounts | None, settings: ScoreSettings, warn: bool
) -> dict[str, Overlap | Values]:
    """Every ROUGE metric, in one pass. Even with none, that pass finds the texts that have no words."""
    splits = settings.sentences != "auto" or settings.by_lines
    texts = _reshaped(given, settings, settings.sentences if splits else "lines")
    counts = counts or _counted(texts, settings)
    if warn and settings.tokens == "ascii" and counts.dropped.any():
        dropped = describe_dropped(counts, texts.sizes, texts.candidates + texts.references)
        checks.warn(f"ASCII tokens {dropped}. Unicode tokens, the default, keep them.")
    if np.count_nonzero(counts.words) < counts.words.size:
        _account_for_empty(counts, given, settings.tokens, warn)
    if warn:
        checks.warn_if_printed_list(texts)
        if settings.by_lines and settings.sentences != "auto":
            checks.warn_if_unsplit(texts)
        every = chain(texts.candidates, texts.references)
        if settings.only_whole_l and counts.line_breaks and checks.has_several_lines(every):
            checks.warn(WHOLE_L)
    scores = combined(counts, texts.sizes, settings.plan.measures, settings.combine, settings.alpha)
    return {
        name: Overlap(scores[at, 0], scores[at, 1], scores[at, 2])
        for at, name in enumerate(settings.measures)
    }


def _computed(
    resolved: Resolved, texts: Texts, documents: Texts | None, settings: ScoreSettings
) -> Overlap | Values:
    others = documents if documents and resolved.metric.reads == "sources" else texts
    labels = [texts.place([row]) for row in range(len(texts.candidates))]
    options = settings.stem, settings.stopwords, settings.tokens, settings.combine, settings.alpha
    batch = Batch(texts.candidates, others.grouped(), labels, *options)
    if settings.combine.startswith("jackknife") and resolved.metric.reads in ("references", "timelines"):
        return jackknifed(resolved.compute, batch)
    return resolved.compute(batch)


def _account_for_empty(counts: RougeCounts, given: Texts, tokens: Tokens, warn: bool) -> None:
    owners = np.arange(len(given.candidates)).repeat(given.sizes or 1)
    empty, unmatchable = (np.unique(owners[words == 0]).tolist() for words in counts.words.T)
    if unmatchable:
        checks.check_references(given, tokens)
    if empty and warn:
        checks.warn(
            f"The candidate has no words at {given.place(empty)}. It scores 0, and stays in the mean."
        )
    if unmatchable and warn:
        checks.warn(
            f"These settings leave a reference no words at {given.place(unmatchable)}: nothing matches it."
        )
