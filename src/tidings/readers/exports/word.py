"""Reports in Word's DOCX. Running heads, page numbers and comments are other parts of the file."""

import io
from typing import Any

from lxml import etree

from tidings.readers import limits
from tidings.readers.articles import report_of
from tidings.readers.drafts import Row
from tidings.readers.input_file import InputFile, opened_zip

_BODY = "word/document.xml"
# Text that was struck out, hidden or moved, and the copy of a text box that is kept for older programs.
_UNSEEN = (
    ".//w:r[w:rPr/*[self::w:strike or self::w:dstrike or self::w:vanish][not(@w:val='0' or @w:val='false')]]"
    " | .//w:moveFrom | .//w:del | .//w:pPr | .//*[local-name()='Fallback']"
)


def read(file: InputFile) -> list[Row] | None:
    """The XML is read directly, since python-docx passes over text boxes and tracked insertions."""
    with opened_zip(io.BytesIO(file.data), file.name) as archive:
        if _BODY not in archive.namelist():  # a workbook
            return None
        if archive.getinfo(_BODY).file_size > limits.RECORD_BYTES:
            raise limits.too_large(file.name, limits.RECORD_BYTES)
        body = etree.fromstring(archive.read(_BODY), etree.XMLParser(resolve_entities=False))[-1]
    for unseen in body.xpath(_UNSEEN, namespaces={"w": etree.QName(body).namespace or "none"}):
        unseen.getparent().remove(unseen)
    return [report_of(_paragraphs(body), file.id)]


def _paragraphs(element: Any) -> list[str]:
    name = str(element.tag).rpartition("}")[2]
    if name == "p":
        boxes = element.findall(".//{*}txbxContent")
        inner = [paragraph for box in boxes for paragraph in _paragraphs(box)]
        for box in boxes:
            box.clear()
        pieces = element.iter("{*}t", "{*}tab", "{*}br", "{*}noBreakHyphen")
        return ["".join(each.text or ("-" if "Hyphen" in each.tag else " ") for each in pieces), *inner]
    found = [[text for text in _paragraphs(child) if text.strip()] for child in element]
    flat = [text for texts in found for text in texts]
    # A row of figures stays together; a table that only lays out paragraphs does not.
    return [" | ".join(flat)] if name == "tr" and all(len(texts) < 2 for texts in found) else flat
