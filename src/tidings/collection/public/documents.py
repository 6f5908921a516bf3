"""Text files and documents, for the readers of public collections."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from tidings.documents import Account, Documents
from tidings.errors import InputError


def read_text(path: Path, legacy: str = "cp1252") -> str:
    """Each collection is in UTF-8 but for a few files, which are in its `legacy` encoding."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode(legacy, "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def documents_of(rows: Sequence[Mapping[str, Any]], kind: str, language: str = "en") -> Documents:
    """From rows of `id`, `text`, and perhaps `title` and the day as `time`. Blank ones are counted."""
    kept = [{**row, "kind": kind, "language": language} for row in rows if row["text"].strip()]
    documents = Documents.of(pl.DataFrame(kept or {"text": []}, infer_schema_length=None))
    reasons = {"with no text": len(rows) - len(kept)} if len(kept) < len(rows) else {}
    return replace(documents, account=Account(len(kept), reasons))
