"""News articles in the SGML of NIST's and the LDC's collections, which XML parsers refuse."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from html import unescape

from tidings.readers.drafts import Row
from tidings.readers.input_file import InputFile

_DOCUMENT = re.compile(r"(?is)<doc[\s>].*?(?=<doc[\s>]|\Z)")


def element(tag: str, markup: str) -> str:
    """The content of the first such element."""
    found = re.search(rf"(?is)<{tag}(?:\s[^<>]*)?(?<!/)>(.*?)(?:</{tag}\s*>|\Z)", markup)
    return found[1] if found else ""


def attribute(name: str, markup: str) -> str:
    found = re.search(rf"""(?i)\b{name}\s*=\s*["']?\s*([^"'\s>]+)""", markup)
    return found[1] if found else ""


def plain(markup: str) -> str:
    return " ".join(unescape(re.sub(r"</?[A-Za-z][^<>]*>", " ", markup)).split())


def story(markup: str, id: str) -> Row:
    """One <DOC>. Its id holds its date."""
    body = re.sub(r"(?is)<annotation>.*?(?:</annotation>|\Z)", "", element("text", markup))
    # Without <P>, a paragraph starts at a blank line, or at a line indented further than the text's margin.
    margin = min(map(len, re.findall(r"(?m)^([ \t]*)\S", body)), default=0)
    ends = r"(?i)</?p\s*>" if re.search(r"(?i)<p\s*>", body) else rf"\n\s*\n|\n[ \t]{{{margin + 1}}}"
    time = None
    if digits := re.search(r"(\d{8})\.\d", id):
        with suppress(ValueError):
            time = datetime.strptime(digits[1], "%Y%m%d").replace(tzinfo=UTC)
    text = "\n\n".join(filter(None, map(plain, re.split(ends, body))))
    return {"id": id, "title": plain(element("headline", markup)) or None, "text": text, "time": time}


def read(file: InputFile) -> list[Row]:
    """Each <DOC> of a file, as an article."""
    documents = _DOCUMENT.findall(file.text())
    ids = (plain(element("docno", each)) or attribute("id", each.partition(">")[0]) for each in documents)
    return [story(each, id) | {"kind": "article"} for each, id in zip(documents, ids, strict=True)]
