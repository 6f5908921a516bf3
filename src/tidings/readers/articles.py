"""Text files."""

import re
from pathlib import PurePath
from typing import Any

from tidings.readers.times import plain_date

_OPENING = re.compile(r"\s*(\S.{0,250})(\n\s*)(\S.*)(?:\n|$)")
_CLOCK = re.compile(
    r"\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?(?: ?[A-Z]{1,4}\b| ?[+-]\d\d:?\d\d)?", re.IGNORECASE
)
_LABEL = re.compile(r"(?i)^(?:published|posted|date)\b:?\s*")
# A day and a word, in either order, and then a year, in five words at most: a date in another language.
_DAY_AND_MONTH = r"\S{0,3}\d{1,2}\.? ?[^\s\d]+(?: de)?[ ,،]*|[^\s\d]+ \d{1,2}[ ,،]+"
_FOREIGN_DATE = re.compile(rf"(?:\S+ +){{0,2}}(?:{_DAY_AND_MONTH})\d{{4}}\W*")
_SHORTEST_BODY = 200


def article(text: str, name: str | None) -> dict[str, Any]:
    """A text as one article. Its title and its date line are taken out where they plainly are such."""
    found = {"id": name and PurePath(name).name, "text": text, "title": None, "time": None, "kind": "article"}
    if not (opening := _OPENING.match(text)):
        return found
    first, gap, second = opening[1].strip(), opening[2], opening[3].strip()
    rest = text[opening.end() :]
    title = re.sub(r"^#+ ", "", first)
    if time := _time(first):
        return found | {"time": time, "text": text[opening.start(3) :]}
    if rest.strip() and len(second) < 80 and ((time := _time(second)) or _FOREIGN_DATE.fullmatch(second)):
        return found | {"title": title, "time": time, "text": rest}
    body = text[opening.start(3) :]
    stands_apart = gap.count("\n") > 1 and first[-1] not in ".!,;:।。" and len(first.split()) <= 20
    is_prose = len(body) >= _SHORTEST_BODY and re.search(r"[.!?।。]\s", body)
    return found | {"title": title, "text": body} if title != first or (stands_apart and is_prose) else found


def _time(line: str) -> str | None:
    line = _LABEL.sub("", line)
    if len(line) > 80 or not (day := plain_date(_CLOCK.sub(" ", line))):
        return None
    clock = _CLOCK.search(line)
    return f"{day} {clock[0]}" if clock else str(day)
