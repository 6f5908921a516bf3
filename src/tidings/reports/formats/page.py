"""HTML: one self-contained page that runs no script and fetches nothing, or a fragment for a notebook."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from tidings.reports import layout
from tidings.reports.escapes import for_terminal, web_address

if TYPE_CHECKING:
    from jinja2 import Environment

_FOLDER = Path(__file__).parents[1] / "templates"


def html(report: layout.Report) -> str:
    """A whole page. Its policy allows its own style sheet, by its digest, and nothing else."""
    style = _style(report, "page", "base")
    digest = b64encode(sha256(style.encode()).digest()).decode()
    return _fill("page", report, style=style, digest=digest)


def notebook(report: layout.Report) -> str:
    """The body with its style, every rule of which stays inside `.tidings`."""
    return f"<style>{_style(report, 'base')}</style>\n{_fill(report.template, report)}"


def _style(report: layout.Report, *sheets: str) -> str:
    own = "report" if report.template == "report" else "quotes"
    return "".join((_FOLDER / f"{name}.css").read_text("utf-8") for name in (*sheets, own))


def _fill(template: str, report: layout.Report, **more: str) -> str:
    values = {"report": report, "layout": layout, "counted": layout.counted, "web_address": web_address}
    filled = _templates().get_template(f"{template}.html").render(values | more, **report.values)
    return for_terminal(filled) + "\n"


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    loader = FileSystemLoader(_FOLDER)
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
