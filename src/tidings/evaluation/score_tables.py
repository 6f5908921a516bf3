"""Candidates and references from the columns of a table."""

import json
import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tidings.errors import InputError
from tidings.readers.tables import read_table

_CANDIDATE = ("candidate", "prediction", "hypothesis", "system summary", "generated summary", "generated")
_CANDIDATE += ("output", "decoded", "pred", "hyp", "peer")  # type: ignore[assignment]
_REFERENCE = ("references", "reference", "reference summary", "target", "gold", "highlights", "refs", "ref")
_SOURCE = ("source", "article", "document")
_NUMBERED_REFERENCE = re.compile(r"(?:ref|reference|gold|target)[\W_]*\d+", re.IGNORECASE)
_PLAIN_SUFFIXES = (".jsonl", ".ndjson")


def _strings(value: Any, place: str) -> list[str]:
    """A cell's text, or each text of the JSON list that it holds. An inner list is a text's sentences."""
    if isinstance(value, str) and value.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            parsed = json.loads(value)
            value = value if parsed and isinstance(parsed, list) and isinstance(parsed[0], int) else parsed
    if value is None or isinstance(value, str):
        return [value or ""]
    if isinstance(value, list) and all(isinstance(text, str | list) for text in value):
        with suppress(TypeError):
            return [text if isinstance(text, str) else "\n".join(text) for text in value]
    raise InputError(f"{place} holds {json.dumps(value):.60}, where a text or a list of texts should be.")


def _bare_values(path: Path) -> list[Any] | None:
    """JSON that is only texts, or lists of them, is no table."""
    if path.suffix.lower() not in (*_PLAIN_SUFFIXES, ".json") or not path.is_file():
        return None
    with suppress(ValueError, RecursionError, OSError):
        data = path.read_bytes()
        if re.match(rb'\W*?[\["]', data) and not re.match(rb'[^"]*\{', data):
            values = (
                [json.loads(line) for line in data.splitlines() if line.strip()]
                if path.suffix.lower() in _PLAIN_SUFFIXES
                else json.loads(data)
            )
            return values if isinstance(values, list) else [values]
    return None


def read_columns(
    path: Path, role: str, lines: list[str] | None
) -> tuple[list[str], list[list[str]], list[str] | None, list[str] | None]:
    """Candidates, references, ids and sources. `lines` are JSON lines that have been read already."""
    if (values := _bare_values(path)) is not None:
        if role == "both":
            raise InputError(f"Name the references after {path}, or give one table with both columns.")
        groups = [_strings(value, f"{path}, item {row}") for row, value in enumerate(values, 1)]
        return list(map("\n".join, groups)), groups, None, None
    wanted = {
        "candidate": (*_CANDIDATE, "summary") if role != "reference" else _CANDIDATE,
        "references": (*_REFERENCE, "summary") if role == "reference" else _REFERENCE,
        "id": ("id",),
        "source": _SOURCE,
        "text": ("text",),
    }
    with TemporaryDirectory() as folder:
        if lines is not None and not path.is_file():
            (spooled := Path(folder, "input.jsonl")).write_text("\n".join(lines), encoding="utf-8")
        table = read_table(path if lines is None or path.is_file() else spooled, wanted, required=())
    filled = [column for column in table.columns if table[column].count()]

    def columns(*names: str) -> list[str]:
        found = [name for name in names if name in filled] or ["text"] * (role != "both" and "text" in filled)
        if not found:
            raise InputError(
                f"{path} has no {names[0]} column with text in it. Name one {' or '.join(wanted[names[0]][:4])}."
            )
        return found

    def cells(names: list[str]) -> list[list[str]]:
        return [
            [text for cell in row if cell is not None for text in _strings(cell, f"{path}, line {line}")]
            for line, *row in table.select("line", *names).iter_rows()
        ]

    candidates = list(map("\n".join, cells(columns("candidate")))) if role != "reference" else []
    numbered = filter(_NUMBERED_REFERENCE.fullmatch, filled)
    references = cells(columns("references", *numbered)) if role != "candidate" else []
    for line in table.filter(table["id"].is_null())["line"][: "id" in filled]:
        raise InputError(f"{path}, line {line} has no id, though others do. Give it one.")
    names = table["id"].to_list() if "id" in filled else None
    return (
        candidates,
        references,
        names,
        table["source"].fill_null("").to_list() if "source" in filled else None,
    )
