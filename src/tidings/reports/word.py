"""An outline as a Word file, set in named styles so that an editor can restyle it."""

import io
from collections.abc import Iterable
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from docx import Document as new_document  # noqa: N813
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from tidings.facts.figure import Figure
from tidings.reports import outline as words
from tidings.reports.escapes import is_right_to_left, one_line, web_address
from tidings.reports.outline import Outline
from tidings.summarizers.brief import Line
from tidings.text.units import Quote

_INK, _QUIET, _ACCENT, _ALERT = map(RGBColor.from_string, ("1B2430", "5A6573", "17558F", "A63A14"))
_INDENT = Mm(8)
# Each style's size and colour, and the points of space before and after it.
_STYLES = {
    "Normal": (10.5, _INK, 0, 4),
    "Title": (22, _INK, 0, 4),
    "Heading 1": (13, _ACCENT, 14, 2),
    "Note": (9, _QUIET, 2, 2),
    "Figure": (11, _INK, 5, 0),
    "Figure Quote": (9.5, _INK, 0, 0),
    "Line": (11, _INK, 6, 0),
    "Credit": (8.5, _QUIET, 0, 1),
}


def docx(outline: Outline) -> bytes:
    document = _blank(outline.title)
    _add(document, "Title", outline.title)
    for text in filter(None, [outline.overview, outline.question]):
        _add(document, "Note", text)
    for comment in outline.comments:
        _add(document, "Note", words.comment_label(comment)).paragraph_format.space_before = Pt(10)
        _add(document, "Normal", comment.text).runs[0].italic = True
    if outline.figures:
        _add(document, "Heading 1", "Latest figures")
        _add_figures(document, outline, outline.figures)
    for part in outline.parts:
        _add(document, "Heading 1", part.heading)
        if part.remark:
            _add(document, "Note", part.remark).paragraph_format.keep_with_next = True
        _add_figures(document, outline, part.figures)
        for number, line in part.lines:
            _add_line(document, number, line)
    for note in outline.notes:
        _add(document, "Normal", note).paragraph_format.space_before = Pt(10)
    _add(document, "Note", outline.caution).paragraph_format.space_before = Pt(14)
    _add(document, "Note", outline.signature)
    return _saved(document)


def _blank(title: str) -> Document:
    document = new_document()
    properties, page = document.core_properties, document.sections[0]
    properties.title, properties.author, properties.comments = _plain(title)[:255], "", ""
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    for name, (size, colour, before, after) in _STYLES.items():
        if name not in document.styles:
            document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Normal"]
        font, spacing = document.styles[name].font, document.styles[name].paragraph_format
        font.name, font.size, font.color.rgb = "Calibri", Pt(size), colour
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.05
    for name in ("Line", "Figure Quote", "Credit"):
        document.styles[name].paragraph_format.left_indent = _INDENT
    for name in ("Line", "Figure Quote"):
        document.styles[name].paragraph_format.keep_with_next = True
    document.styles["Line"].paragraph_format.first_line_indent = -_INDENT
    return document


def _add_figures(document: Document, outline: Outline, figures: Iterable[Figure]) -> None:
    for figure in figures:
        paragraph, quote = document.add_paragraph(style="Figure"), figure.current.quote
        paragraph.add_run(_plain(f"{words.figure_name(figure)}: {words.figure_value(figure)}")).bold = True
        facts = paragraph.add_run(
            "".join(f" · {_plain(fact)}" for fact in words.figure_facts(outline, figure))
        )
        facts.font.size, facts.font.color.rgb = Pt(9), _QUIET if figure.status == "firm" else _ALERT
        if not outline.number_of(quote):
            paragraph.paragraph_format.keep_with_next = True
            _add(document, "Figure Quote", f"“{quote.text}”")
            _add_credit(document, quote)


def _add_line(document: Document, number: int, line: Line) -> None:
    # Typed numbers, since "see line 4" must stay true when an editor deletes line 2.
    paragraph = document.add_paragraph(style="Line")
    paragraph.add_run(f"{number}.\t").bold = True
    if line.prefix:
        mark = paragraph.add_run(f"{words.capitalized(_plain(line.prefix))}: ")
        mark.bold, mark.font.color.rgb = True, _ALERT
    paragraph.add_run(_plain(line.text)).font.rtl = is_right_to_left(line.text) or None
    _add_credit(document, line, words.support(line))
    for label, remark in words.line_remarks(line):
        _add(document, "Credit", f"{label}: {remark}")


def _add_credit(document: Document, quote: Quote, *more: str) -> None:
    paragraph = _add(document, "Credit", " · ".join(words.credit(quote, *more)))
    if address := web_address(quote.url):
        paragraph.add_run(" · " * bool(paragraph.text))
        run = paragraph.add_run("source")
        run.underline, run.font.color.rgb = True, _ACCENT
        # python-docx reads links, but has no call that writes one.
        target = paragraph.part.relate_to(_plain(address), RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        link = OxmlElement("w:hyperlink", {qn("r:id"): target})
        run.element.addprevious(link)
        link.append(run.element)


def _add(document: Document, style: str, text: str) -> Paragraph:
    return document.add_paragraph(_plain(text), style)


def _plain(text: str) -> str:
    """Without the two characters that XML forbids beyond those that a terminal would obey."""
    return one_line(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def _saved(document: Document) -> bytes:
    """Zipped without the time of day, so that the same brief gives the same bytes."""
    dated, undated = io.BytesIO(), io.BytesIO()
    document.save(dated)
    with ZipFile(dated) as source, ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return undated.getvalue()
