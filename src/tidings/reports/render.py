"""`render`: any result in any format. Only the renderer that is asked for is imported."""

import json
import math
from importlib import import_module
from typing import TYPE_CHECKING, Any

from tidings.errors import UsageError, unknown
from tidings.reports.escapes import UNPRINTABLE
from tidings.reports.layout import Report
from tidings.result import Result

if TYPE_CHECKING:
    from tidings.reports.outline import Outline

# The module that has a function of each format's name: for a layout, and for an outline.
_LAYOUT_RENDERERS = {
    "text": "formats.terminal",
    "markdown": "formats.markdown",
    "html": "formats.page",
    "notebook": "formats.page",
    "csv": "formats.spreadsheet",
    "latex": "formats.latex",
}
_OUTLINE_RENDERERS = {"text": "prose", "markdown": "prose", "html": "quotes_page", "notebook": "quotes_page"}
FORMATS = ("json", *_LAYOUT_RENDERERS)


def render(result: Result | Report, format: str = "text", unmasked: bool = False) -> str:
    """A result as `text`, `markdown`, `json`, `html` or `notebook`; a table also as `csv` or `latex`.

    A result's report module has `layout(result)` for tables and charts, or `outline(result)` for quotes,
    whose private details are masked unless `unmasked` is set. The register of calls has a function a format.
    """
    format = format.lower()
    if format == "docx":
        raise UsageError("A Word file is bytes, not text. Call the result's to_docx().")
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if isinstance(result, Report):
        if format in ("csv", "latex") and not (result.tables or result.data):
            raise UsageError(f"This result has no table to give as {format}. Choose text, markdown or html.")
        return _call(_LAYOUT_RENDERERS, format, result)
    if not isinstance(result, Result):
        raise UsageError(f"Cannot render a {type(result).__name__}. Pass what a tidings function returned.")
    if format == "json":
        return to_json(result.to_dict())
    module = import_module(f"tidings.reports.{result.report}")
    if hasattr(module, "outline"):
        return _call(_OUTLINE_RENDERERS, format, _outline(result, unmasked))
    if hasattr(module, "layout"):
        return render(module.layout(result), format)
    return _call(dict.fromkeys(module.FORMATS, result.report), format, result)


def to_docx(result: Result, unmasked: bool = False) -> bytes:
    """A brief, an update or a timeline as a Word file."""
    if not hasattr(import_module(f"tidings.reports.{result.report}"), "outline"):
        raise UsageError("This result has no docx form. Choose text, markdown or html.")
    from tidings.reports.word import docx

    return docx(_outline(result, unmasked))


def _outline(result: Result, unmasked: bool) -> "Outline":
    from tidings.reports.edition import edition

    return edition(import_module(f"tidings.reports.{result.report}").outline(result), unmasked)


def _call(renderers: dict[str, str], format: str, content: object) -> str:
    if format not in renderers:
        raise UsageError(f"This result has no {format} form. Choose text, markdown or html.")
    return str(getattr(import_module(f"tidings.reports.{renderers[format]}"), format)(content))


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
