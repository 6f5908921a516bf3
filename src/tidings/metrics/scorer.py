"""`tidings.score`."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from tidings.errors import UsageError
from tidings.metrics.functions import spelled_name
from tidings.metrics.markup import without_markup
from tidings.metrics.rouge import pitfalls
from tidings.metrics.rouge.counts import combined, count
from tidings.metrics.rouge.words import Tokens
from tidings.metrics.scores import Overlap, Scores, Values
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.table import MetricSpec, MetricSpecs, by_name, resolve
from tidings.metrics.texts import Texts, arrange, refuse_empty, without_empty
from tidings.metrics.texts import warn as issue_warning
from tidings.metrics.timelines import as_texts
from tidings.spec import signature

DEFAULT_METRICS = ("rouge-1", "rouge-2", "rouge-l")


class ScoringPlan:
    """What follows from the metrics and the settings, whatever the texts are. Making one checks them."""

    def __init__(self, specs: Iterable[tuple[str, MetricSpec]], *options: Any) -> None:
        """Each of the `specs` has its name. The `options` are the fields of `ScoreSettings`, in order."""
        self.metrics = metrics = {name: resolve(spec) for name, spec in specs}
        self.variants = {name: metric.variant for name, metric in metrics.items() if metric.variant}
        self.reads: set[str] = {metric.reads for metric in metrics.values()}
        self.settings = settings = ScoreSettings(*options)
        if not metrics:
            raise UsageError("Name at least one metric, such as rouge-2.")
        if "timelines" in self.reads and (len(self.reads) > 1 or settings.words or settings.bytes):
            raise UsageError("Timelines are scored whole, by timeline metrics alone. Leave out the rest.")
        shown = vars(settings) | {"stopwords": bool(settings.stopwords), "alpha": float(settings.alpha)}
        shown["stem"] = settings.stem if isinstance(settings.stem, str) else bool(settings.stem)
        shown["tokens"] = spelled_name(settings.tokens)
        self.signature = signature(",".join(metric.spelled for metric in metrics.values()), **shown)


_planned_once = lru_cache(typed=True)(ScoringPlan)  # planning takes longer than scoring one pair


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
    `warn`: False silences the remarks on the texts and on ROUGE's pitfalls. Another metric's own stay.
    """
    specs = tuple(by_name(metrics).items())
    options = stem, stopwords, tokens, words, bytes, sentences, combine, alpha, seed
    try:
        plan = _planned_once(specs, *options)
    except TypeError:  # one of them cannot be the key of a cache
        plan = ScoringPlan(specs, *options)
    texts = _arranged(candidates, references, sources, names, plan.reads)
    rows, variants, settings = len(texts.candidates), list(plan.variants.values()), plan.settings

    # Most texts are counted just as they were given, and counting them shows whether they hold markup.
    as_given = sentences == "lines" and not (words or bytes or skip_empty or callable(tokens))
    counts = count(texts, variants, settings) if as_given and variants else None
    notes: list[str] = []
    if counts is None or counts.marked_up:
        texts, notes = without_markup(texts, separators=sentences in ("lines", "auto"))
    if skip_empty:
        texts = without_empty(texts, tokens)
    if skipped := rows - len(texts.candidates):
        notes.append(f"Left out for having nothing to be scored against: {skipped:,} of {rows:,} rows.")
    if texts.sources:
        refuse_empty(texts, texts.sources, "source")

    found: dict[str, Overlap | Values] = {}
    if texts.references:  # even with no ROUGE metric, counting finds the texts that have no words
        shaped = texts if as_given else settings.split_and_cut(texts, any(each.by_lines for each in variants))
        counts = count(shaped, variants, settings) if counts is None or notes else counts
        notes += pitfalls.doubts(counts, shaped, variants, settings) if warn else []
        notes += pitfalls.empty_texts(counts, texts, tokens)
        scores = combined(counts, variants, settings)
        for row, name in enumerate(plan.variants):
            found[name] = Overlap(scores[row, 0], scores[row, 1], scores[row, 2])
    for note in notes if warn else ():
        issue_warning(note)
    if len(found) < len(specs):
        shaped, named = settings.split_and_cut(texts), plan.metrics.items()
        found = {name: found.get(name) or metric.compute(shaped, settings) for name, metric in named}

    sizes = set(map(len, texts.references)) or {1}
    span = f"{min(sizes)}-{max(sizes)}" if len(sizes) > 1 else sizes.pop()
    signed = plan.signature.replace("|combine=", f"|references={span}|combine=")
    return Scores(found, rows - skipped, signed, seed, texts.names, skipped)


def _arranged(candidates: Any, references: Any, sources: Any, names: Any, reads: set[str]) -> Texts:
    """The candidates with the texts that the metrics read."""
    if "timelines" in reads:
        candidates, references = as_texts(candidates), as_texts(references)
    if "references" not in reads and "timelines" not in reads:
        sources, references = references if sources is None else sources, None
    elif references is None:
        raise UsageError("These metrics need references. Give them after the candidates.")
    if "sources" in reads and sources is None:
        raise UsageError("A metric needs the sources. Give them as sources=[...].")
    return arrange(candidates, references, sources if "sources" in reads else None, names)
