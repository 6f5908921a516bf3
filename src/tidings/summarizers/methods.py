"""The table of methods. It feeds `--help`, the docs and the contract test."""

from typing import Any

from tidings.errors import unknown
from tidings.spec import Spec
from tidings.summarizers.classic import (
    centroid,
    clustercmrw,
    guided,
    ilp,
    lexrank,
    manifold,
    positions,
    submodular,
    textrank,
)
from tidings.summarizers.default.method import BRIEF
from tidings.summarizers.task import Method

METHODS: dict[str, Method] = {
    "brief": BRIEF,
    "random": positions.RANDOM,
    "lead": positions.LEAD,
    "lead-latest": positions.LEAD_LATEST,
    "coverage": positions.COVERAGE,
    "centroid": centroid.CENTROID,
    "textrank": textrank.TEXTRANK,
    "lexrank": lexrank.LEXRANK,
    "clustercmrw": clustercmrw.CLUSTERCMRW,
    "submodular1": submodular.SUBMODULAR1,
    "submodular2": submodular.SUBMODULAR2,
    "ilp": ilp.ILP,
    "manifold": manifold.MANIFOLD,
    "guided-cover": guided.GUIDED_COVER,
    "guided-weight": guided.GUIDED_WEIGHT,
}
# Their papers give them the topic's title and category, and so does `compare`.
TOPIC_FOCUSED = ("manifold", "guided-cover", "guided-weight")


def resolve_method(spec: str) -> tuple[str, Method, dict[str, Any]]:
    """A spec's name, its row, and every parameter's value."""
    parsed = Spec.parse(spec)
    if parsed.name not in METHODS:
        raise unknown("method", parsed.name, METHODS)
    method = METHODS[parsed.name]
    return parsed.name, method, parsed.resolve(method.parameters)
