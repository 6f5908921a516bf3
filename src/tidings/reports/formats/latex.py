"""LaTeX tables to `\\input` into a paper. They need the booktabs package and no other."""

import re
from collections.abc import Sequence

from tidings.reports.escapes import one_line
from tidings.reports.layout import Cell, Estimate, Report, Table, spell_cell, spell_interval

_ESCAPES = {character: f"\\{character}" for character in "&%$#_{}"}
_ESCAPES |= {character: f"{{{character}}}" for character in "[]*"}  # or a row's \\ would take them as options
_ESCAPES |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_ESCAPES |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
_ESCAPES |= {"≥": r"$\geq$", "≤": r"$\leq$", "−": "$-$", "Δ": r"$\Delta$"}
_ESCAPES |= {"α": r"$\alpha$", "κ": r"$\kappa$", "ρ": r"$\rho$", "τ": r"$\tau$"}
_MARKS = {"*": "$*$", "†": r"$\dagger$", "‡": r"$\ddagger$", "▲": r"$\uparrow$", "▼": r"$\downarrow$"}
# What pdfLaTeX cannot set without a package. The macro shows its code instead, and other engines set it.
_BEYOND_PDFLATEX = r"[^ -~À-ÏÑ-Ýß-ïñ-ýÿĀ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıŁ-ňŌ-ťŨ-űŴ-ž¡¿£§°±·–—‘’“”†‡…€]"
_UNICODE_MACRO = r"\providecommand{\unicodeor}[2]{\ifdefined\Umathchar#1\else{[U+#2]}\fi}"


def latex(report: Report) -> str:
    paragraphs = [block for block in report.blocks if isinstance(block, str)]
    remarks = [report.title, *paragraphs, report.signature, r"Needs \usepackage{booktabs}."]
    opening = [f"% {one_line(remark)}" for remark in remarks if remark]
    body = "\n\n".join(_table(table, report.title) for table in report.tables or filter(None, [report.data]))
    return "\n".join([*opening, *[_UNICODE_MACRO] * (r"\unicodeor" in body), body]) + "\n"


def _literal(text: str) -> str:
    escaped = one_line(text).translate(str.maketrans(_ESCAPES))
    return re.sub(
        _BEYOND_PDFLATEX, lambda found: rf"\unicodeor{{{found[0]}}}{{{ord(found[0]):04X}}}", escaped
    )


def _table(table: Table, title: str) -> str:
    caption = ". ".join(filter(None, [(table.title or title).rstrip("."), table.note]))
    alignment = "".join("r" if numeric else "l" for numeric in table.numeric)
    header, rows = _row(table.columns, table.digits), [_row(row, table.digits) for row in table.rows]
    lines = [r"\begin{table}[htbp]", r"\centering\small", rf"\caption{{{_literal(caption)}}}"]
    lines += [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", r"\end{table}"])


def _row(cells: Sequence[Cell], digits: int) -> str:
    row = " & ".join(_cell(cell, digits) for cell in cells)
    # After a rule, booktabs would read an opening parenthesis as an option.
    return "{}" * row.startswith("(") + row + r" \\"


def _cell(cell: Cell, digits: int) -> str:
    if not isinstance(cell, Estimate):
        return _literal(cell) if isinstance(cell, str) else _number(spell_cell(cell, digits))
    value = _number(spell_cell(cell, digits))
    value = rf"\textbf{{{value}}}" if cell.best else value
    if marks := "".join(_MARKS.get(mark) or _literal(mark) for mark in cell.mark):
        value += rf"\textsuperscript{{{marks}}}"
    if interval := spell_interval(cell, digits):
        value += rf" {{\scriptsize {_number(interval)}}}"
    return value


def _number(spelled: str) -> str:
    return spelled.replace("-", "$-$").replace("–", "--")
