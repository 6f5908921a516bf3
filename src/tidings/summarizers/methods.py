"""The table of methods. It feeds `--help`, the docs and the contract test."""

from typing import Any

from tidings.errors import unknown
from tidings.spec import Spec
from tidings.summarizers.default.method import BRIEF
from tidings.summarizers.task import Method

METHODS: dict[str, Method] = {
    "brief": BRIEF,
}


def resolve_method(spec: str) -> tuple[str, Method, dict[str, Any]]:
    """A spec's name, its row, and every parameter's value."""
    parsed = Spec.parse(spec)
    if parsed.name not in METHODS:
        raise unknown("method", parsed.name, METHODS)
    method = METHODS[parsed.name]
    return parsed.name, method, parsed.resolve(method.parameters)
