"""What the readers of public collections share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import polars as pl

from tidings.documents import SCHEMA, Account, Documents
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


def midnight(day: date | None) -> datetime | None:
    return datetime(day.year, day.month, day.day, tzinfo=UTC) if day else None


def documents_of(rows: Sequence[Mapping[str, Any]], kind: str, language: str = "en") -> Documents:
    """Documents from rows with some of the table's columns. Rows with no text are counted."""
    kept = [{**row, "kind": kind, "language": language, "cut": False} for row in rows if row["text"].strip()]
    reasons = {"with no text": len(rows) - len(kept)} if len(kept) < len(rows) else {}
    return replace(Documents.of(pl.DataFrame(kept, schema=SCHEMA)), account=Account(len(kept), reasons))
