"""Any file, folder or list of summaries as rows, before it is known which texts are wanted from it."""

import ast
import json
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal

from tidings.errors import InputError
from tidings.metrics.timelines import as_texts

TEXT = "#texts"  # the column of a file that has no named ones
_WRAPPERS = ("text", "content", "message", "choices", "body", "summary_text", "generated_text")
_STRING = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_PRINTED_LIST = re.compile(rf"\[(?:(?:{_STRING})[,\s]*)+\]")
_LIST_OR_RECORD = re.compile(r'[\[{][\s\[{]*"|\[\]')


@dataclass(frozen=True)
class SummarySheet:
    name: str
    form: Literal["lines", "items", "table", "folder"]
    columns: Mapping[str, Sequence[Any]]  # a cell is None, a text or a JSON value
    lines: Sequence[int] = ()  # of a table's rows

    @classmethod
    def of(cls, name: str, given: Any, timelines: bool) -> "SummarySheet":
        """From a list, array or column of texts, or a dict of them by id."""
        if not isinstance(given, Iterable) or isinstance(given, Set) or hasattr(given, "columns"):
            raise InputError(f"Give {name} as a file, a list or a dict by id, not {type(given).__name__}.")
        ids = {"id": list(given)} if isinstance(given, Mapping) else {}
        cells = list(given.values() if isinstance(given, Mapping) else given)
        return cls(name, "items", {TEXT: list(map(as_texts, cells)) if timelines else cells, **ids})

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def place(self, row: int) -> str:
        return f"{self.name}, line {self.lines[row]}" if self.lines else f"{self.name}, item {row + 1}"

    def filled_rows(self) -> int:
        """The number of rows, without the blank lines at the end of a text file."""
        if self.form != "lines":
            return len(self)
        return max((row for row, line in enumerate(self.columns[TEXT], 1) if line.strip()), default=0)

    def texts(self, column: str) -> list[list[str]]:
        """Each cell's one text, or its list of them."""
        cells = enumerate(self.columns[column])
        return [[cell] if type(cell) is str else value_texts(cell, self.place(row)) for row, cell in cells]

    def holds_lists(self, column: str) -> bool:
        """Whether some cell is a list of several plain texts, which may be one text's sentences."""
        lists = (cell for cell in self.columns[column] if isinstance(cell, list) and len(cell) > 1)
        return self.form != "folder" and any(set(map(type, cell)) == {str} for cell in lists)

    def words(self, column: str) -> float:
        """About how many words each of the column's first cells has."""
        cells = [str(cell) for cell in self.columns[column][:100] if isinstance(cell, str | list)]
        return fmean([len(cell.split()) if cell.isascii() else len(cell) / 3 for cell in cells] or [0])


def parsed(cell: Any) -> Any:
    """A list as JSON writes it, or as pandas saves one of Python's or NumPy's; or else the cell."""
    if not isinstance(cell, str):
        return cell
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
    if isinstance(value, Iterable):
        items = list(map(_unwrapped, [value] if isinstance(value, dict) else value))
        with suppress(TypeError):
            return [item if isinstance(item, str) else "\n".join(item) for item in items]
    raise InputError(
        f"{place} holds {json.dumps(value, default=str):.60}, where a text or a list of texts should be."
    )
