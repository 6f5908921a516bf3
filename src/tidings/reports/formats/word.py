"""A report's sections as a Word file, set in named styles so that an editor can restyle it."""

import io
from unicodedata import bidirectional
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx as python_docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from tidings.reports.escapes import one_line
from tidings.reports.layout import Entry, Report, Section

_INK, _QUIET, _ACCENT, _ALERT = map(RGBColor.from_string, ("1B2430", "5A6573", "17558F", "A63A14"))
# Each style's size, colour, space before and after it, and indent. Lengths are in points.
_STYLES = {
    "Normal": (10.5, _INK, 0, 4, 0),
    "Title": (22, _INK, 0, 4, 0),
    "Heading 1": (13, _ACCENT, 14, 2, 0),
    "Note": (9, _QUIET, 2, 2, 0),
    "Notice": (10.5, _INK, 8, 4, 0),
    "Figure": (11, _INK, 5, 0, 0),
    "Figure Quote": (9.5, _INK, 0, 0, 23),
    "Line": (11, _INK, 6, 0, 23),
    "Credit": (8.5, _QUIET, 0, 1, 23),
}


def docx(report: Report) -> bytes:
    document = _blank(report.title)
    document.add_paragraph(_plain(report.title), "Title")
    for subtitle in filter(None, report.subtitles):
        document.add_paragraph(_plain(subtitle), "Note")
    for section in (block for block in report.blocks if isinstance(block, Section)):
        if section.heading:
            document.add_paragraph(_plain(section.heading), "Heading 1")
        for paragraph in filter(None, section.paragraphs):
            document.add_paragraph(_plain(paragraph), "Note" if section.entries else "Notice")
        for entry in section.entries:
            _add_entry(document, entry)
    document.add_paragraph(_plain(report.signature), "Note")
    return _saved(document)


def _blank(title: str) -> Document:
    document = python_docx.Document()
    properties, page = document.core_properties, document.sections[0]
    properties.title, properties.author, properties.comments = _plain(title)[:255], "", ""
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    for name, (size, colour, before, after, indent) in _STYLES.items():
        if name not in document.styles:
            document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Normal"]
        font, spacing = document.styles[name].font, document.styles[name].paragraph_format
        font.name, font.size, font.color.rgb = "Calibri", Pt(size), colour
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.05
        spacing.left_indent, spacing.first_line_indent = Pt(indent), Pt(-indent if name == "Line" else 0)
        spacing.keep_with_next = name not in ("Normal", "Notice", "Credit")
    return document


def _add_entry(document: Document, entry: Entry) -> None:
    opening = document.add_paragraph(style="Line" if entry.number else "Figure")
    # Typed numbers, since "see line 4" must stay true when an editor deletes line 2.
    opening.add_run(f"{entry.number}.\t" if entry.number else f"{_plain(entry.headline)} ").bold = True
    if entry.mark:
        opening.add_run(f"{_plain(entry.mark)} ", "Strong").font.color.rgb = _ALERT
    first_letter = next((kind for kind in map(bidirectional, entry.text) if kind in ("L", "R", "AL")), "L")
    font = opening.add_run(_plain(entry.text)).font
    font.rtl = first_letter != "L" or None
    if entry.headline:
        font.size, font.color.rgb = Pt(9), _ALERT if entry.is_doubtful else _QUIET
    if entry.quote:
        document.add_paragraph(_plain(entry.quote), "Figure Quote")
    if entry.link:
        _add_link(document.add_paragraph(entry.credit and f"{_plain(entry.credit)} · ", "Credit"), entry.link)
    elif entry.credit:
        document.add_paragraph(_plain(entry.credit), "Credit")
    for label, remark in entry.remarks:
        document.add_paragraph(_plain(f"{label}: {remark}"), "Credit")


def _add_link(paragraph: Paragraph, address: str) -> None:
    """python-docx reads links, but has no call that writes one."""
    run = paragraph.add_run("source")
    run.underline, run.font.color.rgb = True, _ACCENT
    target = paragraph.part.relate_to(_plain(address), RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    link = OxmlElement("w:hyperlink", {qn("r:id"): target})
    run.element.addprevious(link)
    link.append(run.element)


def _plain(text: str) -> str:
    """One line, without the characters that XML forbids."""
    return one_line(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def _saved(document: Document) -> bytes:
    """Zipped without the time of day, so that the same brief gives the same bytes."""
    dated, undated = io.BytesIO(), io.BytesIO()
    document.save(dated)
    with ZipFile(dated) as source, ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return undated.getvalue()
