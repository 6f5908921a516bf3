"""The table of methods. A row makes a method known to every command, and to the contract test."""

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
from tidings.summarizers.classic.selector import classic
from tidings.summarizers.default.method import BRIEF
from tidings.summarizers.task import Method

METHODS: dict[str, Method] = {
    "brief": BRIEF,
    "random": classic(positions.random, positions.DRAWS),
    "lead": classic(positions.lead, positions.ORDER),
    "lead-latest": classic(positions.lead_latest, {}),
    "coverage": classic(positions.coverage, positions.ORDER),
    "centroid": classic(centroid.select, centroid.PARAMETERS),
    "textrank": classic(textrank.select, textrank.PARAMETERS),
    "lexrank": classic(lexrank.select, lexrank.PARAMETERS),
    "clustercmrw": classic(clustercmrw.select, clustercmrw.PARAMETERS),
    "submodular1": classic(submodular.greedy, submodular.parameters(redundancy=1.0, scaling=0.1)),
    "submodular2": classic(submodular.greedy_or_single, submodular.parameters(redundancy=4.0, scaling=0.3)),
    "ilp": classic(ilp.select, ilp.PARAMETERS),
    "manifold": classic(manifold.select, manifold.PARAMETERS, follows_query=True),
    "guided-cover": classic(guided.cover, guided.COVER, follows_query=True),
    "guided-weight": classic(guided.weight, guided.WEIGHT, follows_query=True),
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
