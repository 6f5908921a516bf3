"""The table of metrics, and what a spec such as `rouge-2` or `content(best=0)` stands for."""

import pkgutil
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import astuple, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from tidings.errors import UsageError, unknown
from tidings.metrics.functions import function_name, function_reads, function_values, spelled_name
from tidings.metrics.rouge.counts import Variant
from tidings.metrics.scores import Overlap, Values
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts, leave_one_out
from tidings.spec import Parameter, Spec, spell

MetricSpec: TypeAlias = str | Callable[..., Any]
MetricSpecs: TypeAlias = MetricSpec | Iterable[MetricSpec] | Mapping[str, MetricSpec]


class Metric(NamedTuple):
    """A row of the table. Its function takes a `Texts`, a `ScoreSettings` and each parameter by name."""

    function: MetricSpec = ""  # `module:name` in tidings.metrics, imported only when it is used; or a user's
    parameters: Mapping[str, Parameter] = {}
    reads: Literal["references", "timelines", "sources", "nothing"] = "references"  # beside the candidate
    # `resolve` fills in the rest.
    name: str = ""
    arguments: Mapping[str, Any] = {}
    variant: Variant | None = None  # of ROUGE, in place of a function

    @property
    def spelled(self) -> str:
        return spell(self.name, self.arguments)

    def compute(self, texts: Texts, settings: ScoreSettings) -> Overlap | Values:
        if settings.combine.startswith("jackknife") and self.reads in ("references", "timelines"):
            return self._jackknifed(texts, settings)
        if callable(self.function):
            return function_values(self.function, texts, settings)
        function: Callable[..., Overlap | Values] = pkgutil.resolve_name(f"tidings.metrics.{self.function}")
        return function(texts, settings, **self.arguments)

    def _jackknifed(self, texts: Texts, settings: ScoreSettings) -> Overlap | Values:
        """Each candidate's mean score over leaving one of its references out."""
        rows = [row for row, group in enumerate(texts.references) for _ in group]
        folds = [fold for group in texts.references for fold in leave_one_out(group)]
        folded = replace(texts.taken(rows), references=folds, names=list(map(texts.place, rows)))
        settings = replace(settings, combine="best" if "best" in settings.combine else "pooled")
        found = self.compute(folded, settings)
        return type(found)(*(np.bincount(rows, part) / np.bincount(rows) for part in astuple(found)))


_CONTENT = {
    "best": Parameter(0.5, "the share that comes from the best reference, not all", low=0, high=1),
    "repetition": Parameter(0.5, "how much repeating oneself costs; 0 for nothing", low=0, high=10),
}
_MATCHES = ("concatenated", "same-date", "aligned", "one-to-one", "by-date")
_TIMELINE = {
    "n": Parameter(1, "the length of the runs of words", low=1, high=99),
    "match": Parameter("aligned", "which days are compared", choices=_MATCHES),
}
_MIX = {name: Parameter(1.0, "its weight in the mean", low=0, high=1e6) for name in ("r1", "r2", "su4")}
_MIX["part"] = Parameter("recall", "which score of each", choices=("recall", "precision", "f"))
_PYRAMID = {
    "modified": Parameter(True, "the recall-like score of DUC and TAC; false for the original"),
    "units": Parameter(None, "a JSON lines file of texts and their units"),
}
METRICS = {
    "content": Metric("content:content", _CONTENT),
    "support": Metric("support:support", reads="sources"),
    "date-f1": Metric("timelines:date_f1", reads="timelines"),
    "timeline-rouge": Metric("timelines:timeline_rouge", _TIMELINE, reads="timelines"),
    "be": Metric("basic_elements:basic_elements", {"relations": Parameter(False, "match relations too")}),
    "rouge-mix": Metric("aesop:rouge_mix", _MIX),
    "term-pyramid": Metric("aesop:term_pyramid", {"bigrams": Parameter(False, "count pairs of terms too")}),
    "pyramid": Metric("pyramid:pyramid", _PYRAMID),
}
# ROUGE has no rows, since its names hold a number and one pass over the texts serves all its variants.
_ROUGE = re.compile(r"rouge-(?:([1-9][0-9]?)|(l|lsum|w)|(su?)(?:([0-9]{1,6})|\*)?)")
_ROUGE_EXAMPLES = [f"rouge-{ending}" for ending in ("1", "2", "l", "lsum", "w", "s4", "su4", "su")]
_WEIGHT = {"weight": Parameter(1.2, "a run of k words is worth k ** weight", low=1, high=5)}


def resolve(given: MetricSpec) -> Metric:
    """The metric that a spec names, with the value of each parameter; or an error with the nearest names."""
    if callable(given):
        return Metric(given, reads=function_reads(given), name=spelled_name(given))
    spec = Spec.parse(given)
    if metric := METRICS.get(spec.name):
        return metric._replace(name=spec.name, arguments=spec.resolve(metric.parameters))
    if spec.name in ("rouge-n", "rouge-sd", "rouge-sud"):
        raise UsageError(f"Put a number in place of the last letter of {given}, as in rouge-2 or rouge-su4.")
    if not (match := _ROUGE.fullmatch(spec.name)):
        raise unknown("metric", spec.name, [*_ROUGE_EXAMPLES, *METRICS])
    order, kind, skip, distance = match.groups()
    arguments = spec.resolve(_WEIGHT if kind == "w" else {})
    number = int(distance or -1) if skip else int(order) if order else arguments.get("weight", 0)
    return Metric(name=spec.name, arguments=arguments, variant=Variant(kind or skip or "n", number))


def by_name(metrics: MetricSpecs) -> dict[str, MetricSpec]:
    """Specs and functions, given alone, in a list or in a dict, under the names that results use."""
    if isinstance(metrics, Mapping):
        return dict(metrics)
    named: dict[str, MetricSpec] = {}
    for metric in metrics if isinstance(metrics, Iterable) and not isinstance(metrics, str) else [metrics]:
        name = function_name(metric) if callable(metric) else str(metric)
        if named.setdefault(name, metric) != metric:
            raise UsageError(f"Two metrics are named {name!r}. Give a dict of them: {{name: function}}.")
    return named


def needs(metrics: Mapping[str, MetricSpec]) -> set[str]:
    """What these metrics read beside the candidates."""
    return {resolve(spec).reads for spec in metrics.values()}
