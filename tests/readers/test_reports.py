import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tidings import InputError, read


def pdf(*pages):
    """Each page is a list of (height, size, words)."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for page in pages:
        text = "".join(f"BT /F {size} Tf 72 {height} Td ({words}) Tj ET\n" for height, size, words in page)
        objects.append(f"<</Length {len(text)}>>stream\n{text}endstream")
        content = f"/Contents {len(objects)} 0 R/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{content}>>")
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def test_a_pdf_reads_as_its_paragraphs_without_running_heads(file):
    def page(number, *lines):
        return [(30, 8, f"relief.example | {number + 10}"), (810, 8, "Report 3, 8 October 2025"), *lines]

    first = [
        (760, 18, "Averley floods"),
        (720, 10, "Dead: 7"),
        (700, 10, "The school on"),
        (688, 10, "Hill Road in"),
    ]
    second = [(760, 10, "Averley is a shelter."), (720, 10, "Dead: 12"), (708, 10, "- Roads are shut.")]
    documents = read(file("a.pdf", pdf(page(1, *first), page(2, *second), [])))
    (report,) = documents
    assert report["text"].split("\n\n") == [
        "Dead: 7",
        "The school on Hill Road in Averley is a shelter.",
        "Dead: 12",
        "Roads are shut.",
    ]
    assert (report["title"], report["time"]) == ("Averley floods", "2025-10-08T00:00:00Z")
    assert "1 of its pages have no text" in documents.account.notes[1]


def test_a_scan_is_refused_with_the_remedy(file):
    with pytest.raises(InputError, match="OCR"):
        read(file("a.pdf", pdf([], [(30, 8, "Page 2 of 2")])))


def test_a_word_document_reads_as_it_shows(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running head"
    document.add_heading("Averley floods, 7 October 2025 to 8 October 2025")
    paragraph = document.add_paragraph("The toll is ")
    paragraph.add_run("nine").font.strike = True
    for change in (
        "<w:del {}><w:r><w:delText>ten</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>seven.</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Missing", "2"), strict=True):
        cell.text = text
    document.save(tmp_path / "a.docx")
    (report,) = read(tmp_path / "a.docx")
    assert (report["text"], report["author"]) == ("The toll is seven.\n\nMissing | 2", None)
    assert (report["title"][:14], report["time"]) == ("Averley floods", "2025-10-08T00:00:00Z")


def test_a_page_laid_out_in_tables_keeps_its_text(file):
    first, second = (
        "The river rose to 4.2 m before dawn on Friday. " * 8,
        "The school is a shelter for all. " * 8,
    )
    table = f"<table><tr><td><a href='/'>Home</a></td><td>{second}</td></tr></table>"
    (page,) = read(file("a.html", f"<html><body><article><p>{first}</p>{table}</article></body></html>"))
    assert first.strip() in page["text"] and second.strip() in page["text"]
    table = "<table><tr><td>Twelve people are missing.</td></tr><tr><td>The ford is shut.</td></tr></table>"
    (page,) = read(file("a.html", f"<html><body><article><p>{first}</p>{table}</article></body></html>"))
    assert page["text"].endswith("Twelve people are missing.\n\nThe ford is shut.")


def test_a_pages_table_of_figures_is_read_by_the_row(file):
    words = "The river rose to 4.2 m before dawn on Friday. " * 8
    table = "<table><tr><th>District<th>Missing</tr><tr><td>Tarn<td><s>9</s> <b>2</b></tr></table>"
    (page,) = read(file("a.html", f"<html><body><article><p>{words}</p>{table}</article></body></html>"))
    assert page["text"].endswith("\n\nDistrict | Missing\n\nTarn | 2")
