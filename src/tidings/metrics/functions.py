"""A user's function as a metric."""

import inspect
import math
import re
from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np

from tidings.errors import UsageError
from tidings.metrics.values import Batch, Metric, Values
from tidings.progress import track

_SOURCE = re.compile(r"(source|src|document|doc|article)s?")
_REFERENCE = re.compile(r"(reference|ref|gold|target|y_true)s?")


def function_name(function: Callable[..., Any]) -> str:
    return str(getattr(getattr(function, "func", function), "__name__", type(function).__name__)).strip("<>")


def _second_parameter(function: Callable[..., Any]) -> str | None:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # some compiled functions do not say
        return "reference"
    first = parameters[0].name if len(parameters) > 1 else ""
    if _REFERENCE.fullmatch(first) or _SOURCE.fullmatch(first):
        raise UsageError(
            f"The metric {function_name(function)} takes {first} first, but is given the summary first. "
            "Swap its parameters, or wrap it in a function that does."
        )
    if any(each.kind is each.VAR_POSITIONAL for each in parameters[:2]):
        return "reference"
    return next((each.name for each in parameters[1:2] if each.default in (each.empty, None)), None)


def as_metric(function: Callable[..., Any]) -> Metric:
    """The name of the function's second parameter says what it is given.

    It is called for each `reference`, or once with the `source` as one text. A plural name gets the list.
    """
    second = _second_parameter(function)

    def call(label: str, *texts: Any) -> float:
        failure = f"The metric {function_name(function)} failed at {label}"
        try:
            number = float(function(*texts))
        except Exception as error:
            raise UsageError(
                f"{failure} ({type(error).__name__}: {error}). It must return a number."
            ) from error
        if not math.isfinite(number):
            raise UsageError(f"{failure}: it returned {number}. It must return a finite number.")
        return number

    def value(label: str, candidate: str, others: list[str], combine: str) -> float:
        if second is None:
            return call(label, candidate)
        if second.endswith(("s", "list")):
            return call(label, candidate, list(others))
        if _SOURCE.fullmatch(second):
            return call(label, candidate, "\n\n".join(others))
        each = [call(label, candidate, other) for other in others]
        return max(each) if combine.startswith("best") else math.fsum(each) / len(each)

    def compute(batch: Batch, _: Mapping[str, Any]) -> Values:
        rows = zip(batch.labels, batch.candidates, batch.references, strict=True)
        rows_shown = track(rows, f"Scoring with {function_name(function)}", len(batch.candidates))
        return Values(np.array([value(*row, batch.combine) for row in rows_shown]))

    reads: Literal["references", "sources", "nothing"] = (
        "nothing" if second is None else "sources" if _SOURCE.fullmatch(second) else "references"
    )
    return Metric("A Python function.", compute, reads=reads)
