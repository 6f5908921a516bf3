"""RSS and Atom."""

import io
import re
from html import escape
from typing import Any

from tidings.readers.articles import with_headline
from tidings.readers.columns import FAULT, RECORD
from tidings.readers.exports import cap
from tidings.readers.log import Log
from tidings.readers.markup import html_text
from tidings.readers.schema import Row
from tidings.readers.sources import Source

_TEASER_END = re.compile(r"(?i)(?:…|\.\.\.)\]?\s*(?:(?:read more|continue reading).{0,120})?$")
# What WordPress, Reddit and Hacker News add to an entry.
_FOOTER = re.compile(
    r"The post .{1,300} (?:appeared first|first appeared) on .{1,100}$"
    r"|(?:submitted by\s[^[]{0,200})?\[link\]\s*\[[^]]*comments?\]$|^Comments$"
)
# feedparser takes the name and the caption of an attached picture for the entry's own.
_ATTACHED = re.compile(r"(</?)(?:media|itunes):(?=title|description|summary|subtitle)")
_ADDRESS_AND_NAME = re.compile(r"[^\s@]+@\S+ \((.+)\)")
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid|gclid|at_medium|at_campaign)=[^&#]*&?")


def entries(source: Source, log: Log) -> list[Row]:
    """A feed's entries. One that holds a CAP alert is read as the alert."""
    import feedparser

    alerts, text = cap.taken_from_feed(source.text().lstrip())
    text = _ATTACHED.sub(r"\1attached_", text)
    # Given anything but a stream, feedparser would try it as a path or an address.
    stream, headers = io.BytesIO(text.encode()), {"content-type": "application/xml; charset=utf-8"}
    feed = feedparser.parse(
        stream, response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    rows = [_entry(entry, feed.feed) | {RECORD: number} for number, entry in enumerate(feed.entries, 1)]
    if feed.bozo and not re.search(r"</(?:\w+:)?(?:rss|channel|feed|RDF)\s*>", text):
        whole = len(re.findall(r"</(?:\w+:)?(?:item|entry)\s*>", text))
        rows[whole:] = [{RECORD: whole + 1, FAULT: "the feed is cut off there"}]
    return alerts + rows


def _entry(entry: Any, feed: Any) -> Row:
    title, summary = (_words(entry.get(f"{name}_detail"), entry.get(name)) for name in ("title", "summary"))
    content = max((_words(each, each.get("value")) for each in entry.get("content", ())), key=len, default="")
    attached = entry.get("attached_description") or entry.get("attached_summary")
    body = content or summary or _words(None, attached)
    if (area := entry.get("cap_areadesc", "")) not in title + body:
        body = f"{area}\n\n{body}"
    url = re.sub(r"[?&](?=#|$)", "", _TRACKING.sub("", entry.get("link", "")))
    if "/" not in url or url.startswith(("tag:", "urn:")):  # an id that stood in for a missing link
        url = ""
    id = entry.get("id", "")
    row = with_headline(title or entry.get("cap_event", ""), body) | {
        "id": id or url or None,
        "key": f"feed {id if ':' in id else id + url}" if id or url else None,
        "time": entry.get("cap_sent") or entry.get("published") or dict(entry).get("updated"),
        "author": _author(entry, feed, url),
        "url": url,
        "language": entry.get("title_detail", {}).get("language") or feed.get("language"),
        "cut": not content and bool(_TEASER_END.search(body[-200:])),
    }
    kind = entry.get("cap_msgtype") or entry.get("cap_message_type")  # MeteoAlarm's spelling
    return row | cap.standing(entry.get("cap_status"), kind, str(row["text"]))


def _words(detail: Any, value: str | None) -> str:
    is_plain = detail and detail.get("type") == "text/plain"
    html = escape(value or "").replace("\n", "<br>") if is_plain else value or ""
    return _FOOTER.sub("", html_text(html)).strip()


def _author(entry: Any, feed: Any, url: str) -> str | None:
    """A feed that gathers other sites' or other people's posts did not write them."""
    if named := _ADDRESS_AND_NAME.fullmatch(entry.get("author", "")):
        return named[1]
    names = (
        entry.get("author_detail", {}).get("name"),
        entry.get("author"),
        entry.get("source", {}).get("title"),
    )
    if name := next(filter(None, names), None):
        return str(name).removeprefix("/u/")
    if account := re.search(r"//[^/]+/@([^/]+)/", url):
        return account[1]
    site, home = _host(url), _host(feed.get("link", ""))
    if site and not site.endswith(home):
        return site
    return html_text(feed.get("author_detail", {}).get("name") or feed.get("title", ""))


def _host(url: str) -> str:
    return found[1] if (found := re.match(r"\w+://(?:www\.)?([^/]+)", url)) else ""
