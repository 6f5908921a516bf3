"""A user's function as a metric. The name of its second parameter says what it is given."""

import inspect
import math
import re
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from tidings.errors import UsageError
from tidings.metrics.scores import Values
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts
from tidings.progress import track

_SOURCE = re.compile(r"(source|src|document|doc|article)s?")
_REFERENCE = re.compile(r"(reference|ref|gold|target|y_true)s?")


def function_name(function: Callable[..., Any]) -> str:
    return str(getattr(getattr(function, "func", function), "__name__", type(function).__name__)).strip("<>")


def spelled_name(given: str | Callable[..., Any]) -> str:
    """A spec or a kind of tokens as a signature shows it."""
    return f"function:{function_name(given)}" if callable(given) else given


def _second_parameter(function: Callable[..., Any]) -> str:
    """Its name; or nothing, if the function takes the summary alone."""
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
    return next((each.name for each in parameters[1:2] if each.default in (each.empty, None)), "")


def function_reads(function: Callable[..., Any]) -> Literal["references", "sources", "nothing"]:
    """What the function needs beside the summary, as a row of the table of metrics says it."""
    second = _second_parameter(function)
    return "sources" if _SOURCE.fullmatch(second) else "references" if second else "nothing"


def function_values(function: Callable[..., Any], texts: Texts, settings: ScoreSettings) -> Values:
    """Call it for each `reference`, or once with the `source` as one text. A plural name gets the list."""
    name, second = function_name(function), _second_parameter(function)
    others = texts.sources if _SOURCE.fullmatch(second) else texts.references

    def call(row: int, *other: Any) -> float:
        try:
            if not math.isfinite(number := float(function(texts.candidates[row], *other))):
                raise ValueError(f"{number} is not finite")
        except Exception as error:
            fault = f"failed at {texts.place(row)} ({type(error).__name__}: {error})"
            raise UsageError(f"The metric {name} {fault}. It must return a number.") from error
        return number

    def value(row: int) -> float:
        if not second:
            return call(row)
        if second.endswith(("s", "list")):
            return call(row, list(others[row]))
        if _SOURCE.fullmatch(second):
            return call(row, "\n\n".join(others[row]))
        each = [call(row, reference) for reference in others[row]]
        return max(each) if settings.combine.startswith("best") else math.fsum(each) / len(each)

    count = len(texts.candidates)
    return Values(np.array([value(row) for row in track(range(count), f"Scoring with {name}", count)]))
