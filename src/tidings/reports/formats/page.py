"""HTML: one self-contained page that runs no script and fetches nothing, or a fragment for a notebook."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tidings.reports import layout
from tidings.reports.escapes import for_terminal, web_address

_SHEETS = {"calls": "quotes"}  # templates that share another's style sheet


def html(report: layout.Report) -> str:
    return page(report.title, "report", report=report)


def notebook(report: layout.Report) -> str:
    return fragment("report", report=report)


def page(title: str, template: str, /, **values: Any) -> str:
    """A whole page. Its policy allows its own style sheet and nothing else."""
    style = _style("page", "base", template)
    digest = b64encode(sha256(style.encode()).digest()).decode()
    return _fill("page", title=title, style=style, digest=digest, body=_fill(template, **values)) + "\n"


def fragment(template: str, /, **values: Any) -> str:
    """The body with its style, every rule of which stays inside `.tidings`."""
    return f"<style>{_style('base', template)}</style>\n{_fill(template, **values)}\n"


def _style(*names: str) -> Markup:
    folder = files("tidings.reports") / "templates"
    return Markup("".join((folder / f"{_SHEETS.get(name, name)}.css").read_text("utf-8") for name in names))


def _fill(template: str, /, **values: Any) -> Markup:
    return Markup(for_terminal(_templates().get_template(f"{template}.html").render(values)))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("tidings.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"layout": layout, "counted": layout.counted, "web_address": web_address}
    templates.tests["a"] = isinstance
    return templates
