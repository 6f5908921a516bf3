"""Markdown, with GitHub's tables."""

import re

from tidings.reports.escapes import one_line
from tidings.reports.layout import Cell, Entry, Estimate, Report, Section, Table, spell_cell, spell_interval

_MARKUP = re.compile(r"[\\`*\[\]|~${}]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|#$|^\d+[.)](?= |$)")


def markdown(report: Report) -> str:
    parts = [literal(report.title, "# {}"), *map(literal, report.subtitles)]
    for block in report.blocks:
        if isinstance(block, str):
            parts.append("  \n".join(map(literal, block.splitlines())))
        elif isinstance(block, Table):
            parts += [literal(block.title, "## {}"), _table(block), literal(block.note)]
        elif isinstance(block, Section):
            parts += [literal(block.heading, "## {}"), *map(literal, block.paragraphs)]
            parts.append("\n".join(map(_entry, block.entries)).lstrip())
    return "\n\n".join(filter(None, [*parts, literal(report.signature)])) + "\n"


def literal(text: str, markup: str = "{}") -> str:
    """Text as one line that Markdown shows as it is, inside some markup of ours. Empty text stays empty."""
    escaped = _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", one_line(text))
    escaped = re.sub(r"&(?=#?\w+;|\\#)", "&amp;", escaped).replace("<", "&lt;").replace(">", "&gt;")
    return escaped and markup.format(escaped)


def _entry(entry: Entry) -> str:
    bullet = f"{entry.number}. " if entry.number else "- "
    opening = " ".join(filter(None, [literal(entry.mark + entry.headline, "**{}**"), literal(entry.text)]))
    credit = " · ".join(filter(None, [literal(entry.credit), entry.link and f"[source]({entry.link})"]))
    rows = [bullet + opening, literal(entry.quote), credit and f"— {credit}"]
    rows += (f"*{label}:* {literal(remark)}" for label, remark in entry.remarks)
    return "\n" * bool(entry.number) + f"  \n{' ' * len(bullet)}".join(filter(None, rows))


def _table(table: Table) -> str:
    rows = [
        [literal(name) for name in table.columns],
        ["---:" if numeric else "---" for numeric in table.numeric],
        *([_cell(cell, table.digits) for cell in row] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(cell: Cell, digits: int) -> str:
    if not isinstance(cell, Estimate):
        return literal(cell) if isinstance(cell, str) else spell_cell(cell, digits)
    value = f"**{spell_cell(cell, digits)}**" if cell.best else spell_cell(cell, digits)
    return " ".join(filter(None, [value, literal(cell.mark), spell_interval(cell, digits)]))
