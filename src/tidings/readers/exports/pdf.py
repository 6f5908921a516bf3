"""Reports in PDF."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from statistics import median
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2.raw import FPDFText_GetCharIndexFromTextIndex as character_at

from tidings.errors import InputError
from tidings.readers.articles import report_of
from tidings.readers.drafts import Row
from tidings.readers.input_file import InputFile

_EDGE = 3  # how many lines at the top or the bottom of a page may be running heads
_PAGE_NUMBER = r"(?i)\W*(?:page ?)?{}(?: ?(?:of|/) ?\d+)?\W*"
_BULLET = re.compile("^(?:[•▪●■◦➢\ue000-\uf8ff]|[-–*o] (?=[A-Z0-9])) *")
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe


class _Line(NamedTuple):
    text: str
    bottom: float
    height: float


def read(file: InputFile) -> list[Row]:
    """The document as one article, without running heads and page numbers."""
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(file.data)) as document:
            pages = [list(_lines(page)) for page in document]
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{file.name} is damaged, or needs a password. Save a copy that opens.") from error
    kept = _without_running_heads(pages)
    if not any(kept):
        raise InputError(f"{file.name} has no text: it seems to be a scan. Run OCR on it, as with ocrmypdf.")
    if blank := sum(not page for page in pages):
        file.log.warnings.append(f"{file.name}: {blank:,} of its pages have no text. Scans need OCR.")
    heads = [line.text for line in pages[0] if line not in kept[0]]
    return [report_of(list(_paragraphs([line for page in kept for line in page])), file.id, heads)]


def _lines(page: Any) -> Iterator[_Line]:
    characters = page.get_textpage()
    for found in re.finditer(r"\S[^\r\n]*", characters.get_text_range()):
        some = [found.start() + word.start() for word in re.finditer(r"\S+", found[0])][:7]
        boxes = [characters.get_charbox(max(character_at(characters, at), 0), loose=True) for at in some]
        text = re.sub("[\x02\ufffe]", "", found[0].strip())  # PDFium's marks for a hyphen that ends a line
        yield _Line(text, median(box[1] for box in boxes), median(box[3] - box[1] for box in boxes))


def _without_running_heads(pages: list[list[_Line]]) -> list[list[_Line]]:
    """Running heads recur at one height near an edge, the same but for a number that follows the pages."""
    edges: list[dict[_Line, set[Any]]] = []
    for number, page in enumerate(pages, 1):
        by_height = sorted(page, key=lambda line: line.bottom)
        edges.append({line: _shapes(line, number) for line in by_height[:_EDGE] + by_height[-_EDGE:]})
    counts = Counter(shape for edge in edges for shape in set().union(*edge.values()))
    least = 2 if len(pages) < 6 else 3

    def is_running(line: _Line, number: int) -> bool:
        shapes = edges[number - 1].get(line, ())
        is_number = shapes and re.fullmatch(_PAGE_NUMBER.format(number), line.text)
        return bool(is_number) or any(counts[shape] >= least for shape in shapes)

    return [[line for line in page if not is_running(line, number)] for number, page in enumerate(pages, 1)]


def _shapes(line: _Line, page: int) -> set[Any]:
    """What a line shares with its repeats: its height and text, with a number counted from the page's."""
    text, height = line.text, round(line.bottom / 5)
    numbers = re.finditer(r"\d{1,4}", text[:200])
    numbered = {(height, text[: it.start()], int(it[0]) - page, text[it.end() :]) for it in numbers}
    return {(height, text), *numbered}


def _paragraphs(lines: list[_Line]) -> Iterator[str]:
    """A paragraph ends at a bullet, a gap, or a change of size; not where a sentence runs on."""
    words: list[str] = []
    for before, line in zip([lines[0], *lines], lines, strict=False):
        drop, size = before.bottom - line.bottom, max(before.height, line.height)
        is_apart = drop > 1.6 * size or abs(before.height - line.height) > 0.15 * size
        is_apart |= drop < -size and before.text.endswith(".")  # a new page or column
        if words and (_BULLET.match(line.text) or (is_apart and not line.text[:1].islower())):
            yield " ".join(words)
            words = []
        words.append(_BULLET.sub("", line.text))
    yield " ".join(words)
