"""An outline as text for a terminal, and as Markdown."""

from collections.abc import Iterator

from tidings.facts.figure import Figure
from tidings.reports.escaping import for_markdown, one_line, web_address
from tidings.reports.formats.terminal import heading, wrap
from tidings.reports.outline import (
    Outline,
    credit,
    figure_history,
    figure_name,
    figure_value,
    line_remarks,
    support,
)
from tidings.text.units import Quote


def text(outline: Outline) -> str:
    blocks = [f"{heading(outline.title, '=')}\n{wrap(outline.overview)}"]
    if outline.figures:
        figures = (row for figure in outline.figures for row in _figure_rows(outline, figure))
        blocks.append("\n".join([heading("Latest figures", "-"), *figures]))
    digits = len(str(sum(len(part.lines) for part in outline.parts)))
    margin = " " * (digits + 2)
    for part in outline.parts:
        rows = [heading(part.heading, "-"), *filter(None, [wrap(part.remark)])]
        rows += (row for figure in part.figures for row in _figure_rows(outline, figure))
        for number, line in part.lines:
            rows += [""] * (len(rows) > 1) + [wrap(line.text, f"{number:>{digits}}. ")]
            rows.append(wrap(_text_credit(line, support(line)), f"{margin}— "))
            rows += (wrap(remark, f"{margin}{label}: ") for label, remark in line_remarks(line))
        blocks.append("\n".join(rows))
    notes = "\n".join(map(wrap, outline.notes))
    return "\n\n".join(filter(None, [*blocks, notes, one_line(outline.signature)])) + "\n"


def _text_credit(quote: Quote, sources: str) -> str:
    return " · ".join(filter(None, [*credit(quote, sources), web_address(quote.url)]))


def _figure_rows(outline: Outline, figure: Figure) -> Iterator[str]:
    quote, number = figure.current.quote, outline.number_of(figure.current.quote)
    facts = [*figure_history(figure), support(figure.current), f"see line {number}" if number else ""]
    yield wrap(" · ".join(filter(None, [f"{figure_name(figure)}: {figure_value(figure)}", *facts])))
    if not number:
        yield wrap(f"“{quote.text}”", "   ")
        yield wrap(_text_credit(quote, ""), "   — ")


def markdown(outline: Outline) -> str:
    blocks = [f"# {for_markdown(outline.title)}", for_markdown(outline.overview)]
    if outline.figures:
        blocks += [
            "## Latest figures",
            "\n".join(_figure_item(outline, figure) for figure in outline.figures),
        ]
    for part in outline.parts:
        blocks += [f"## {for_markdown(part.heading)}", for_markdown(part.remark)]
        blocks.append("\n".join(_figure_item(outline, figure) for figure in part.figures))
        for number, line in part.lines:
            rows = [f"{number}. {for_markdown(line.text)}", _markdown_credit(line, support(line))]
            rows += (f"*{label}:* {for_markdown(remark)}" for label, remark in line_remarks(line))
            blocks.append(f"  \n{' ' * (len(str(number)) + 2)}".join(rows))
    blocks += map(for_markdown, [*outline.notes, outline.signature])
    return "\n\n".join(filter(None, blocks)) + "\n"


def _markdown_credit(quote: Quote, sources: str) -> str:
    link = web_address(quote.url)
    return "— " + for_markdown(" · ".join(credit(quote, sources))) + (f" · [source]({link})" if link else "")


def _figure_item(outline: Outline, figure: Figure) -> str:
    quote, number = figure.current.quote, outline.number_of(figure.current.quote)
    value = f"**{for_markdown(f'{figure_name(figure)}: {figure_value(figure)}')}**"
    facts = [*figure_history(figure), support(figure.current), f"see line {number}" if number else ""]
    rows = [" · ".join(filter(None, [f"- {value}", *facts]))]
    if not number:
        rows += [f"“{for_markdown(quote.text)}”", _markdown_credit(quote, "")]
    return "  \n  ".join(rows)
