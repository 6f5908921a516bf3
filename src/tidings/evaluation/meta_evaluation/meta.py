"""`meta`: settle what to judge, score it, and judge it on each set, case and human measure."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from tidings.collection.rated.formats import open_ratings
from tidings.collection.rated.ratings import ALL_PEERS, CASES, NO_MODELS, Ratings
from tidings.errors import InputError, UsageError, unknown
from tidings.evaluation.meta_evaluation.correlations import judge
from tidings.evaluation.meta_evaluation.metric_values import metric_values
from tidings.evaluation.meta_evaluation.panels import MetaEvaluation, Panel, Procedure, find_metric
from tidings.metrics.settings import spell_tokens
from tidings.metrics.table import MetricSpecs, by_name, resolve
from tidings.metrics.values import Tokens
from tidings.progress import track
from tidings.readers.columns import matching
from tidings.spec import signature
from tidings.stats.correlations import RESAMPLED, Floats, draw
from tidings.stats.discrimination import PAIR_TESTS

DEFAULT_METRICS = (
    "rouge-1",
    "rouge-2",
    "rouge-su4",
    "rouge-mix",
    "term-pyramid",
    "term-pyramid(bigrams=true)",
)
MOST_SYSTEMS = 500  # every pair of them is compared
MOST_CELLS = 20_000_000  # of systems or resamples, times topics
_PARTS = ("recall", "precision", "f")
_COMBINATIONS = ("pooled", "mean", "best", "best-f")  # the All Peers case does the jackknifing

Names = str | Iterable[str] | None


def _listed(names: Names) -> list[str]:
    return list(dict.fromkeys([names] if isinstance(names, str) else names or ()))


def _chosen(what: str, wanted: Names, valid: Sequence[str]) -> list[str]:
    """The valid names that were asked for, in any case and spacing."""
    chosen = []
    for name in _listed(wanted):
        if not (found := [name] if name in valid else matching(valid, [name])):
            raise unknown(what, name, filter(None, valid))
        chosen.append(found[0])
    return _listed(chosen)


def _check(how: Procedure) -> None:
    for name, share in (("confidence", how.confidence), ("significance", how.significance)):
        if not (isinstance(share, Real) and 0 < share < 1):
            raise UsageError(f"{name} must be between 0 and 1, not {share!r}.")
    if not (isinstance(how.resamples, Integral) and isinstance(how.seed, Integral)):
        raise UsageError("resamples and seed must be whole numbers.")
    draw((1, 1), how.resamples, how.resample, how.seed)


def _numbered(names: Sequence[str]) -> tuple[list[str], list[int]]:
    """The distinct names, and places. Sorted, so that the order of rows does not change the draws."""
    places = {name: place for place, name in enumerate(sorted(set(names)))}
    return list(places), [places[name] for name in names]


def _panel(
    ratings: Ratings,
    values: Mapping[str, Mapping[str, Floats]],
    subset: str,
    case: str,
    measure: str,
    how: Procedure,
) -> Panel | None:
    rated = {
        number: each
        for number, each in enumerate(ratings.summaries)
        if each.topic[0] == subset
        and (case == ALL_PEERS or not each.is_model)
        and not np.isnan(each.value(measure, case))
    }
    systems, rows = _numbered([each.system for each in rated.values()])
    topics, columns = _numbered([each.topic[1] for each in rated.values()])
    if len(systems) < 2:
        return None
    if len(systems) > MOST_SYSTEMS or max(len(systems), how.resamples) * len(topics) > MOST_CELLS:
        raise InputError(
            f"{ratings.name} has {len(systems):,} systems and {len(topics):,} topics. The limits are "
            f"{MOST_SYSTEMS} systems, and {MOST_CELLS:,} for topics times systems or resamples. "
            "Check the system column, or resample less."
        )

    def matrix(scores: Any) -> Floats:
        cells = np.full((len(systems), len(topics)), np.nan)
        cells[rows, columns] = scores
        return cells

    human = matrix([each.value(measure, case) for each in rated.values()])
    metrics = {name: matrix(by_case[case][list(rated)]) for name, by_case in values.items()}
    judged = judge(metrics, human, systems, how)
    return Panel(subset, case, measure, len(systems), len(topics), len(rated), judged)


def _column_values(
    ratings: Ratings, cases: Sequence[str], columns: Sequence[str]
) -> Iterator[tuple[str, dict[str, Floats]]]:
    for column in columns:
        yield (
            column,
            {case: np.array([each.value(column, case) for each in ratings.summaries]) for case in cases},
        )


def meta(
    data: Any,
    metrics: MetricSpecs | None = None,
    *,
    human: Names = None,
    columns: Names = None,
    scores: Any = None,
    parts: Names = "recall",
    cases: Names = None,
    sets: Names = None,
    language: str | None = None,
    stem: bool | str | None = None,
    combine: str | None = None,
    tokens: Tokens = "unicode",
    sentences: str | None = None,
    baseline: str | None = None,
    resamples: int = 1000,
    resample: str = "both",
    confidence: float = 0.95,
    seed: int = 0,
    test: str = "tukey",
    significance: float = 0.05,
) -> MetaEvaluation:
    """Judge metrics against people's scores: correlations with intervals, and discriminative power.

    `data`: the folder of REALSumm, SummEval, MultiLing or TAC; or a table, as a file, frame or list of dicts.
    `metrics`: specs and functions, as for `score`.
    `human`, `cases` ("no-models", "all-peers"), `sets`: which to report; by default, all that the data has.
    `scores`: tables of topic, system and outside metrics' scores, or AESOP runs. `columns`: which to judge.
    `parts`: of metrics that have several: "recall", "precision", "f".
    `stem`, `combine`, `sentences`, `tokens`: as for `score`; the first three default to what suits the data.
    `baseline`: the metric that the others are tested against; by default the first.
    `resample`: "both", "systems" or "topics". `test`: for pairs of systems: "tukey", "bonferroni" or "lsd".
    """
    specs = by_name(DEFAULT_METRICS if metrics is None else metrics)
    spelled = [resolve(spec).spelled for spec in specs.values()]
    resample, test = (
        _chosen("thing to resample", resample, RESAMPLED)[0],
        _chosen("test", test, PAIR_TESTS)[0],
    )
    _check(how := Procedure("", resamples, resample, confidence, seed, test, significance))
    parts = _chosen("part", parts or "recall", _PARTS)
    several = isinstance(scores, list | tuple) and not any(isinstance(each, dict) for each in scores)
    ratings = open_ratings(
        data, _listed(human), scores if several else [scores] * (scores is not None), language
    )
    all_sets = sorted({each.topic[0] for each in ratings.summaries})
    sets = _chosen("set", sets, all_sets) or all_sets
    ratings = replace(ratings, summaries=[each for each in ratings.summaries if each.topic[0] in sets])
    measures = _chosen("human measure", human, ratings.measures) or ratings.measures
    columns = _chosen("column", columns, [*ratings.columns, *ratings.more_columns]) or ratings.columns
    cases = _chosen("case", cases, CASES) or (
        CASES if any(each.is_model for each in ratings.summaries) else [NO_MODELS]
    )
    notes = list(ratings.notes)
    for measure in measures:
        if unrated := sum(measure not in each.values for each in ratings.summaries):
            notes.append(f"Summaries left out of {measure}, as they have no such score: {unrated:,}.")
    if metrics is None and not any(
        each.text and ratings.references.get(each.topic) for each in ratings.summaries
    ):
        specs, spelled = {}, []
        notes.append("There are no summaries with references, so only the columns of scores are judged.")
    if not (specs or columns):
        raise InputError(
            f"{ratings.name} has nothing to judge. It needs summaries and references, or a metric's scores."
        )
    options: dict[str, Any] = {
        "stem": (ratings.stem and tokens in ("unicode", "ascii")) if stem is None else stem,
        "combine": _chosen("way to combine references", combine or ratings.combine, _COMBINATIONS)[0],
        "tokens": tokens,
        "sentences": sentences or ratings.sentences,
    }
    values = metric_values(ratings, cases, specs, parts, **options)
    for column, by_case in _column_values(ratings, cases, columns):
        values[f"{column} (column)" if column in values else column] = by_case
    how = how._replace(baseline=find_metric(baseline, list(values)) if baseline else next(iter(values)))
    wanted = [(subset, case, measure) for subset in sets for case in cases for measure in measures]
    panels = []
    for subset, case, measure in track(wanted, "Resampling", len(wanted)):
        if panel := _panel(ratings, values, subset, case, measure, how):
            panels.append(panel)
        else:
            named = " ".join(filter(None, (measure, subset, case)))
            notes.append(f"Left out, as it rates fewer than two systems: {named}.")
    if not panels:
        raise InputError(
            f"{ratings.name} has people's scores for fewer than two systems. A correlation needs more."
        )
    settings = {"metrics": " ".join(spelled) or None, "parts": " ".join(parts), **options, **how._asdict()}
    settings["tokens"] = spell_tokens(tokens)
    return MetaEvaluation(
        ratings.name, panels, how, signature("meta", **settings, kendall="tau-b"), tuple(notes)
    )
