"""Our own briefs, updates and timelines in JSON: what a reader has already read."""

from typing import Any

from tidings.readers.drafts import Row, in_python

_KEYS = ("id", "text", "time", "reposted_at", "author", "url", "title")
_AS_READ = {"kind": "post", "clean": True, "excerpt": True}


def _lines(result: Any) -> list[Row] | None:
    """The lines of a result; None for other JSON."""
    if not isinstance(result, dict) or "text" in result or not ({"signature", "words"} & result.keys()):
        return None
    if isinstance(result.get("lines"), list):
        lines = [line for line in result["lines"] if isinstance(line, dict)]
        return [{key: line.get(key) for key in _KEYS} | _AS_READ for line in lines]
    parts = [part for value in result.values() if isinstance(value, list) for part in value]
    found = [each for each in map(_lines, parts) if each is not None]
    return [line for each in found for line in each] if found else None


EXPORTS = (in_python("a brief", _lines, may_be_empty=True),)
