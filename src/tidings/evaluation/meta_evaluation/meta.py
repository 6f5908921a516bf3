"""`tidings.meta`: settle what to judge, score it, and judge it on each set, case and human measure."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, ClassVar

import numpy as np

from tidings.errors import InputError, unknown
from tidings.evaluation.arguments import Names, checked, chosen, listed
from tidings.evaluation.meta_evaluation.panels import Correlation, Panel, Procedure, judge
from tidings.evaluation.rated.formats import open_ratings
from tidings.evaluation.rated.ratings import CASES, NO_MODELS, Rated, Ratings
from tidings.metrics.functions import spelled_name
from tidings.metrics.rouge.words import Tokens
from tidings.metrics.scorer import score
from tidings.metrics.table import MetricSpec, MetricSpecs, by_name, resolve
from tidings.metrics.texts import leave_one_out
from tidings.progress import track
from tidings.result import Result
from tidings.spec import signature
from tidings.stats import Floats
from tidings.stats.correlations import COEFFICIENTS, LEVELS, draw

_AESOP_RUNS = ("rouge-mix", "term-pyramid", "term-pyramid(bigrams=true)")
_DEFAULT_METRICS = ("rouge-1", "rouge-2", "rouge-su4", *_AESOP_RUNS)
_PARTS = ("recall", "precision", "f")
_COMBINATIONS = ("pooled", "mean", "best", "best-f")  # the All Peers case does the jackknifing
_NEEDED = {
    "units": "people's content units; see pyramid(units=FILE)",
    "sources": "the documents that were summarized, in a column `source` beside `topic`",
}


@dataclass(frozen=True, eq=False)
class MetaEvaluation(Result):
    """The result of `meta`: a panel for each set, case and human measure."""

    report: ClassVar[str] = "meta"

    name: str
    panels: Sequence[Panel] = field(repr=False)
    procedure: Procedure = field(repr=False)
    signature: str
    notes: tuple[str, ...] = ()

    def correlation(
        self,
        metric: str,
        level: str = "summary",
        coefficient: str = "pearson",
        *,
        human: str | None = None,
        case: str | None = None,
        subset: str | None = None,
    ) -> Correlation:
        """One figure. What is not named is the first; `rouge-2` stands for `rouge-2 recall`."""
        panels = self.panels
        for key, wanted in (("human", human), ("case", case), ("set", subset)):
            for name in chosen(key, wanted or None, listed(getattr(each, key) or "" for each in panels)):
                panels = [panel for panel in panels if getattr(panel, key) == name]
        judged = panels[0].metrics[_find_metric(metric, list(panels[0].metrics))]
        found = judged.system if chosen("level", level, list(LEVELS)) == ["system"] else judged.summary
        return found[chosen("coefficient", coefficient, COEFFICIENTS)[0]]

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            "data": self.name,
            "procedure": self.procedure._asdict() | {"kendall": "tau-b"},
            "notes": list(self.notes),
            "panels": list(map(_as_dicts, self.panels)),
        }


def _as_dicts(value: Any) -> Any:
    """The value with each named tuple in it, at any depth, as a dict."""
    value = value._asdict() if hasattr(value, "_asdict") else value
    return {key: _as_dicts(each) for key, each in value.items()} if isinstance(value, Mapping) else value


def _find_metric(wanted: str, names: Sequence[str]) -> str:
    """The row of that name in any letter case, or else the first part of that metric."""
    known = {name.casefold(): name for name in reversed(names)} | {name: name for name in names}
    for spelling in (wanted, *(f"{wanted} {part}" for part in _PARTS)):
        if name := known.get(spelling) or known.get(spelling.casefold()):
            return name
    raise unknown("metric among those judged", wanted, names)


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
    specs = by_name(_DEFAULT_METRICS if metrics is None else metrics)
    spelled = " ".join(resolve(spec).spelled for spec in specs.values())
    given = {"resamples": resamples, "resample": resample, "confidence": confidence, "seed": seed}
    given |= {"test": test, "significance": significance}
    how = Procedure(baseline="", **checked(Procedure.__annotations__, given))
    draw((1, 1), how.resamples, how.resample)  # which refuses too many, here before any work is done
    parts = chosen("part", parts or "recall", _PARTS)
    ratings = open_ratings(data, listed(human), scores, language)
    all_sets = sorted({each.topic[0] for each in ratings.summaries})
    sets = chosen("set", sets, all_sets) or all_sets
    summaries = [each for each in ratings.summaries if each.topic[0] in sets]
    ratings, notes = replace(ratings, summaries=summaries), list(ratings.notes)
    measures = chosen("human measure", human, ratings.measures) or ratings.measures
    columns = chosen("column", columns, [*ratings.columns, *ratings.more_columns]) or ratings.columns
    cases = chosen("case", cases or (CASES if any(each.is_model for each in summaries) else NO_MODELS), CASES)
    for measure in measures:
        if unrated := sum(measure not in each.values for each in summaries):
            notes.append(f"Summaries left out of {measure}, as they have no such score: {unrated:,}.")
    if metrics is None and not any(each.text and ratings.references.get(each.topic) for each in summaries):
        specs, spelled = {}, ""
        notes.append("There are no summaries with references, so only the columns of scores are judged.")
    if not (specs or columns):
        raise InputError(f"{ratings.name} has nothing to judge. Add summaries and references, or scores.")

    options: dict[str, Any] = {
        "stem": (ratings.stem and tokens in ("unicode", "ascii")) if stem is None else stem,
        "combine": chosen("way to combine references", combine or ratings.combine, _COMBINATIONS)[0],
        "tokens": tokens,
        "sentences": sentences or ratings.sentences,
    }
    values = metric_values(ratings, cases, specs, parts, **options)
    for column in columns:
        by_case = {case: np.array([each.value(column, case) for each in summaries]) for case in cases}
        values[f"{column} (column)" if column in values else column] = by_case
    how = how._replace(baseline=_find_metric(baseline or next(iter(values)), list(values)))

    panels, wanted = [], list(product(sets, cases, measures))
    for subset, case, measure in track(wanted, "Resampling", len(wanted)):
        if panel := judge(ratings, {name: values[name][case] for name in values}, subset, case, measure, how):
            panels.append(panel)
        else:
            named = " ".join(filter(None, (measure, subset, case)))
            notes.append(f"Left out, as it rates fewer than two systems: {named}.")
    if not panels:
        raise InputError(f"{ratings.name} has people's scores for fewer than two systems. Rate more of them.")
    settings = {"metrics": spelled or None, "parts": " ".join(parts), **options, **how._asdict()}
    settings |= {"tokens": spelled_name(tokens), "kendall": "tau-b"}
    return MetaEvaluation(ratings.name, panels, how, signature("meta", **settings), tuple(notes))


def _folds(ratings: Ratings, rated: Rated, case: str, evidence: str) -> list[list[str]]:
    """The sets of texts that a summary is scored against. Its score is the mean over those not empty."""
    if evidence == "nothing":
        return [[""]]
    if evidence == "sources":
        return [[source]] if (source := ratings.sources.get(rated.topic)) else []
    references = (ratings.units if evidence == "units" else ratings.references).get(rated.topic, {})
    if case == NO_MODELS:
        return [] if rated.is_model else [list(references.values())]
    if rated.is_model:
        return [[text for name, text in references.items() if name != rated.system]]
    return leave_one_out(list(references.values()))


def metric_values(
    ratings: Ratings, cases: Sequence[str], metrics: MetricSpecs, parts: Sequence[str], **options: Any
) -> dict[str, dict[str, Floats]]:
    """By metric and case, a value for each summary: NaN where it cannot be scored."""
    groups: dict[str, dict[str, MetricSpec]] = defaultdict(dict)  # by what they compare a summary with
    for name, spec in by_name(metrics).items():
        uses_units = (resolved := resolve(spec)).name == "pyramid" and not resolved.arguments["units"]
        groups["units" if uses_units else resolved.reads][name] = spec
    values, count = {}, len(ratings.summaries)
    for evidence, specs in groups.items():
        # All cases go in one batch, so that no text is embedded or parsed twice.
        rows = [
            (at * count + number, text, fold, f"{rated.system} on {rated.topic[1]}")
            for at, case in enumerate(cases)
            for number, rated in enumerate(ratings.summaries)
            if (text := rated.units if evidence == "units" else rated.text) is not None
            for fold in filter(None, _folds(ratings, rated, case, evidence))
        ]
        if not rows:
            needed = _NEEDED.get(evidence, "summaries and references")
            raise InputError(f"{ratings.name} lacks what {next(iter(specs))} needs: {needed}.")
        owners, candidates, references, names = zip(*rows, strict=True)
        scores = score(candidates, references, specs, names=names, warn=evidence != "units", **options)
        folds = np.bincount(owners, minlength=len(cases) * count)
        for name in specs:
            columns = scores[name].columns()
            for part in [part for part in parts if part in columns] or ["value"]:
                # A metric's value goes under its bare name. That of `content` is also its recall.
                is_value = "value" in columns and part in ("value", "recall")
                totals = np.bincount(owners, columns["value" if is_value else part], len(folds))
                means = np.where(folds, totals / np.maximum(folds, 1), np.nan).reshape(len(cases), count)
                values[name if is_value else f"{name} {part}"] = dict(zip(cases, means, strict=True))
    return values
