"""LaTeX tables to `\\input` into a paper. They need the booktabs package and no other."""

from tidings.reports.escapes import LATEX_UNICODE, for_latex, one_line
from tidings.reports.layout import Cell, Estimate, Report, Table, spell_cell, spell_interval

_MARKS = {"*": "*", "†": r"\dagger", "‡": r"\ddagger", "▲": r"\uparrow", "▼": r"\downarrow"}
_MARKS |= {"↑": r"\uparrow", "↓": r"\downarrow"}


def latex(report: Report) -> str:
    paragraphs = [block for block in report.blocks if isinstance(block, str)]
    remarks = [report.title, *paragraphs, report.signature, r"Needs \usepackage{booktabs}."]
    opening = [f"% {one_line(remark)}" for remark in remarks if remark]
    body = "\n\n".join(_table(table, report.title) for table in report.tables or filter(None, [report.data]))
    return "\n".join([*opening, *[LATEX_UNICODE] * (r"\unicodeor" in body), body]) + "\n"


def _table(table: Table, title: str) -> str:
    caption = ". ".join(filter(None, [(table.title or title).rstrip("."), table.note]))
    alignment = "".join("r" if numeric else "l" for numeric in table.numeric)
    lines = [
        r"\begin{table}[htbp]",
        r"\centering\small",
        rf"\caption{{{for_latex(caption)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        _row([for_latex(name) for name in table.columns]),
        r"\midrule",
        *(_row([_cell(cell, table.digits) for cell in row]) for row in table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines)


def _row(cells: list[str]) -> str:
    # After a rule, booktabs would read an opening parenthesis as an option.
    return "{}" * cells[0].startswith("(") + " & ".join(cells) + r" \\"


def _cell(cell: Cell, digits: int) -> str:
    if isinstance(cell, str):
        return for_latex(cell)
    value = _number(spell_cell(cell, digits))
    if not isinstance(cell, Estimate):
        return value
    value = rf"\textbf{{{value}}}" if cell.best else value
    if cell.mark:
        marks = (f"${_MARKS[mark]}$" if mark in _MARKS else for_latex(mark) for mark in cell.mark)
        value += rf"\textsuperscript{{{''.join(marks)}}}"
    if interval := spell_interval(cell, digits):
        value += rf" {{\scriptsize {_number(interval)}}}"
    return value


def _number(spelled: str) -> str:
    return spelled.replace("-", "$-$").replace("–", "--")
