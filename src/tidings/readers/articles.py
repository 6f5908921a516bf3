"""Articles: their titles and their dates."""

import re
from collections.abc import Sequence

from tidings.readers.drafts import Row
from tidings.readers.times import plain_date

_OPENING = re.compile(r"\s*(\S.{0,250})(\n\s*)(\S.*)(?:\n|$)")
_CLOCK = re.compile(r"(?i)\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?(?: ?[A-Z]{1,4}\b| ?[+-]\d\d:?\d\d)?")
_LABEL = re.compile(r"(?i)^(?:published|posted|date)\b:?\s*")
# A day and a word, in either order, and then a year, in five words at most: a date in another language.
_DAY_AND_MONTH = r"\S{0,3}\d{1,2}\.? ?[^\s\d]+(?: de)?[ ,،]*|[^\s\d]+ \d{1,2}[ ,،]+"
_FOREIGN_DATE = re.compile(rf"(?:\S+ +){{0,2}}(?:{_DAY_AND_MONTH})\d{{4}}\W*")
_DAY = r"\d\d?\w{0,2} [A-Za-z]{3,9},? |[A-Za-z]{3,9} \d\d?\w{0,2},? |\d\d?[./]\d\d?[./]"
_DATE = re.compile(rf"\b(?:{_DAY})\d{{4}}|\d{{4}}-\d\d-\d\d")
_SHORTEST_BODY = 200


def article(text: str) -> Row:
    """A text as one article. Its title and its date line are taken out where they plainly are such."""
    found = {"text": text, "kind": "article"}
    if not (opening := _OPENING.match(text)):
        return found
    first, gap, second = opening[1].strip(), opening[2], opening[3].strip()
    body, rest = text[opening.start(3) :], text[opening.end() :]
    title = re.sub(r"^#+ ", "", first)
    if time := _time(first):
        return found | {"time": time, "text": body}
    if rest.strip() and len(second) < 80 and ((time := _time(second)) or _FOREIGN_DATE.fullmatch(second)):
        return found | {"title": title, "time": time, "text": rest}
    stands_apart = gap.count("\n") > 1 and first[-1] not in ".!,;:।。" and len(first.split()) <= 20
    is_prose = len(body) >= _SHORTEST_BODY and re.search(r"[.!?।。]\s", body)
    return found | {"title": title, "text": body} if title != first or (stands_apart and is_prose) else found


def report_of(paragraphs: list[str], id: str | None, heads: Sequence[str] = ()) -> Row:
    """A document as one article, dated by the headings at its top, or by its running `heads`.

    The file's own properties are not used: they often give a template's date and a typist's name.
    """
    paragraphs = [each for each in map(str.strip, paragraphs) if each]
    headings = [each for each in paragraphs[:6] if len(each) < 150 and not each.endswith(".")]
    dates = ([_time(found[0]) for found in _DATE.finditer(each)] for each in (*headings, *heads))
    time = next((found[-1] for found in dates if found and found[-1]), None)  # of a period, its end
    title = paragraphs.pop(0) if paragraphs[1:] and paragraphs[0] in headings else None
    return {"id": id, "text": "\n\n".join(paragraphs), "title": title, "time": time, "kind": "article"}


def _time(line: str) -> str | None:
    """The date and any clock of a line that holds nothing else."""
    line = _LABEL.sub("", line)
    if len(line) > 80 or not (day := plain_date(_CLOCK.sub(" ", line))):
        return None
    clock = _CLOCK.search(line)
    return f"{day} {clock[0]}" if clock else str(day)
