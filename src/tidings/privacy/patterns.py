"""Patterns in which `$name` is any phrase of that list in `words.toml`, and a space is any space."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from tidings.text.cleaning import UNSPACED_RANGES

_NEAR = 60  # a rule sees this many characters round a span, so the time is linear in the text's length


@dataclass(frozen=True)
class Span:
    """A part of a text that may be private."""

    text: str
    start: int
    end: int
    kind: str  # the word that is shown in its place

    @property
    def words(self) -> str:
        return self.text[self.start : self.end]

    def is_after(self, rule: str) -> bool:
        return bool(compiled(rf"(?:{rule})\Z").search(self.text, max(self.start - _NEAR, 0), self.start))

    def is_before(self, rule: str) -> bool:
        return bool(compiled(rule).match(self.text, self.end, self.end + _NEAR))


def has(rule: str, text: str) -> bool:
    return bool(compiled(rule).search(text))


def spans(rule: str, text: str, kind: str) -> Iterator[Span]:
    """Each match's group, or the whole match where the rule has no group."""
    return (Span(text, *found.span(found.lastindex or 0), kind) for found in compiled(rule).finditer(text))


@cache
def compiled(rule: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\$([a-z_]+)", lambda slot: _any_of(slot[1]), rule.replace(" ", r"\s")))


def _any_of(name: str) -> str:
    """A phrase is whole words. But a digit may touch it, as in "Apt3", and so may Arabic's "and" (U+0648)."""
    start = "" if name.endswith("_ending") else rf"(?<![^\W\d{UNSPACED_RANGES}])\u0648?"
    phrases = sorted((phrase.strip() for phrase in _lists()[name].split(",")), key=len, reverse=True)
    unspaced = [phrase for phrase in phrases if has(f"[{UNSPACED_RANGES}]", phrase)]  # no space ends these
    spaced = "|".join(re.escape(phrase) for phrase in phrases if phrase not in unspaced)
    for written, meant in (r"\*", r"\w{0,12}"), (r"\?", r"\w"), ("'", "['’]?"), (r"\ ", r"\s+"):
        spaced = spaced.replace(written, meant)
    choices = [rf"(?i:{spaced})(?![^\W\d])", *unspaced] if spaced else unspaced
    return f"{start}(?:{'|'.join(choices)})"


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads((files("tidings.privacy") / "words.toml").read_text("utf-8"))
