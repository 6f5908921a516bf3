"""Candidates and references from the columns of a table, or from JSON."""

import json
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from tidings.collection.summary_columns import (
    HEADINGS,
    cell_texts,
    reference_columns,
    summary_columns,
    value_texts,
)
from tidings.errors import InputError, TidingsWarning
from tidings.evaluation.pairs.aligning import Columns, Pairs
from tidings.readers.columns import listing, matching, normal
from tidings.readers.tables import read_table

_IDS = ("id", "doc_id", "document_id", "article_id", "instance_id", "example_id", "sample_id", "topic_id")
_KEYS = {
    "id": (*_IDS, "event_id", "uid", "guid", "idx", "event"),
    "system": ("system_id", "system_name", "model", "model_id", "model_name", "summarizer_id"),
}
_WHOLE_LIST = re.compile(r"\s*\[ *[\n{]")
_LEAST_TOKENS = 4  # a list of so many single words is one text in tokens


def _json_values(path: Path, text: str) -> list[Any] | None:
    """The items of a JSON list or of JSON lines, or texts by id; None for JSON that may be a table."""
    if path.suffix.lower() == ".json" or _WHOLE_LIST.match(text):
        with suppress(ValueError, RecursionError):
            whole = json.loads(text)
            return whole if isinstance(whole, list) else _by_id(whole)
    values = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            values += [json.loads(line)] if line.strip() else []
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{path}, line {number} is not a whole JSON value. Mend or remove it."
            ) from error
    return values


def _by_id(whole: Any) -> list[dict[str, Any]] | None:
    if not isinstance(whole, dict) or any(summary_columns(list(whole))):
        return None
    texts = (text for value in whole.values() for text in (value if isinstance(value, list) else [value]))
    if not all(isinstance(text, str) for text in texts):
        return None
    return [{"id": id, "text": value} for id, value in whole.items()]


def _frame(records: list[dict[str, Any]]) -> pl.DataFrame:
    """One row for each record, even if all its values are lists."""

    def cell(value: Any) -> str | None:
        if isinstance(value, str):
            return value.encode(errors="replace").decode()  # JSON can hold half an emoji
        return None if value is None else json.dumps(value)

    keys = dict.fromkeys(key for record in records for key in record)
    columns = {key: [cell(record.get(key)) for record in records] for key in keys}
    return pl.DataFrame(columns, schema=dict.fromkeys(keys, pl.String))


def _chosen(filled: Sequence[str], role: str, named: Columns, path: Path) -> dict[str, list[str]]:
    """The columns of each side that the file is read for."""
    candidate, references = summary_columns(filled, named.candidate)
    if role == "reference":
        references = reference_columns(filled) or matching(filled, ["summary", "text"])[:1]
    sides = {
        "candidate": [candidate] if candidate else [],
        "reference": list(named.references) or references,
    }
    sides = {side: columns for side, columns in sides.items() if role in (side, "both")}
    for side, columns in sides.items():
        if not columns or not all(matching(filled, [column]) for column in columns):
            raise InputError(
                f"{path} has no {' or '.join(map(repr, columns)) or side} column with text in it. "
                f"Name the right one with --{side}-column; it has: {listing(filled)}."
            )
    return {side: matching(filled, columns) for side, columns in sides.items()}


def _doubt(message: str) -> None:
    warnings.warn(message, TidingsWarning, stacklevel=1)


def _checked(groups: list[list[str]], path: Path) -> list[list[str]]:
    """Refuse references that are lists of tokens: each token would be a reference."""
    if max(map(len, groups), default=0) >= _LEAST_TOKENS and all(
        text.isascii() and len(text.split()) < 2 for group in groups for text in group
    ):
        raise InputError(f"{path} gives its references as lists of words. Join each into one text.")
    return groups


def read_columns(path: Path, role: str, text: str | None, named: Columns) -> Pairs:
    """The `role` is candidate, reference or both. `text` is the file's, if it is JSON."""
    values = None if text is None else _json_values(path, text)
    if values is not None and not (values and all(isinstance(value, dict) for value in values)):
        if role == "both":
            raise InputError(f"{path} is not a table with both columns. Name the references after it.")
        groups = [value_texts(value, f"{path}, item {row}") for row, value in enumerate(values, 1)]
        return Pairs(list(map("\n".join, groups)), _checked(groups, path) if role == "reference" else [])
    asked = dict.fromkeys(filter(None, (named.candidate, *named.references)), ())
    usual = {name: () for name in HEADINGS if normal(name) not in map(normal, asked)}
    table = read_table(path if values is None else _frame(values), asked | _KEYS | usual, required=())
    filled = [column for column in table.columns if column != "line" and table[column].count()]
    sides = _chosen(filled, role, named, path)
    candidates, references = (
        [
            [text for cell in row for text in cell_texts(cell, f"{path}, line {line}")]
            for line, *row in table.select("line", *sides[side]).iter_rows()
        ]
        if side in sides
        else []
        for side in ("candidate", "reference")
    )
    if "id" in filled and (unnamed := table.filter(pl.col("id").is_null())).height:
        raise InputError(f"{path}, line {unnamed['line'][0]} has no id, though others do. Give it one.")
    systems = table["system"].drop_nulls().unique(maintain_order=True)
    if len(systems) > 1 and sides.get("candidate") not in (None, ["system"]):
        _doubt(f"{path} holds several systems ({listing(systems)}), and the means are over them all.")
    if (
        sides.get("reference") == ["reference"]
        and max(map(len, candidates), default=0) > 1
        and max(map(len, references)) > 1
    ):
        _doubt(
            f"{path}: a list under reference is taken as several references. If it is the sentences of one, "
            'put it in another list: [["First.", "Second."]].'
        )
    read = " and ".join(f"{side}s from {', '.join(columns)}" for side, columns in sides.items())
    return Pairs(
        list(map("\n".join, candidates)),
        _checked(references, path),
        table["id"].to_list() if "id" in filled else None,
        notes=(f"{path}: {read}.",),
    )
