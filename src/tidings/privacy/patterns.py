"""Regular expressions in which `$name` stands for any phrase of that list in `words.toml`."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_NEAR = 60  # characters of context that a rule may look at


class Detail(NamedTuple):
    """Where a private detail lies in a text, and the word that is shown in its place."""

    start: int
    end: int
    kind: str


def has(rule: str, text: str) -> bool:
    return bool(compiled(rule).search(text))


def precedes(rule: str, text: str, start: int) -> bool:
    """Whether the rule matches just before a position."""
    return bool(compiled(rf"(?:{rule})\Z").search(text, max(start - _NEAR, 0), start))


def follows(rule: str, text: str, end: int) -> bool:
    return bool(compiled(rule).match(text, end, end + _NEAR))


def reads_as_english(text: str) -> bool:
    """Capitals and the order of an address mean other things in other languages."""
    return has("$english", text) or not has("$not_english", text)


def details(rule: str, text: str, kind: str) -> Iterator[Detail]:
    """Each match's group, or the whole match where the rule has no group."""
    return (Detail(*found.span(found.lastindex or 0), kind) for found in compiled(rule).finditer(text))


@cache
def compiled(rule: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\$([a-z_]+)", lambda slot: _any_of(slot[1]), rule))


@cache
def phrases(name: str) -> tuple[str, ...]:
    return tuple(phrase.strip() for phrase in _lists()[name].split(","))


def _any_of(name: str) -> str:
    spelled = "|".join(map(re.escape, sorted(phrases(name), key=len, reverse=True)))
    spelled = spelled.replace(r"\*", r"\w{0,12}").replace(r"\?", r"\w").replace("'", "['’]")
    if name.endswith("_ending"):
        return rf"(?i:{spelled})\b"
    # A digit may touch a word, as in "Apt3". Chinese and Japanese have no spaces to look for.
    return rf"(?<![^\W\d\u3040-\u9fff])(?i:{spelled})(?:(?<=[\u3040-\u9fff])|(?![^\W\d]))"


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads((files("tidings.privacy") / "words.toml").read_text("utf-8"))
