"""Candidates and references from the columns of a table."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from tidings.errors import InputError
from tidings.evaluation.score_pairs import Pairs
from tidings.readers.tables import read_table

_CANDIDATE = ["candidate", "prediction", "hypothesis", "system summary", "generated summary", "generated"]
_CANDIDATE += ["candidates", "predictions", "output", "decoded", "pred", "hyp"]
_REFERENCE = ["references", "reference", "target", "gold", "reference summary", "highlights", "refs", "ref"]
_NUMBERED_REFERENCE = re.compile(r"(?:ref|reference|gold|target)[\W_]*\d+", re.IGNORECASE)
_WHOLE_LIST = re.compile(r"\s*\[ *[\n{]")
_LIST_OR_RECORD = re.compile(r'[\[{][\s\[{]*"|\[\]')


def _strings(value: Any, place: str) -> list[str]:
    """A JSON value's text, or each of its texts. An inner list is one text's sentences."""
    if value is None or isinstance(value, str):
        return [value or ""]
    if isinstance(value, list) and all(isinstance(text, str | list) for text in value):
        with suppress(TypeError):
            return [text if isinstance(text, str) else "\n".join(text) for text in value]
    raise InputError(f"{place} holds {json.dumps(value):.60}, where a text or a list of texts should be.")


def _parsed(cell: str) -> Any:
    with suppress(ValueError, RecursionError):
        if _LIST_OR_RECORD.match(cell):
            return json.loads(cell)
    return cell


def _json_values(path: Path, text: str) -> list[Any] | None:
    """The items of a JSON list, or of JSON lines; None for other JSON, which may wrap a table."""
    if path.suffix.lower() == ".json" or _WHOLE_LIST.match(text):
        with suppress(ValueError, RecursionError):
            return whole if isinstance(whole := json.loads(text), list) else None
    values = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            values += [json.loads(line)] if line.strip() else []
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}, line {number} is not a whole JSON value. Mend or remove it."
            ) from error
    return values


def _frame(records: list[dict[str, Any]]) -> pl.DataFrame:
    """One row for each record, even if all its values are lists."""

    def cell(value: Any) -> str | None:
        if isinstance(value, str):
            return value.encode(errors="replace").decode()  # JSON can hold half an emoji
        return None if value is None else json.dumps(value)

    keys = dict.fromkeys(key for record in records for key in record)
    columns = {key: [cell(record.get(key)) for record in records] for key in keys}
    return pl.DataFrame(columns, schema=dict.fromkeys(keys, pl.String))


def read_columns(path: Path, role: str, text: str | None) -> Pairs:
    """The candidates, the references or both, as `role` says. `text` is the file's, if it is JSON."""
    values = None if text is None else _json_values(path, text)
    if values is not None and not (values and all(isinstance(value, dict) for value in values)):
        if role == "both":
            raise InputError(f"{path} is not a table with both columns. Name the references after it.")
        groups = [_strings(value, f"{path}, item {row}") for row, value in enumerate(values, 1)]
        return Pairs(list(map("\n".join, groups)), groups)
    wanted = {"candidate": _CANDIDATE, "references": _REFERENCE, "id": ["id"], "text": ["text"]}
    wanted["source"] = ["source", "article", "document"]
    own = "references" if role == "reference" else "candidate"
    wanted[own] = [*wanted[own], "summary"]
    table = read_table(path if values is None else _frame(values), wanted, required=())
    filled = [column for column in table.columns if table[column].count()]

    def cells(*names: str) -> list[list[str]]:
        found = [name for name in names if name in filled] or ["text"] * (role != "both" and "text" in filled)
        if not found:
            usual = " or ".join(wanted[names[0]][:3])
            raise InputError(f"{path} has no {names[0]} column with text in it. Name one {usual}.")
        return [
            [one for cell in row if cell for one in _strings(_parsed(cell), f"{path}, line {line}")]
            for line, *row in table.select("line", *found).iter_rows()
        ]

    if "id" in filled and (unnamed := table.filter(pl.col("id").is_null())).height:
        raise InputError(f"{path}, line {unnamed['line'][0]} has no id, though others do. Give it one.")
    return Pairs(
        list(map("\n".join, cells("candidate"))) if role != "reference" else [],
        cells("references", *filter(_NUMBERED_REFERENCE.fullmatch, filled)) if role != "candidate" else [],
        table["id"].to_list() if "id" in filled else None,
        table["source"].fill_null("").to_list() if "source" in filled else None,
    )
