"""The table of metrics."""

import re
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import Any, NamedTuple, TypeAlias

from tidings.errors import UsageError, unknown
from tidings.metrics.functions import as_metric, function_name
from tidings.metrics.rouge.counts import Variant
from tidings.metrics.values import Batch, Metric, Overlap, Values
from tidings.spec import Parameter, Spec, spell

MetricSpec: TypeAlias = str | Callable[..., Any]
MetricSpecs: TypeAlias = MetricSpec | Iterable[MetricSpec] | Mapping[str, MetricSpec]


def _imported(module: str, name: str) -> Callable[..., Any]:
    """A metric's function, whose module is imported only when it is used."""
    return lambda *given: getattr(import_module(f"tidings.metrics.{module}"), name)(*given)


_WEIGHT = Parameter(1.2, "a run of k words is worth k ** weight", low=1, high=5)
_ROUGE = {
    "rouge-N": Metric("Shared runs of N words, such as rouge-1 and rouge-2."),
    "rouge-l": Metric("The longest common subsequence of the two whole texts."),
    "rouge-lsum": Metric("The union of the subsequences of their lines: ROUGE-1.5.5's L."),
    "rouge-w": Metric("As rouge-lsum, favouring unbroken runs.", parameters={"weight": _WEIGHT}),
    "rouge-sD": Metric("Shared word pairs with at most D words between them; without D, any number."),
    "rouge-suD": Metric("As rouge-sD, with single words too."),
}
_OTHERS = {
    "content": Metric(
        "How much of the references' content is said, in any words. English; needs the semantic extra.",
        _imported("content.metric", "content"),
        {
            "best": Parameter(0.5, "the share that comes from the best reference, not all", low=0, high=1),
            "repetition": Parameter(0.5, "how much repeating oneself costs; 0 for nothing", low=0, high=10),
        },
    ),
    "support": Metric(
        "How much of a summary its sources bear out. English; needs the semantic extra.",
        _imported("support.metric", "support"),
        reads="sources",
    ),
    "date-f1": Metric(
        "The dates that two timelines share.", _imported("timelines", "date_f1"), reads="timelines"
    ),
    "timeline-rouge": Metric(
        "ROUGE-N of two timelines (Martschat and Markert, 2017).",
        _imported("timelines", "timeline_rouge"),
        {
            "n": Parameter(1, "the length of the runs of words", low=1, high=99),
            "match": Parameter(
                "aligned",
                "which days are compared",
                choices=("concatenated", "same-date", "aligned", "one-to-one", "by-date"),
            ),
        },
        reads="timelines",
    ),
    "be": Metric(
        "Basic Elements: shared head and modifier pairs. English; needs the parse extra.",
        _imported("basic_elements", "basic_elements"),
        {"relations": Parameter(False, "the relation between the two words must match too")},
    ),
    "rouge-mix": Metric(
        "A weighted mean of ROUGE-1, 2 and SU4 (AESOP run 1).",
        _imported("aesop", "rouge_mix"),
        {
            "r1": Parameter(1.0, "the weight of ROUGE-1", low=0, high=1e6),
            "r2": Parameter(1.0, "the weight of ROUGE-2", low=0, high=1e6),
            "su4": Parameter(1.0, "the weight of ROUGE-SU4", low=0, high=1e6),
            "part": Parameter("recall", "which score of each", choices=("recall", "precision", "f")),
        },
    ),
    "term-pyramid": Metric(
        "The share of the references' terms, weighted by their agreement (AESOP runs 2 and 3).",
        _imported("aesop", "term_pyramid"),
        {"bigrams": Parameter(False, "count pairs of neighbouring terms too (run 3)")},
    ),
    "pyramid": Metric(
        "The Pyramid score, from the content units that people found in each text.",
        _imported("pyramid", "pyramid"),
        {
            "modified": Parameter(True, "the recall-like score of DUC and TAC; false for the original"),
            "units": Parameter(None, "a JSON lines file of texts and their units"),
        },
    ),
}
_EXAMPLES = ("rouge-1", "rouge-2", "rouge-l", "rouge-lsum", "rouge-w", "rouge-s4", "rouge-su4", "rouge-su")
_SUBSEQUENCES = {"rouge-l": Variant("l"), "rouge-lsum": Variant("lsum"), "rouge-w": Variant("w")}
_NGRAMS = re.compile(r"rouge-([1-9][0-9]?)")
_SKIP_BIGRAMS = re.compile(r"rouge-s(u?)(?:([0-9]{1,6})|\*)?")


class Resolved(NamedTuple):
    name: str
    metric: Metric
    settings: Mapping[str, Any]
    measure: Variant | None = None  # what the kernels count, for ROUGE

    @property
    def spelled(self) -> str:
        """The spec with every setting."""
        return spell(self.name, self.settings)

    def compute(self, batch: Batch) -> Overlap | Values:
        """The scores of a metric other than ROUGE."""
        assert self.metric.compute
        return self.metric.compute(batch, self.settings)


def by_name(metrics: MetricSpecs) -> dict[str, MetricSpec]:
    """Specs and functions, given alone, in a list or in a dict, under the names that results use."""
    if isinstance(metrics, Mapping):
        return dict(metrics)
    named: dict[str, MetricSpec] = {}
    for metric in metrics if isinstance(metrics, Iterable) and not isinstance(metrics, str) else [metrics]:
        name = function_name(metric) if callable(metric) else str(metric)
        if named.setdefault(name, metric) != metric:
            raise UsageError(
                f"Two metrics are named {name!r}. Name them apart in a dict: {{name: function}}."
            )
    return named


def resolve(text: MetricSpec) -> Resolved:
    """The metric that a spec names, or an error with the nearest names."""
    if callable(text):
        return Resolved(f"function:{function_name(text)}", as_metric(text), {})
    spec = Spec.parse(text)
    if spec.name in _SUBSEQUENCES:
        settings = spec.resolve(_ROUGE[spec.name].parameters)
        measure = _SUBSEQUENCES[spec.name]._replace(argument=settings.get("weight", 0))
        return Resolved(spec.name, _ROUGE[spec.name], settings, measure)
    if match := _NGRAMS.fullmatch(spec.name):
        return Resolved(spec.name, _ROUGE["rouge-N"], spec.resolve({}), Variant("n", int(match[1])))
    if match := _SKIP_BIGRAMS.fullmatch(spec.name):
        measure = Variant("su" if match[1] else "s", int(match[2] or -1))
        return Resolved(spec.name, _ROUGE[f"rouge-s{match[1]}D"], spec.resolve({}), measure)
    if spec.name in map(str.lower, _ROUGE):
        raise UsageError(f"Put a number in place of the last letter of {text}, as in rouge-2 or rouge-su4.")
    if spec.name not in _OTHERS:
        raise unknown("metric", spec.name, [*_EXAMPLES, *_OTHERS])
    return Resolved(spec.name, _OTHERS[spec.name], spec.resolve(_OTHERS[spec.name].parameters))


def needs(metrics: Mapping[str, MetricSpec]) -> set[str]:
    """What these metrics read beside the candidates."""
    return {resolve(spec).metric.reads for spec in metrics.values()}
