"""Markdown, with GitHub's tables."""

from tidings.reports.escapes import for_markdown
from tidings.reports.layout import Cell, Estimate, Report, Table, spell_cell, spell_interval


def markdown(report: Report) -> str:
    parts = [f"# {for_markdown(report.title)}"] if report.title else []
    for block in report.blocks:
        if isinstance(block, str):
            parts.append("  \n".join(map(for_markdown, block.splitlines())))
        elif isinstance(block, Table):
            title = block.title and f"## {for_markdown(block.title)}"
            parts += [title, _table(block), for_markdown(block.note)]
    return "\n\n".join(filter(None, [*parts, for_markdown(report.signature)])) + "\n"


def _table(table: Table) -> str:
    rows = [
        [for_markdown(name) for name in table.columns],
        ["---:" if numeric else "---" for numeric in table.numeric],
        *([_cell(cell, table.digits) for cell in row] for row in table.rows),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(cell: Cell, digits: int) -> str:
    if isinstance(cell, str):
        return for_markdown(cell)
    value = spell_cell(cell, digits)
    if not isinstance(cell, Estimate):
        return value
    value = f"**{value}**" if cell.best else value
    return " ".join(filter(None, [value, for_markdown(cell.mark), spell_interval(cell, digits)]))
