"""`render`: any result in any format. A result is first laid out as a `Report`, which each format writes."""

import json
import math
from importlib import import_module
from typing import Any

from tidings.errors import UsageError, unknown
from tidings.reports.escapes import UNPRINTABLE
from tidings.reports.formats import latex, markdown, page, spreadsheet, terminal
from tidings.reports.layout import Report
from tidings.result import Result

_WRITERS = {
    "text": terminal.text,
    "markdown": markdown.markdown,
    "html": page.html,
    "notebook": page.notebook,
    "csv": spreadsheet.csv,
    "latex": latex.latex,
}
_MADE_OF_QUOTES = ("brief", "update", "timeline")


def render(result: Result | Report, format: str = "text", unmasked: bool = False) -> str:
    """A result as `text`, `markdown`, `json`, `html` or `notebook`; a table also as `csv` or `latex`."""
    if not isinstance(result, Result | Report):
        raise UsageError(f"Cannot render a {type(result).__name__}. Pass what a tidings function returned.")
    format = format.lower()
    if format == "json" and isinstance(result, Result):
        return to_json(result.to_dict())
    if format == "docx":
        raise UsageError("A Word file is bytes, not text. Call the result's to_docx().")
    if format not in _WRITERS:
        raise unknown("format", format, ["json", *_WRITERS])
    report = result if isinstance(result, Report) else _layout(result, unmasked)
    has_table = report.tables or report.data
    if (format in ("csv", "latex") and not has_table) or (format == "latex" and report.template != "report"):
        raise UsageError(f"This result has no {format} form. Choose text, markdown or html.")
    return _WRITERS[format](report)


def to_docx(result: Result, unmasked: bool = False) -> bytes:
    """A brief, an update or a timeline as a Word file."""
    from tidings.reports import quotes
    from tidings.reports.formats import word

    if result.report not in _MADE_OF_QUOTES:
        raise UsageError("This result has no docx form. Choose text, markdown or html.")
    return word.docx(quotes.layout(result, unmasked, with_caution=True))


def _layout(result: Result, unmasked: bool) -> Report:
    """Only this result's module is imported, since each loads the package that made its result."""
    if result.report in _MADE_OF_QUOTES:
        from tidings.reports import quotes

        return quotes.layout(result, unmasked)
    report: Report = import_module(f"tidings.reports.{result.report}").layout(result)
    return report


def to_json(value: Any) -> str:
    """Strict JSON, with null for what is not a number, and nothing in it that a terminal would obey."""
    text = json.dumps(_finite(value), ensure_ascii=False, indent=2)
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return _finite(value.tolist()) if hasattr(value, "tolist") else value
