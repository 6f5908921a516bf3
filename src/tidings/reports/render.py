"""`render`: any result in any format. Only the renderer that is asked for is imported."""

import json
import math
from importlib import import_module
from typing import Any

from tidings.errors import UsageError, unknown
from tidings.reports.escaping import UNPRINTABLE
from tidings.reports.layout import Report
from tidings.result import Result

# Each format's module in `reports.formats`, which has a function of the format's name.
_MODULES = {
    "text": "terminal",
    "markdown": "markdown",
    "html": "page",
    "notebook": "page",
    "csv": "spreadsheet",
    "latex": "latex",
}
FORMATS = ("json", *_MODULES)


def render(result: Result | Report, format: str = "text") -> str:
    """A result as `text`, `markdown`, `json`, `html` or `notebook`; a table also as `csv` or `latex`.

    A result's report module has `layout(result)`, or else a function for each format that it has.
    """
    format = format.lower()
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if isinstance(result, Result):
        if format == "json":
            return to_json(result.to_dict())
        module = import_module(f"tidings.reports.{result.report}")
        if hasattr(module, "layout"):
            return render(module.layout(result), format)
        if hasattr(module, format):
            return str(getattr(module, format)(result))
    elif not isinstance(result, Report):
        raise UsageError(f"Cannot render a {type(result).__name__}. Pass what a tidings function returned.")
    elif format != "json" and (format not in ("csv", "latex") or result.tables or result.data):
        return str(getattr(import_module(f"tidings.reports.formats.{_MODULES[format]}"), format)(result))
    raise UsageError(f"This result has no {format} form. Choose text, markdown or html.")


def to_json(value: Any, indent: int | None = 2) -> str:
    """Strict JSON, with null for what is not a number, and nothing in it that a terminal would obey."""
    text = json.dumps(_finite(value), ensure_ascii=False, indent=indent)
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"


def _finite(value: Any) -> Any:
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return _finite(value.tolist()) if hasattr(value, "tolist") else value
