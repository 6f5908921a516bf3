"""WhatsApp's "Export chat", from Android or an iPhone, in the layouts of any country."""

import re
from hashlib import blake2b

from tidings.readers.columns import LINE
from tidings.readers.drafts import DELETED, NOT_A_POST, Row
from tidings.readers.sources import Source

_DAY = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{2,4}"
_CLOCK = r"\d{1,2}[:.]\d\d(?:[:.]\d\d)?(?:\s?[AaPp]\.?\s?[Mm]\.?)?"
_HEAD = re.compile(rf"(?m)^[\u200e\u200f]?\[?({_DAY})\.?,? (?:à |um )?({_CLOCK})(?:\] | [-–] )")
_SAID = re.compile(r'([^:"“«\n]{1,60}):(?:\s|$)(.*)', re.DOTALL)
_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# An iPhone puts a left-to-right mark before the app's own words, in any language.
_NOT_WORDS = re.compile(r"\u200e.*|^<[^<>\n]*>|<[^<>\n]*edited>$|^\S+\.\w{3,4} \([^()\n]+\)|^null$")
_GONE = re.compile(r"\u200e?(?:This message was deleted|You deleted this message)\.?")


def is_chat(opening: str) -> bool:
    """A log of events has such times too, but few of its lines name a sender."""
    entries = _HEAD.split(opening[:20_000])[3::3] if _HEAD.match(opening.lstrip()) else []
    return len(entries) > 1 and 4 * sum(bool(_SAID.match(each)) for each in entries) >= len(entries)


def messages(source: Source) -> list[Row]:
    above, *pieces = _HEAD.split(source.text())
    rows, line = [], 1 + above.count("\n")
    for day, clock, entry in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        row: Row = {LINE: line, "time": f"{day} {re.sub(r'[.](?=[0-9])', ':', clock)}"}
        rows.append(row | {"platform": "whatsapp", "private": True} | _message(entry.strip()))
        line += entry.count("\n")
    return rows


def _message(entry: str) -> Row:
    if not (said := _SAID.fullmatch(entry)) or "are end-to-end encrypted" in entry:
        return {"skip": NOT_A_POST}
    author = _MARKS.sub("", said[1]).strip("~ \u202f")
    if len(digits := re.sub(r"\D", "", author)) >= 7:
        # A phone number. So short a hash tells members apart, and cannot be traced to the number.
        author = f"member {blake2b(digits.encode(), digest_size=2).hexdigest()}"
    text = _MARKS.sub("", _NOT_WORDS.sub("", said[2]))
    return {"author": author, "text": text, "skip": DELETED if _GONE.fullmatch(said[2]) else None}
