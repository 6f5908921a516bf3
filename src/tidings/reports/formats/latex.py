"""LaTeX tables to `\\input` into a paper. They need the booktabs package and no other."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from textwrap import wrap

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
# A table that is still too wide is scaled down if the paper has graphicx, and else shares both margins.
_FIT = (
    r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi"
    r"\makebox[\linewidth]{\usebox0}"
)
_MOST_LINES = 36  # of one table, which cannot run on to the next page
_HEADING_WIDTH, _TEXT_WIDTH = 13, 45  # characters on a line


def latex(report: Report) -> str:
    paragraphs = [block for block in report.blocks if isinstance(block, str)]
    remarks = [report.title, *paragraphs, report.signature, r"Needs \usepackage{booktabs}."]
    opening = [f"% {one_line(remark)}" for remark in remarks if remark]
    tables = report.tables or filter(None, [report.data])
    body = "\n\n".join(part for table in tables for part in _floats(table, report.title))
    return "\n".join([*opening, *[_UNICODE_MACRO] * (r"\unicodeor" in body), body]) + "\n"


def _literal(text: str) -> str:
    escaped = one_line(text).translate(str.maketrans(_ESCAPES))
    return re.sub(
        _BEYOND_PDFLATEX, lambda found: rf"\unicodeor{{{found[0]}}}{{{ord(found[0]):04X}}}", escaped
    )


def _floats(table: Table, title: str) -> Iterator[str]:
    """The table, in parts that each fit on a page. They are starred, to span a page of two columns."""
    title, parts = (table.title or title).rstrip("."), [list[str]()]
    for lines in (_lines(row, table.digits) for row in table.rows):
        if len(parts[-1]) + len(lines) > _MOST_LINES:
            parts.append([])
        parts[-1] += lines
    columns = "".join("r" if numeric else "l" for numeric in table.numeric)
    header = _lines(table.columns, table.digits, _HEADING_WIDTH)
    for at, lines in enumerate(parts):
        caption = f"{title}, continued" if at else ". ".join(filter(None, [title, table.note]))
        opening = rf"\begin{{table*}}[htbp]\caption{{{_literal(caption)}}}\smallskip"
        box = rf"\sbox0{{\small\setlength{{\tabcolsep}}{{4pt}}\begin{{tabular}}{{{columns}}}"
        ruled = r"\toprule", *header, r"\midrule", *lines, r"\bottomrule"
        yield "\n".join([opening, box, *ruled, r"\end{tabular}}", _FIT, r"\end{table*}"])


def _lines(row: Sequence[Cell], digits: int, width: int = _TEXT_WIDTH) -> list[str]:
    """To keep a table narrow, an interval goes below its value, and a long text on several lines."""
    lines = map(" & ".join, zip_longest(*(_cell(cell, digits, width) for cell in row), fillvalue=""))
    # After a rule, booktabs would read an opening parenthesis as an option.
    return ["{}" * line.startswith("(") + line + r" \\" for line in lines]


def _cell(cell: Cell, digits: int, width: int) -> list[str]:
    if isinstance(cell, str):
        return [_literal(line) for line in wrap(cell, width, break_long_words=False, break_on_hyphens=False)]
    value, interval = _number(spell_cell(cell, digits)), _number(spell_interval(cell, digits))
    if isinstance(cell, Estimate):
        marks = "".join(_MARKS.get(mark) or _literal(mark) for mark in cell.mark)
        value = rf"\textbf{{{value}}}" if cell.best else value
        value += rf"\rlap{{\textsuperscript{{{marks}}}}}" if marks else ""
    return [value, rf"\raisebox{{2pt}}{{\scriptsize {interval}}}"] if interval else [value]


def _number(spelled: str) -> str:
    return spelled.replace("-", "$-$").replace("–", "--")
