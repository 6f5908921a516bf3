"""An API's error messages, which collectors save among the posts. Their `message` is no one's post."""

from typing import Any

from tidings.readers.drafts import Row, in_python

_KEYS = {"error", "errors", "message", "title", "detail", "status", "code", "type", "meta", "__twarc"}


def _rows(response: Any) -> list[Row] | None:
    """One record that stands for an error or an empty page; None for other JSON."""
    if not isinstance(response, dict) or not response.keys() <= _KEYS:
        return None
    status = response.get("status") or response.get("code")
    has_failed = response.get("error") or response.get("errors") or status in range(400, 600)
    return [{"skip": "error messages"}] if has_failed or "__twarc" in response else None


EXPORTS = (in_python("an API's error messages", _rows),)
