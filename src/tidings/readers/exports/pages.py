"""Saved article pages."""

import re
import warnings
from typing import Any

from lxml.html import tostring

from tidings.errors import InputError
from tidings.readers import limits
from tidings.readers.drafts import Row
from tidings.readers.input_file import InputFile
from tidings.readers.markup import NOT_THE_WRITERS, html_text

_PUBLISHED = "//meta[@property='article:published_time' or @itemprop='datePublished']/@content"
_PUBLISHED_IN_SCRIPT = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(https?://\S+)")
# A row of data has short cells. A table that lays out a page has one column, paragraphs or more tables.
_ROWS_OF_DATA = "//tr[*[2] and not(.//table or *[string-length(normalize-space()) > 150])]"


def read(file: InputFile) -> list[Row]:
    """The page's main text as one article. Nothing that the page refers to is opened."""
    if file.suffix in (".xls", ".xlsx", ".csv", ".json", ".jsonl"):  # or a site's refusal, saved
        raise InputError(f"{file.name} is a web page under another name. Open it, and save its table as CSV.")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its downloader, which is not used, misses an optional package
        import trafilatura

    html = file.text(limits.RECORD_BYTES)
    tree = trafilatura.load_html(html if "<html" in html[:5000].lower() else f"<html>{html}</html>")
    if tree is None:
        raise InputError(f"{file.name} is not a page that can be read. Save its text instead.")
    _flatten_tables(tree)
    language, in_script = tree.get("lang"), _PUBLISHED_IN_SCRIPT.findall(html)
    published = [*tree.xpath(_PUBLISHED), *in_script, *tree.xpath("//article//time/@datetime")]
    found: Any = trafilatura.bare_extraction(
        tree,
        with_metadata=True,
        include_comments=False,
        prune_xpath=[f"//{tag}" for tag in NOT_THE_WRITERS],
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    if found is None or not found.text:
        raise InputError(f"{file.name} has no article in it. Save the page when it has loaded, or its text.")
    paragraphs = [line for line in found.text.split("\n") if line.strip()]
    saved_from = _SAVED_FROM.search(html[:2000])
    article = {
        "id": file.id,
        "text": "\n\n".join(paragraphs[len(paragraphs) > 1 and paragraphs[0] in (found.title or "") :]),
        "time": str(published[0]) if published else found.date,
        "author": found.author or found.sitename,
        "url": found.url or (saved_from[1] if saved_from else file.name * ("://" in file.name)),
        "language": language,
        "title": found.title,
        "kind": "article",
    }
    return [article]


def _flatten_tables(tree: Any) -> None:
    """Make a row of data a paragraph, like `Missing | 2`, and any other part of a table a plain block."""
    for row in tree.xpath(_ROWS_OF_DATA):
        cells = [html_text(tostring(cell, encoding="unicode")) for cell in row.xpath("td | th")]
        row.clear()
        row.tag, row.text = "p", " | ".join(" ".join(cell.split()) for cell in cells if cell)
    for part in list(tree.iter("table", "thead", "tbody", "tfoot", "tr", "td", "th", "caption")):
        part.tag = "p" if part.tag == "caption" else "div"
