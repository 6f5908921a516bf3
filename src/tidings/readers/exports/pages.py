"""Saved article pages."""

import re
import warnings
from typing import Any

from tidings.errors import InputError
from tidings.readers import limits
from tidings.readers.log import Log
from tidings.readers.markup import NOT_THE_WRITERS
from tidings.readers.schema import Row
from tidings.readers.sources import Source

_PUBLISHED = "//meta[@property='article:published_time' or @itemprop='datePublished']/@content"
_PUBLISHED_IN_SCRIPT = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(https?://\S+)")
# A table of data has rows of short cells. One that lays a page out has one column, paragraphs or tables.
_LAYOUT_TABLES = (
    "//table[@role='presentation' or not(.//tr/*[2]) or .//table"
    " or .//td[string-length(normalize-space()) > 150]]"
)


def page(source: Source, log: Log) -> list[Row]:
    """The page's main text as one article. Nothing that the page refers to is opened."""
    if source.suffix in (".xls", ".xlsx", ".csv", ".json", ".jsonl"):  # or a site's refusal, saved
        raise InputError(
            f"{source.name} is a web page under another name. Open it, and save its table as CSV."
        )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its downloader, which is not used, misses an optional package
        import trafilatura

    html = source.text(limits.RECORD_BYTES)
    tree = trafilatura.load_html(html if "<html" in html[:5000].lower() else f"<html>{html}</html>")
    if tree is None:
        raise InputError(f"{source.name} is not a page that can be read. Save its text instead.")
    for table in tree.xpath(_LAYOUT_TABLES):
        for part in table.xpath(". | ./tbody | ./tr | ./*/tr | ./tr/* | ./*/tr/*"):
            part.tag = "div"
    language = tree.get("lang")
    published = [
        *tree.xpath(_PUBLISHED),
        *_PUBLISHED_IN_SCRIPT.findall(html),
        *tree.xpath("//article//time/@datetime"),
    ]
    found: Any = trafilatura.bare_extraction(
        tree,
        with_metadata=True,
        include_comments=False,
        include_tables=False,
        prune_xpath=[f"//{tag}" for tag in NOT_THE_WRITERS],
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    if found is None or not found.text:
        raise InputError(
            f"{source.name} has no article in it. Save the page when it has loaded, or its text."
        )
    paragraphs = [line for line in found.text.split("\n") if line.strip()]
    saved_from = _SAVED_FROM.search(html[:2000])
    article = {
        "id": source.file_name,
        "text": "\n\n".join(paragraphs[len(paragraphs) > 1 and paragraphs[0] in (found.title or "") :]),
        "time": str(published[0]) if published else found.date,
        "author": found.author or found.sitename,
        "url": found.url or (saved_from[1] if saved_from else source.name * ("://" in source.name)),
        "language": language,
        "title": found.title,
        "kind": "article",
    }
    return [article]
