"""WhatsApp's "Export chat", from Android or an iPhone, in many countries' layouts."""

import re
from hashlib import blake2b

from tidings.readers.drafts import DELETED, LINE, NOT_A_POST, Drafts, Row
from tidings.readers.frames import frame_of
from tidings.readers.input_file import InputFile

_DAY = r"\d{1,4}\u200f?[./-] ?\d{1,2}\u200f?[./-] ?\d{1,4}"
_AM = r"[Aa]\.?\s?[Mm]\.?|vorm\.|上午|凌晨|清晨|午前|오전|ص"
_PM = r"[Pp]\.?\s?[Mm]\.?|nachm\.|下午|中午|晚上|午後|오후|م"
_DIGITS = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?"
_CLOCK = rf"(?:(?:{_AM}|{_PM})\s?)?{_DIGITS}(?:\s?(?:{_AM}|{_PM}))?"
# Messages that are copied from the browser's app have the clock first.
_WHEN = rf"({_DAY})\.?[,،]? (?:à |às |um |klo |kl\. )?({_CLOCK})|({_CLOCK}), ({_DAY})"
_HEAD = re.compile(rf"(?m)^[\u200e\u200f]?\[?(?:{_WHEN})(?:\] | [-–] )")
_SAID = re.compile(r'([^:"“«\n]{1,60}):(?:\s|$)(.*)', re.DOTALL)
_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# An iPhone puts a left-to-right mark before the app's own words, in any language.
_NOT_WORDS = re.compile(r"\u200e.*|^<[^<>\n]*>|<[^<>\n]*edited>$|^\S+\.\w{3,4} \([^()\n]+\)|^null$")
_GONE = re.compile(r"\u200e?(?:This message was deleted|You deleted this message)\.?")


def read(file: InputFile) -> Drafts | None:
    """None for a log of events, which has such times too, but few lines that name a sender."""
    entries = _HEAD.split(file.opening[:20_000])[5::5] if _HEAD.match(file.opening.lstrip()) else []
    if len(entries) < 2 or 4 * sum(bool(_SAID.match(each)) for each in entries) < len(entries):
        return None
    above, *pieces = _HEAD.split(file.text())
    rows, line = [], 1 + above.count("\n")
    for at in range(0, len(pieces), 5):
        day, clock, clock_first, day_last, entry = pieces[at : at + 5]
        row: Row = {LINE: line, "time": _time(day or day_last, clock or clock_first)}
        rows.append(row | {"platform": "whatsapp", "private": True} | _message(entry.strip()))
        line += entry.count("\n")
    return frame_of(rows)  # checked by itself, as each phone has its own order of day and month


def _time(day: str, clock: str) -> str:
    """A message's time, with the clock as English writes it."""
    half = " pm" if re.search(_PM, clock) else " am" if re.search(_AM, clock) else ""
    return f"{_MARKS.sub('', day)} {re.findall(_DIGITS, clock)[0].replace('.', ':')}{half}"


def _message(entry: str) -> Row:
    if not (said := _SAID.fullmatch(entry)) or "are end-to-end encrypted" in entry:
        return {"skip": NOT_A_POST}
    author = _MARKS.sub("", said[1]).strip("~ \u202f")
    if len(digits := re.sub(r"\D", "", author)) >= 7:
        # A phone number. So short a hash tells members apart, and cannot be traced to the number.
        author = f"member {blake2b(digits.encode(), digest_size=2).hexdigest()}"
    text = _MARKS.sub("", _NOT_WORDS.sub("", said[2]))
    return {"author": author, "text": text, "skip": DELETED if _GONE.fullmatch(said[2]) else None}
