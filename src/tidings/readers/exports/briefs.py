"""Our own briefs, updates and timelines in JSON: what a reader has already read."""

from typing import Any

from tidings.readers.schema import Row

_KEYS = ("id", "text", "time", "reposted_at", "author", "url", "title")


def lines(result: Any) -> list[Row] | None:
    """The lines of a result; None for other JSON."""
    if not isinstance(result, dict) or "text" in result or not ({"signature", "words"} & result.keys()):
        return None
    if isinstance(result.get("lines"), list):
        as_read = {"kind": "post", "clean": True, "excerpt": True}
        return [
            {key: line.get(key) for key in _KEYS} | as_read
            for line in result["lines"]
            if isinstance(line, dict)
        ]
    parts = [part for value in result.values() if isinstance(value, list) for part in value]
    found = [each for each in map(lines, parts) if each is not None]
    return [line for each in found for line in each] if found else None
