"""RSS and Atom.

lxml reads well-formed RSS 2.0 and Atom 1.0. feedparser, which takes ten times as long, reads any other feed.
"""

import io
import re
from html import escape
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from tidings.readers.drafts import FAULT, RECORD, Row
from tidings.readers.exports import cap
from tidings.readers.input_file import InputFile
from tidings.readers.markup import html_text

_Fields = dict[str, Any]  # of an entry or a feed, under feedparser's names; the texts are HTML
_ATOM, _LANGUAGE = "{http://www.w3.org/2005/Atom}", "{http://www.w3.org/XML/1998/namespace}lang"
# Other namespaces use the same tags for attachments, comments and the like.
_OWN_NAMESPACE = re.compile(r"^$|/2005/atom|purl\.org/(?:dc|rss/1\.0/modules/content)/|:emergency:cap:")
_FIELD_OF_TAG = {"guid": "id", "description": "summary", "encoded": "content", "creator": "author"}
_FIELD_OF_TAG |= {"pubdate": "published", "date": "updated", "managingeditor": "author"}
# Feeds that define entities, or that give HTML's tags a prefix, are left to feedparser.
_UNUSUAL = re.compile(r"<!DOCTYPE (?:rss|feed)|xmlns:\w+=.http://www.w3.org/1999/xhtml")
_TEASER_END = re.compile(r"(?i)(?:…|\.\.\.)\]?\s*(?:(?:read more|continue reading).{0,120})?$")
# What WordPress, Reddit and Hacker News add to an entry.
_FOOTER = re.compile(
    r"The post .{1,300} (?:appeared first|first appeared) on .{1,100}$"
    r"|(?:submitted by\s[^[]{0,200})?\[link\]\s*\[[^]]*comments?\]$|^Comments$"
)
# The name and the caption of an attached picture must not be taken for the entry's own.
_ATTACHED = re.compile(r"(</?)(?:media|itunes):(?=title|description|summary|subtitle|author)")
_ADDRESS_AND_NAME = re.compile(r"[^\s@]+@\S+ \((.+)\)|(.+) [(<][^\s@]+@\S+[)>]")
_HOST = re.compile(r"^\w+://(?:www\.)?([^/]+)")
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid|gclid|at_medium|at_campaign)=[^&#]*&?")


def read(file: InputFile) -> list[Row]:
    """A feed's entries. One that holds a CAP alert is read as the alert."""
    text, faults = _ATTACHED.sub(r"\1attached_", file.text().lstrip()), []
    if not re.search(r"</(?:\w+:)?(?:rss|channel|feed|RDF)\s*>", text):
        ends = [found.end() for found in re.finditer(r"</(?:\w+:)?(?:item|entry)\s*>", text)]
        text = text[: ends[-1]] if ends else "<rss/>"
        faults.append({RECORD: len(ends) + 1, FAULT: "the feed is cut off there"})
    root, is_well_formed = cap.parse_xml(text, file.name, recover=True)
    alerts = cap.taken_from_feed(root)
    if is_well_formed and root.tag in ("rss", f"{_ATOM}feed") and not _UNUSUAL.search(text):
        feed = _fields(next(root.iter("channel"), root))
        entries = [_fields(entry) for entry in root.iter("item", f"{_ATOM}entry")]
    else:
        feed, entries = _by_feedparser(etree.tostring(root, encoding="unicode") if alerts else text)
    return alerts + [_row(entry, feed) | {RECORD: at} for at, entry in enumerate(entries, 1)] + faults


def _fields(element: Any) -> _Fields:
    """The fields of an entry or a feed. Of children with the same name, the first counts."""
    found = {"language": element.get(_LANGUAGE)}
    for child in [*element.iterchildren("{*}*"), *element.iter("attached_description")]:
        space, _, tag = child.tag.lower().rpartition("}")
        name, text = "cap_" * (":cap:" in space) + _FIELD_OF_TAG.get(tag, tag), (child.text or "").strip()
        is_own = _OWN_NAMESPACE.search(space) and child.get("rel", "alternate") == "alternate"
        if found.get(name) or not is_own:
            continue
        if name in ("title", "summary", "content"):
            # Atom's texts are plain unless they say otherwise. RSS's are HTML, except for most titles.
            is_html = name != "title" or bool(re.search(r"</\w+>|&#?\w+;", text))
            is_html = "html" in child.get("type", "") if "atom" in space else is_html
            inner = "".join(etree.tostring(each, encoding="unicode") for each in child)
            text = (text if is_html and not inner else _as_html(child.text or "")) + inner
        elif name == "link":
            text = urljoin(child.base or "", child.get("href", text))
        elif name in ("author", "source"):
            text = child.findtext("{*}name") or child.findtext("{*}title") or text
        elif name == "id" and child.get("isPermaLink", "true") == "true":
            found["permalink"] = text
        found[name] = text
    return found


def _by_feedparser(text: str) -> tuple[_Fields, list[_Fields]]:
    """The fields of a feed, and of each of its entries."""
    import feedparser

    def html(detail: Any) -> str:
        match detail:
            case {"type": kind, "value": str(value)}:
                return _as_html(value) if kind == "text/plain" else value
        return ""

    def fields(parsed: Any) -> _Fields:
        return dict(parsed) | {
            "title": html(parsed.get("title_detail")),
            "summary": html(parsed.get("summary_detail")) or parsed.get("summary"),
            "content": max(map(html, parsed.get("content", ())), key=len, default=""),
            "author": parsed.get("author_detail", {}).get("name") or parsed.get("author"),
            "source": parsed.get("source", {}).get("title"),
            "language": parsed.get("title_detail", {}).get("language") or parsed.get("language"),
        }

    # Given anything but a stream, feedparser would try it as a path or an address.
    stream, utf_8 = io.BytesIO(text.encode()), {"content-type": "application/xml; charset=utf-8"}
    feed = feedparser.parse(stream, response_headers=utf_8, sanitize_html=False, resolve_relative_uris=False)
    return fields(feed.feed), list(map(fields, feed.entries))


def _as_html(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def _words(html: str | None) -> str:
    return _FOOTER.sub("", html_text(html)).strip() if html else ""


def _row(entry: _Fields, feed: _Fields) -> Row:
    title, content = _words(entry.get("title")) or entry.get("cap_event", ""), _words(entry.get("content"))
    attached = entry.get("attached_description") or entry.get("attached_summary")
    body = content or _words(entry.get("summary")) or _words(attached)
    if (area := entry.get("cap_areadesc", "")) not in title + body:
        body = f"{area}\n\n{body}"
    # A headline can be quoted, so it is the text's first paragraph, unless the body opens with it.
    heading, opening = (re.sub(r"\W+", "", each[:1000]).casefold() for each in (title, body))
    is_apart = not (opening.startswith(heading) or heading.startswith(opening))
    text = f"{title}\n\n{body}" if is_apart else max(body, title, key=len)
    url = re.sub(r"[?&](?=#|$)", "", _TRACKING.sub("", entry.get("link") or entry.get("permalink", "")))
    if "/" not in url or url.startswith(("tag:", "urn:")):  # an id that stood in for a missing link
        url = ""
    id = entry.get("id", "")
    row = {
        "id": id or url or None,
        "key": f"feed {id if ':' in id else id + url}" if id or url else None,
        "title": title,
        "text": text,
        "kind": "article" if is_apart else None,
        "time": entry.get("cap_sent") or entry.get("published") or entry.get("updated"),
        "author": _author(entry, feed, url),
        "url": url,
        "language": entry["language"] or feed["language"],
        "cut": not content and bool(_TEASER_END.search(body[-200:])),
    }
    kind = entry.get("cap_msgtype") or entry.get("cap_message_type")  # MeteoAlarm's spelling
    return row | cap.by_status(entry.get("cap_status"), kind, text)


def _author(entry: _Fields, feed: _Fields, url: str) -> str:
    """Who wrote an entry. A feed that gathers other sites' or other people's posts did not write them."""
    name = entry.get("author") or entry.get("attached_author") or entry.get("source")
    if not name and (account := re.search(r"//[^/]+/@([^/]+)/", url)):
        return account[1]
    site, home = ("".join(_HOST.findall(each)) for each in (url, feed.get("link", "")))
    if not name and site and not site.endswith(home):
        return site
    name = name or feed.get("author") or feed.get("attached_author") or _words(feed.get("title"))
    return _ADDRESS_AND_NAME.sub(r"\1\2", name).removeprefix("/u/")
