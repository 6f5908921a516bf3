"""RSS and Atom, in any version, and with the mistakes that feeds usually have."""

import re
from html import escape
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from tidings.readers.drafts import FAULT, RECORD, Row
from tidings.readers.exports import cap
from tidings.readers.input_file import InputFile
from tidings.readers.markup import html_text

_Fields = dict[str, Any]  # of an entry or a feed, under Atom's names; the texts are HTML
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
# Those of each version of RSS and Atom. Others use the same tags for attachments, comments and the like.
_OWN_NAMESPACE = re.compile(r"^$|/atom\b|/rss\d?/?$|/rss/1.0/(?:modules/content/)?$|/simple/0.9|/dc/|:cap:")
_FIELD_OF_TAG = {"guid": "id", "description": "summary", "encoded": "content", "creator": "author"}
_FIELD_OF_TAG |= {"pubdate": "published", "issued": "published", "date": "updated", "modified": "updated"}
_FIELD_OF_TAG |= {"managingeditor": "author", "content:encoded": "content", "dc:creator": "author"}
_ENTRY = re.compile(r"(?s)<((?:\w+:)?(?:item|entry))[\s>].*?(?:</\1\s*>|(?=<\1[\s>])|\Z)")
# The usual mistakes: an `&` outside CDATA that XML does not know, and a text whose HTML is not escaped.
_STRAY_AMPERSAND = re.compile(r"(?s)(<!\[CDATA\[.*?(?:]]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#x?[\da-fA-F]+);)")
_BARE_HTML = re.compile(r"(?s)(<(title|description|content:encoded)>)([^<]*<(?!/\2>|!\[).*?)(?=</\2>|\Z)")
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
    text = _ATTACHED.sub(r"\1attached_", file.text().lstrip())
    text = _STRAY_AMPERSAND.sub(lambda found: found[1] or "&amp;", text)
    root, is_valid = cap.parse_xml(text)
    root, faults = (root, []) if is_valid else _entry_by_entry(text)
    alerts, feed = cap.taken_from_feed(root), _fields(next(root.iter("{*}channel"), root))
    entries = map(_fields, root.iter("{*}item", "{*}entry"))
    return alerts + [_row(entry, feed) | {RECORD: at} for at, entry in enumerate(entries, 1)] + faults


def _entry_by_entry(text: str) -> tuple[Any, list[Row]]:
    """The valid entries of an invalid feed, and the faults. Parsed whole, all after an error is garbled."""
    root, _ = cap.parse_xml(_ENTRY.split(text, 1)[0])
    head, faults = next(root.iter("{*}channel"), root), list[Row]()
    namespaces = " ".join(f'xmlns:{name}="{uri}"' for name, uri in head.nsmap.items()).replace(":None=", "=")
    for at, found in enumerate(_ENTRY.finditer(re.sub("[\0-\b\v-\x1f]", " ", text)), 1):
        entry = f"<entries {namespaces}>{found[0]}</entries>"
        readings = map(cap.parse_xml, (entry, _BARE_HTML.sub(r"\1<![CDATA[\3]]>", entry)))
        if valid := [element for element, is_valid in readings if is_valid]:
            root.append(valid[0])
        else:
            faults.append({RECORD: at, FAULT: "it is cut off, or is not valid XML"})
    is_closed = re.search(r"</(?:\w+:)?(?:rss|channel|feed|RDF)\s*>", text)
    return root, faults if faults or is_closed else [{FAULT: "the feed is cut off"}]


def _fields(element: Any) -> _Fields:
    """The fields of an entry or a feed. Of children with the same name, the first counts."""
    found = {"language": element.get(_LANGUAGE)}
    for child in [*element.iterchildren("{*}*"), *element.iter("attached_description")]:
        space, _, tag = child.tag.lower().rpartition("}")
        name, text = "cap_" * (":cap:" in space) + _FIELD_OF_TAG.get(tag, tag), (child.text or "").strip()
        is_own = _OWN_NAMESPACE.search(space) and child.get("rel", "alternate") == "alternate"
        if found.get(name) or not is_own or child.get("mode") == "base64":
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
