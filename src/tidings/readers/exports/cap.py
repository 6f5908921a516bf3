"""Alerts in the Common Alerting Protocol (OASIS, versions 1.1 and 1.2), alone or inside other XML."""

import re
from hashlib import blake2b
from typing import Any

from tidings.readers.archives import explaining
from tidings.readers.log import Log
from tidings.readers.markup import html_text
from tidings.readers.schema import NOT_A_POST, Row
from tidings.readers.sources import Source

NAMESPACE = "urn:oasis:names:tc:emergency:cap:"
_ENDED = re.compile(r"(?i)\b(?:cancel|lifted|ended|expired|no longer|all.clear|annul|aufgehoben|entwarnung)")


def alerts(source: Source, log: Log) -> list[Row]:
    with explaining(source.name):
        return [row for alert in _parsed(source.text().lstrip()).iter("{*}alert") for row in _rows(alert)]


def taken_from_feed(feed: str) -> tuple[list[Row], str]:
    """The alerts that a feed's entries hold, and the feed without those entries."""
    from lxml import etree

    if NAMESPACE not in feed or (root := _parsed(feed, recover=True)) is None:
        return [], feed
    rows = []
    for entry in list(root.iter("{*}entry", "{*}item")):
        if found := entry.findall(".//{*}alert"):
            rows += [row for alert in found for row in _rows(alert)]
            entry.getparent().remove(entry)
    return rows, etree.tostring(root, encoding="unicode") if rows else feed


def standing(status: str | None, kind: str | None, text: str) -> Row:
    """A cancellation may repeat the warning word for word, so only what says that it is over is kept."""
    if status and status.lower() != "actual":
        return {"skip": "tests and exercises"}
    if kind != "Cancel":
        return {"skip": NOT_A_POST} if kind in ("Ack", "Error") else {}
    ended = "\n\n".join(filter(_ENDED.search, text.split("\n\n")))
    return {"text": ended, "skip": None if ended else "cancellations"}


def _parsed(xml: str, recover: bool = False) -> Any:
    from lxml import etree

    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, recover=recover)
    return etree.fromstring(xml.encode(), parser)


def _field(element: Any, name: str) -> str:
    """Senders wrap their lines, so only a blank line or a bullet begins a paragraph."""
    text = element.findtext(f"{{*}}{name}") or ""
    if re.search(r"<(?:br|p|div|b|a|li)\b[^<>]*>", text):
        text = html_text(text).replace("\n", "\n\n")
    paragraphs = re.split(r"\n\s*(?:\n|\* )", text)
    return "\n\n".join(" ".join(each.removeprefix("* ").split()) for each in paragraphs).strip()


def _id(sender: str, identifier: str) -> str:
    """An identifier is unique only to its sender, who is often an e-mail address. Briefs print ids."""
    return f"{identifier}-{blake2b(sender.encode(), digest_size=3).hexdigest()}"


def _rows(alert: Any) -> list[Row]:
    """An alert, in English if it has that."""
    languages: dict[str, list[Any]] = {}
    for info in alert.findall("{*}info"):
        languages.setdefault(_field(info, "language")[:2].lower() or "en", []).append(info)
    language = "en" if "en" in languages else next(iter(languages), "")
    infos, paragraphs = languages.get(language, []), []
    for info in infos:
        areas = "; ".join(_field(area, "areaDesc") for area in info.findall("{*}area"))
        paragraphs += [_field(info, "headline") or _field(info, "event"), areas]
        paragraphs += [_field(info, "description"), _field(info, "instruction")]
    first, text = (infos or [alert])[0], "\n\n".join(filter(None, dict.fromkeys(paragraphs)))
    id = _id(_field(alert, "sender"), _field(alert, "identifier"))
    status, kind = _field(alert, "status"), _field(alert, "msgType")
    earlier = [_id(*pair) for pair in re.findall(r"(?<!\S)([^\s,]+),([^\s,]+)", _field(alert, "references"))]
    row = {
        "id": id,
        "platform": "cap",
        "key": f"cap {id}",
        "text": text,
        "title": _field(first, "headline") or _field(first, "event"),
        "time": _field(alert, "sent"),
        "author": _field(first, "senderName") or _field(alert, "sender"),
        "url": _field(first, "web"),
        "language": language,
        "reply_to": earlier[-1] if earlier else None,
        "kind": "article",
        "private": _field(alert, "scope") in ("Private", "Restricted"),
    }
    is_cancellation = (status, kind) == ("Actual", "Cancel")
    return [
        row | standing(status, kind, text),
        *({"platform": "cap", "deletes": each} for each in earlier if is_cancellation and each != id),
        *[{"skip": "translations"}] * (len(languages) - 1),
    ]
