"""An outline as text for a terminal, and as Markdown."""

from collections.abc import Iterator

from tidings.facts.figure import Figure
from tidings.reports.escapes import for_markdown, one_line, web_address
from tidings.reports.formats.terminal import heading, wrap
from tidings.reports.outline import (
    Outline,
    capitalized,
    comment_label,
    credit,
    figure_facts,
    figure_name,
    figure_value,
    line_remarks,
    support,
)
from tidings.text.units import Quote


def text(outline: Outline) -> str:
    header = [heading(outline.title, "="), wrap(outline.overview), wrap(outline.question)]
    blocks = ["\n".join(filter(None, header))]
    blocks += (f"{wrap(comment_label(each) + ':')}\n{wrap(each.text, '   ')}" for each in outline.comments)
    if outline.figures:
        figures = (row for figure in outline.figures for row in _figure_rows(outline, figure))
        blocks.append("\n".join([heading("Latest figures", "-"), *figures]))
    digits = len(str(sum(len(part.lines) for part in outline.parts)))
    margin = " " * (digits + 2)
    for part in outline.parts:
        rows = [heading(part.heading, "-"), *filter(None, [wrap(part.remark)])]
        rows += (row for figure in part.figures for row in _figure_rows(outline, figure))
        for number, line in part.lines:
            mark = f"{line.prefix.upper()}: " if line.prefix else ""
            rows += [""] * (len(rows) > 1) + [wrap(mark + line.text, f"{number:>{digits}}. ")]
            rows.append(wrap(text_credit(line, support(line)), f"{margin}— "))
            rows += (wrap(remark, f"{margin}{label}: ") for label, remark in line_remarks(line))
        blocks.append("\n".join(rows))
    notes = "\n".join(map(wrap, _notes(outline)))
    return "\n\n".join(filter(None, [*blocks, notes, one_line(outline.signature)])) + "\n"


def _notes(outline: Outline) -> list[str]:
    return [*outline.notes, outline.caution] if outline.is_masked else list(outline.notes)


def text_credit(quote: Quote, sources: str) -> str:
    return " · ".join(filter(None, [*credit(quote, sources), web_address(quote.url)]))


def _figure_rows(outline: Outline, figure: Figure) -> Iterator[str]:
    quote, number = figure.current.quote, outline.number_of(figure.current.quote)
    yield wrap(" · ".join([f"{figure_name(figure)}: {figure_value(figure)}", *figure_facts(outline, figure)]))
    if not number:
        yield wrap(f"“{quote.text}”", "   ")
        yield wrap(text_credit(quote, ""), "   — ")


def markdown(outline: Outline) -> str:
    blocks = [f"# {for_markdown(outline.title)}", *map(for_markdown, [outline.overview, outline.question])]
    blocks += (
        f"> **{for_markdown(comment_label(each))}:** {for_markdown(each.text)}" for each in outline.comments
    )
    if outline.figures:
        blocks += [
            "## Latest figures",
            "\n".join(_figure_item(outline, figure) for figure in outline.figures),
        ]
    for part in outline.parts:
        blocks += [f"## {for_markdown(part.heading)}", for_markdown(part.remark)]
        blocks.append("\n".join(_figure_item(outline, figure) for figure in part.figures))
        for number, line in part.lines:
            mark = f"**{for_markdown(capitalized(line.prefix))}:** " if line.prefix else ""
            rows = [f"{number}. {mark}{for_markdown(line.text)}", markdown_credit(line, support(line))]
            rows += (f"*{label}:* {for_markdown(remark)}" for label, remark in line_remarks(line))
            blocks.append(f"  \n{' ' * (len(str(number)) + 2)}".join(rows))
    blocks += map(for_markdown, [*_notes(outline), outline.signature])
    return "\n\n".join(filter(None, blocks)) + "\n"


def markdown_credit(quote: Quote, sources: str) -> str:
    link = web_address(quote.url)
    return "— " + for_markdown(" · ".join(credit(quote, sources))) + (f" · [source]({link})" if link else "")


def _figure_item(outline: Outline, figure: Figure) -> str:
    quote, number = figure.current.quote, outline.number_of(figure.current.quote)
    value = f"**{for_markdown(f'{figure_name(figure)}: {figure_value(figure)}')}**"
    rows = [" · ".join([f"- {value}", *figure_facts(outline, figure)])]
    if not number:
        rows += [f"“{for_markdown(quote.text)}”", markdown_credit(quote, "")]
    return "  \n  ".join(rows)
