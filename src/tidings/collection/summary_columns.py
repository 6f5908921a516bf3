"""Summaries in a user's table: which columns hold them, and cells that hold several texts."""

import ast
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from tidings.errors import InputError
from tidings.readers.columns import matching, normal

_CANDIDATES = (
    *("candidate", "prediction", "hypothesis", "system summary", "generated summary", "predicted summary"),
    *("candidate summary", "model summary", "machine summary", "system output", "model output", "generated"),
    *("generated text", "generation", "candidates", "predictions", "decoded", "pred", "hyp", "output"),
    *("response", "completion", "summary text"),
)
_REFERENCES = [
    re.compile(rf"(?:{stem})(?:summary|text)?(?:(?P<several>s|summaries)|(?P<numbered>\d+|[a-h]))?")
    for stem in ("ref|reference", "gold|groundtruth", "target", "highlight", "human(?=summar)", "abstract")
]
_USUAL = ("summary", "text", "reference", "references", "ref", "refs", "target", "gold", "highlights")
# For `read_table`, which finds the header by the names that it is given, and gives each a column.
HEADINGS: dict[str, Sequence[str]] = dict.fromkeys((*_CANDIDATES, *_USUAL), ())
_WRAPPERS = ("text", "content", "message", "choices", "body", "summary_text", "generated_text")
_STRING = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_PRINTED_LIST = re.compile(rf"\[(?:(?:{_STRING})[,\s]*)+\]")
_LIST_OR_RECORD = re.compile(r'[\[{][\s\[{]*"|\[\]')


def reference_columns(columns: Sequence[str]) -> list[str]:
    """Those under the best of the usual names. A column of lists already holds the single reference."""
    for pattern in _REFERENCES:
        if found := {column: match for column in columns if (match := pattern.fullmatch(normal(column)))}:
            lists = any(match["several"] for match in found.values())
            return [column for column, match in found.items() if match.lastgroup or not lists]
    return []


def summary_columns(columns: Sequence[str], candidate: str | None = None) -> tuple[str | None, list[str]]:
    """The candidates' column and the references'. Beside a system's output, `summary` is the reference."""
    candidate = candidate or next(iter(matching(columns, (*_CANDIDATES, "summary", "text"))), None)
    others = [column for column in columns if column != candidate]
    return candidate, reference_columns(others) or matching(others, ["summary"])


def parsed(cell: str) -> Any:
    """A list as JSON writes it, or as pandas saves one of Python's or NumPy's; or else the cell."""
    with suppress(ValueError, RecursionError):
        if _LIST_OR_RECORD.match(cell):
            return json.loads(cell)
    with suppress(ValueError, SyntaxError):
        if _PRINTED_LIST.fullmatch(cell):
            return list(map(ast.literal_eval, re.findall(_STRING, cell)))
    return cell


def _unwrapped(value: Any) -> Any:
    """The text of a record, such as a chat model's answer with its envelope."""
    while isinstance(value := _last_answer(value), dict):
        key = next((key for key in _WRAPPERS if key in value), None)
        value = value.get(key)
        if key == "choices" and isinstance(value, list) and value:
            value = value[0]
    return value


def _last_answer(value: Any) -> Any:
    """Of a saved chat, the model's last message: the prompt is no part of the summary."""
    if isinstance(value, list) and value and all(isinstance(one, dict) and "role" in one for one in value):
        return next((one for one in reversed(value) if one["role"] in ("assistant", "model")), "")
    return value


def value_texts(value: Any, place: str) -> list[str]:
    """A JSON value's text, or each of its texts. An inner list is one text's sentences."""
    value = _last_answer(value)
    if value is None or isinstance(value, str):
        return [value or ""]
    if isinstance(value, dict | list):
        items = list(map(_unwrapped, value if isinstance(value, list) else [value]))
        with suppress(TypeError):
            return [item if isinstance(item, str) else "\n".join(item) for item in items]
    raise InputError(f"{place} holds {json.dumps(value):.60}, where a text or a list of texts should be.")


def cell_texts(cell: str | None, place: str) -> list[str]:
    """The one text of a cell, or those of its list; none for an empty cell."""
    return value_texts(parsed(cell), place) if cell else []
