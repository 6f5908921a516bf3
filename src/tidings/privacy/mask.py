"""Masks for private details."""

import re
from typing import Any

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


def with_masked(result: dict[str, Any]) -> dict[str, Any]:
    """A result's JSON form, in which each quote has gained `masked`: its text, fit to forward."""
    if "text" in result:
        result["masked"] = _EMAIL.sub("[e-mail]", result["text"])
    for value in result.values():
        for part in value if isinstance(value, list) else ():
            if isinstance(part, dict):
                with_masked(part)
    return result
