"""The table of metrics."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from tidings.errors import UsageError, unknown
from tidings.metrics.rouge import protocol
from tidings.metrics.rouge.counting import Measure
from tidings.metrics.values import Metric
from tidings.spec import Parameter, Spec, spell

_WEIGHT = Parameter(1.2, "a run of k words is worth k ** weight", low=1, high=5)
_ROUGE = {
    "rouge-N": Metric("Shared runs of N words, such as rouge-1 and rouge-2."),
    "rouge-l": Metric("The longest common subsequence of the two whole texts."),
    "rouge-lsum": Metric("The union of the subsequences of their lines: ROUGE-1.5.5's L."),
    "rouge-w": Metric("As rouge-lsum, favouring unbroken runs.", parameters={"weight": _WEIGHT}),
    "rouge-sD": Metric("Shared word pairs with at most D words between them; without D, any number."),
    "rouge-suD": Metric("As rouge-sD, with single words too."),
}
_EXAMPLES = ("rouge-1", "rouge-2", "rouge-l", "rouge-lsum", "rouge-w", "rouge-s4", "rouge-su4", "rouge-su")
_SUBSEQUENCES = {"rouge-l": protocol.LCS, "rouge-lsum": protocol.UNION_LCS, "rouge-w": protocol.WEIGHTED_LCS}
_NGRAMS = re.compile(r"rouge-([1-9][0-9]?)")
_SKIP_BIGRAMS = re.compile(r"rouge-s(u?)(?:([0-9]{1,6})|\*)?")


class Resolved(NamedTuple):
    name: str
    metric: Metric
    settings: Mapping[str, Any]
    measure: Measure | None = None  # what the kernels count, for ROUGE

    @property
    def spelled(self) -> str:
        """The spec with every setting."""
        return spell(self.name, self.settings)


def _other_rows() -> Mapping[str, Metric]:
    from tidings.metrics.other_rows import ROWS

    return ROWS


def resolve(text: str) -> Resolved:
    """The metric that a spec names, or an error with the nearest names."""
    spec = Spec.parse(text)
    if spec.name in _SUBSEQUENCES:
        settings = spec.resolve(_ROUGE[spec.name].parameters)
        measure = Measure(_SUBSEQUENCES[spec.name], settings.get("weight", 0))
        return Resolved(spec.name, _ROUGE[spec.name], settings, measure)
    if match := _NGRAMS.fullmatch(spec.name):
        return Resolved(
            spec.name, _ROUGE["rouge-N"], spec.resolve({}), Measure(protocol.NGRAMS, int(match[1]))
        )
    if match := _SKIP_BIGRAMS.fullmatch(spec.name):
        kind = protocol.SKIP_BIGRAMS_AND_WORDS if match[1] else protocol.SKIP_BIGRAMS
        measure = Measure(kind, int(match[2] or -1))
        return Resolved(spec.name, _ROUGE[f"rouge-s{match[1]}D"], spec.resolve({}), measure)
    if spec.name in map(str.lower, _ROUGE):
        raise UsageError(f"Put a number in place of the last letter of {text}, as in rouge-2 or rouge-su4.")
    rows = _other_rows()
    if spec.name not in rows:
        raise unknown("metric", spec.name, [*_EXAMPLES, *rows])
    return Resolved(spec.name, rows[spec.name], spec.resolve(rows[spec.name].parameters))
