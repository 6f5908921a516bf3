"""Our own briefs, updates and timelines in JSON: what a reader has already read."""

from typing import Any

import polars as pl

from tidings.readers.exports.export import Columns, Export


def lines(result: Any) -> list[Any] | None:
    """The lines of a result; None for other JSON."""
    if not isinstance(result, dict) or "text" in result or not ({"signature", "words"} & result.keys()):
        return None
    if isinstance(result.get("lines"), list):
        return [{"brief_line": line} for line in result["lines"]]
    parts = [part for value in result.values() if isinstance(value, list) for part in value]
    found = [each for each in map(lines, parts) if each is not None]
    return [line for each in found for line in each] if found else None


def _columns() -> Columns:
    columns = {
        name: pl.col(f"brief_line.{name}")
        for name in ("id", "text", "time", "reposted_at", "author", "url", "title")
    }
    return columns | {"kind": pl.lit("post"), "clean": pl.lit(True), "excerpt": pl.lit(True)}


LINES = Export("a brief", ("brief_line.text",), _columns)
