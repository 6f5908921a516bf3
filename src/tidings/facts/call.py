"""One call for help, and what its own words say: that it is one, its place and its need."""

import re
from dataclasses import dataclass
from typing import Any

from tidings.facts.words import plain, word_lists
from tidings.text.units import Quote

LIKELY = 0.25  # a missed call costs more than a false one
_CERTAIN = 0.98
_NAME = r"#?[A-ZÀ-Þ][\w'’.-]*"
_NAMES = rf"(?:\d+[A-Za-z]? )?{_NAME}(?: (?:d[aeo]l? )?(?:{_NAME}|\d+\b(?! [a-z]|[ -]?\d)))*"
_FLAT = r"(?i:flat|apt\.?|apartment|unit|block|blk|lot|room|no\.?) ?#?\w{1,4}"
_PLACE = rf"(?:{_FLAT},? )?{_NAMES}(?:, (?:{_FLAT}|{_NAMES}))*"
ADDRESS = re.compile(rf"(?:{_FLAT},? {_NAME}|\b\d+[A-Za-z]? [A-ZÀ-Þ][a-z]+ {_NAME})")
_AFTER_PREPOSITION = re.compile(
    rf"\b(?:at|in|on|near|from|off|en|em|na|no|à|sa|via|rue|rua|calle) (?:the )?({_PLACE})"
)


@dataclass(frozen=True)
class Call(Quote):
    """The fullest wording of one call, and whether it still stands."""

    place: str | None = None  # in the caller's own words
    need: str | None = None  # such as "rescue" or "medicine"
    sources: tuple[str, ...] = ()  # ids of the documents that make it, the quoted one first
    closed_by: Quote | None = None

    @property
    def status(self) -> str:
        return "resolved" if self.closed_by else "open"

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {
            "status": self.status,
            "place": self.place,
            "need": self.need,
            "sources": list(self.sources),
            "closed_by": self.closed_by and self.closed_by.to_dict(),
        }


def pleads(text: str, chance: float) -> bool:
    """Whether a text asks for help. Short of certainty, the reader's `chance` needs a need or a plea too."""
    if chance >= _CERTAIN or chance < LIKELY / 4:
        return chance >= _CERTAIN
    asks = need_of(text) or _has_cue(text, word_lists()["calls"]["pleas"])
    return bool(asks and (chance >= LIKELY or ADDRESS.search(text)))


def place_of(text: str) -> str | None:
    """An address, or else the names after a word such as "at"."""
    if (address := ADDRESS.search(text)) and (whole := re.compile(_PLACE).match(text, address.start())):
        place = whole[0]
    else:
        place = max(_AFTER_PREPOSITION.findall(text), key=len, default="")
    return re.split(r"(?<=\w{3})\.(?: |$)", place)[0].rstrip(".") or None


def need_of(text: str) -> str | None:
    return ", ".join(need for need, cues in word_lists()["needs"].items() if _has_cue(text, cues)) or None


def subjects_of(text: str) -> set[str]:
    """The relatives and animals that a text speaks of, each by the first word of its row."""
    words = set(re.findall(r"\w+", plain(text)))
    return {row.split()[0] for row in word_lists()["calls"]["subjects"] if words & set(row.split())}


def _has_cue(text: str, cues: list[str]) -> bool:
    words = " ".join(["", *re.findall(r"[\w']+", plain(text)), ""])
    return any(f" {cue}" in words for cue in cues)
