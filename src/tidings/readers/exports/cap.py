"""Alerts in the Common Alerting Protocol (OASIS, versions 1.1 and 1.2), alone or inside other XML."""

import re
from hashlib import blake2b
from typing import Any

from lxml import etree

from tidings.errors import InputError
from tidings.readers.drafts import NOT_A_POST, Row
from tidings.readers.input_file import InputFile
from tidings.readers.markup import html_text

_ENDED = re.compile(r"(?i)\b(?:cancel|lifted|ended|expired|no longer|all.clear|annul|aufgehoben|entwarnung)")
# Weather services keep the style of the teleprinter, in which three dots stand for other punctuation and a
# sentence runs on through bullets. Each pattern is replaced in turn, so that sentences stay whole.
_IS_TELEPRINTED = re.compile(r"(?m)^\* .*\.\.\.|^\.\.\.\w|[A-Z]{2}\.\.\.[A-Z]{2}")
_TELEPRINTED = {
    r"(?m)\s*(?:\$\$|&&)$|^\.\.\.": "",
    r"(?i)(?<=\bissued a)(n?)\n\n|(?:\.\.\.)?\n\n(?=until )": r"\1 ",
    r"(?m)\.\.\.$": ".",
    r"(?i)\b(for|includes?)\.\.\. ?": r"\1 ",
    r"\b(WHAT|WHERE|WHEN|IMPACTS?|HAZARD|SOURCE|DETAILS)\.\.\. ?": r"\1: ",
    r"\.\.\. ?": ", ",
}


def read(file: InputFile) -> list[Row]:
    root, is_valid = parse_xml(file.text().lstrip())
    if not is_valid:
        raise InputError(f"{file.name} is damaged or incomplete: it is not valid XML. Get a new copy of it.")
    return [row for alert in root.iter("{*}alert") for row in _rows(alert)]


def parse_xml(text: str) -> tuple[Any, bool]:
    """As much of the root element as can be read, and whether that is all. No file or address is opened."""
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True, recover=True)
    root = etree.fromstring(text.encode() or b" ", parser)
    return etree.Element("empty") if root is None else root, not parser.error_log.filter_from_fatals()


def taken_from_feed(feed: Any) -> list[Row]:
    """The alerts that a feed's entries hold. Those entries are removed from the feed."""
    alerts = [alert for alert in feed.iter("{*}alert") if ":emergency:cap:" in alert.tag]
    for entry in {entry for alert in alerts for entry in alert.iterancestors("{*}entry", "{*}item")}:
        entry.getparent().remove(entry)
    return [row for alert in alerts for row in _rows(alert)]


def by_status(status: str | None, kind: str | None, text: str) -> Row:
    """The fields that an alert's status and kind decide."""
    if status and status.lower() != "actual":
        return {"skip": "tests and exercises"}
    if kind != "Cancel":
        return {"skip": NOT_A_POST} if kind in ("Ack", "Error") else {}
    # A cancellation may repeat the warning word for word, so only what says that it is over is kept.
    ended = "\n\n".join(filter(_ENDED.search, text.split("\n\n")))
    return {"text": ended, "skip": None if ended else "cancellations"}


def _field(element: Any, name: str) -> str:
    """A child's text. Senders wrap their lines, so only a blank line or a bullet begins a paragraph."""
    given = text = element.findtext(f"{{*}}{name}") or ""
    if re.search(r"<(?:br|p|div|b|a|li)\b[^<>]*>", text):
        text = html_text(text).replace("\n", "\n\n")
    paragraphs = re.split(r"\n\s*(?:\n|\* )", text)
    text = "\n\n".join(" ".join(each.removeprefix("* ").split()) for each in paragraphs)
    for pattern, plain in _TELEPRINTED.items() if _IS_TELEPRINTED.search(given) else ():
        text = re.sub(pattern, plain, text)
    return text.strip()


def _id(sender: str, identifier: str) -> str:
    """An identifier is unique only to its sender, who is hashed since it is often an e-mail address."""
    return f"{identifier}-{blake2b(sender.encode(), digest_size=3).hexdigest()}"


def _rows(alert: Any) -> list[Row]:
    """An alert, in English if it has that."""
    languages: dict[str, list[Any]] = {}
    for info in alert.findall("{*}info"):
        languages.setdefault(_field(info, "language")[:2].lower() or "en", []).append(info)
    language = "en" if "en" in languages else next(iter(languages), "")
    infos, paragraphs = languages.get(language, [alert]), []
    for info in infos:
        areas = "; ".join(_field(area, "areaDesc") for area in info.findall("{*}area"))
        paragraphs += [_field(info, "headline") or _field(info, "event"), areas]
        paragraphs += [_field(info, "description"), _field(info, "instruction")]
    text = "\n\n".join(filter(None, dict.fromkeys(paragraphs)))
    id = _id(_field(alert, "sender"), _field(alert, "identifier"))
    status, kind = _field(alert, "status"), _field(alert, "msgType")
    earlier = [_id(*pair) for pair in re.findall(r"(?<!\S)([^\s,]+),([^\s,]+)", _field(alert, "references"))]
    row = {
        "id": id,
        "platform": "cap",
        "key": f"cap {id}",
        "text": text,
        "title": paragraphs[0],
        "time": _field(alert, "sent"),
        "author": _field(infos[0], "senderName") or _field(alert, "sender"),
        "url": _field(infos[0], "web"),
        "language": language,
        "reply_to": earlier[-1] if earlier else None,
        "kind": "article",
        "private": _field(alert, "scope") in ("Private", "Restricted"),
    }
    cancelled = [each for each in earlier if (status, kind) == ("Actual", "Cancel") and each != id]
    notices = [{"platform": "cap", "deletes": each} for each in cancelled]
    return [row | by_status(status, kind, text), *notices, *[{"skip": "translations"}] * (len(languages) - 1)]
