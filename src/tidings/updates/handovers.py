"""Handovers: each brief or update that a reader was given, kept so that it can be opened again."""

import json
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from tidings.documents import iso_time
from tidings.summarizers.brief import Brief

ERASED = "[deleted by its author]"


class Handovers:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add(self, author: str | None, content: dict[str, Any], decisions: int) -> None:
        """`author` is None for a call of `update`. `decisions` counts those that had been made."""
        cited = sorted({quote["id"] for quote in quotes_in(content)})
        now = iso_time(datetime.now(UTC).replace(microsecond=0))
        self._database.execute(
            "INSERT INTO handovers VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            (now, author, len(content["lines"]), decisions, json.dumps(cited), json.dumps(content)),
        )

    def listed(self) -> list[dict[str, Any]]:
        """Without their contents, the latest first."""
        names = ("number", "time", "author", "lines", "decisions")
        rows = self._database.execute(f"SELECT {', '.join(names)} FROM handovers ORDER BY number DESC")
        return [dict(zip(names, row, strict=True)) for row in rows]

    def decisions(self) -> int:
        """How many decisions had been made at the last handover."""
        row = self._database.execute("SELECT decisions FROM handovers ORDER BY number DESC").fetchone()
        return int(row[0]) if row else 0

    def content(self, number: int) -> dict[str, Any] | None:
        row = self._database.execute("SELECT content FROM handovers WHERE number = ?", (number,)).fetchone()
        return json.loads(row[0]) if row else None

    def erase(self, ids: list[str]) -> None:
        """Take deleted posts' words out."""
        rows = self._database.execute(
            "SELECT number, content FROM handovers WHERE EXISTS "
            "(SELECT 1 FROM json_each(cited) WHERE value IN (SELECT value FROM json_each(?)))",
            (json.dumps(ids),),
        )
        for number, content in rows.fetchall():
            erased = json.dumps(without(json.loads(content), set(ids)))
            self._database.execute("UPDATE handovers SET content = ? WHERE number = ?", (erased, number))


def stored_form(brief: Brief) -> dict[str, Any]:
    """A brief's JSON form, with what else a page of it shows."""
    volume = [(iso_time(time), count) for time, count in brief.volume]
    more = {name: getattr(brief, name) for name in ("report", "query", "zone", "is_edited")}
    return brief.to_dict() | more | {"volume": volume}


def quotes_in(content: Any) -> Iterator[dict[str, Any]]:
    """Every quote in a result's JSON form, however deep."""
    if isinstance(content, dict):
        if "id" in content and "text" in content:
            yield content
        content = list(content.values())
    for part in content if isinstance(content, list) else ():
        if isinstance(part, dict | list):
            yield from quotes_in(part)


def without(content: dict[str, Any], ids: set[str]) -> dict[str, Any]:
    """A result's JSON form, changed so that it holds nothing of these posts but their ids."""
    for quote in quotes_in(content):
        if quote["id"] in ids:
            quote.update(
                dict.fromkeys(quote.keys() & {"author", "url", "title", "why", "masked"}), text=ERASED
            )
    return content
