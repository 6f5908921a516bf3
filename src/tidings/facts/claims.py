"""Claims: the numbers that may give a figure, with their exact values, units, qualifiers and places."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from tidings.facts.heads import MEASURES, SCOPES, STATUSES
from tidings.facts.network import Vectors
from tidings.facts.tokens import Tokens
from tidings.facts.words import plain, word_lists
from tidings.text.index import Floats, Integers

Records: TypeAlias = NDArray[np.void]  # a structured array: `records["size"]` is a column
LIKELY = 0.3  # a number that is less likely to give a measure is no claim
CLAIM = [
    ("row", "i8"),  # of its statement
    ("start", "i8"),
    ("end", "i8"),
    ("measure", f"U{max(map(len, MEASURES))}"),
    ("value", "f8"),  # as written
    ("unit", "U20"),
    ("size", "f8"),  # the value, and an area in hectares
    ("qualifier", "U10"),
    ("vague", "?"),  # "dozens", or one end of a range
    ("place", "U60"),  # the place or the fire that it is said of, if any
    ("year", "i8"),  # that its sentence names, or 0
    ("chance", "f8"),  # that it gives this measure; then that of each scope and status
    *((name, "f8") for name in (*SCOPES, *STATUSES)),
]
_SURE_OF_ALL = 0.9
_NEAR = 30  # characters
_RANGE_OPENS = re.compile(r"\s?(?:-|–|to|or|a|à)\s?\d")
_RANGE_CLOSES = re.compile(r"\d\s?(?:-|–|or)\s?$|(?<!from )\b\d[\d,.]* to $")
_STOP = re.compile(r"[.!?;] ")
_YEAR = re.compile(r"(?i)\b(?:in|the|a) (19\d\d|20\d\d)\b(?![,.]\d)")
_FIRE = re.compile(r"(?!The )([A-Z]\w+(?: [A-Z]\w+)?) (?:Wild)?[Ff]ire\b")
_PLACE = re.compile(r"\b(?:in|en|em) (?:the )?#?((?:[A-ZÀ-Þ][\w'’-]+)(?: [A-ZÀ-Þ][\w'’-]+){0,2})")


@cache
def _count_words() -> dict[str, float]:
    counts = word_lists()["counts"]
    counted = {
        word: float(value)
        for row in counts["rows"]
        for value, spellings in enumerate(row.split(), 1)
        for word in spellings.split("/")
    }
    return counted | dict.fromkeys(f"{counts['none']} {counts['all']}".split(), 0.0) | dict(counts["vague"])


def token_values(tokens: Tokens) -> Floats:
    """The value that each token has if it counts something; NaN for a token that cannot."""
    words = _count_words()
    by_spelling = np.array([words.get(spelling, np.nan) for spelling in tokens.spellings])
    return np.where(np.isnan(tokens.values), by_spelling[tokens.forms], tokens.values)


def claims_of(
    texts: Sequence[str],
    tokens: Tokens,
    numbers: Integers,
    chances: dict[str, Vectors],
    is_english: Sequence[bool],
) -> Records:
    """The claims among the tokens `numbers`, given the chances of each one's measure, scope and status."""
    values, claims, words = token_values(tokens)[numbers], [], word_lists()["claims"]
    measures = chances["measure"][:, : len(MEASURES)]
    for at in np.flatnonzero(measures.max(axis=1, initial=0) >= LIKELY):
        token, measure = numbers[at], MEASURES[measures[at].argmax()]
        row, start, end = int(tokens.texts[token]), int(tokens.starts[token]), int(tokens.ends[token])
        text = texts[row]
        before, written, after = map(plain, (text[:start][-_NEAR:], text[start:end], text[end : end + _NEAR]))
        if written == "one" and before.endswith(("no ", "no-")):
            continue  # the "no" is the claim
        if written in word_lists()["counts"]["all"].split() and measures[at].max() < _SURE_OF_ALL:
            continue  # "all" is seldom a count of none, as it is in "all are found"
        if next(iter(re.findall(r"\w+", after)), "") in words["not_people"].split():
            continue
        if measure in ("dead", "injured") and re.search(words["of_cases"], before):
            continue
        value = values[at] * (1 if is_english[row] else _foreign_scale(written, after))
        unit, size = _unit(measure, before, after)
        if unit is None or not _is_possible(measure, value, after):
            continue
        vague = _is_vague(written) or bool(_RANGE_OPENS.match(after) or _RANGE_CLOSES.search(before))
        amount = value, unit, value * size, _qualifier(before, written, after), vague
        is_yearly = any(phrase in text.lower() for phrase in words["yearly"])
        scopes = np.array(SCOPES) == "several" if is_yearly else chances["scope"][at]
        judgments = measures[at].max(), *scopes, *chances["status"][at]
        claims.append(
            (
                row,
                start,
                end,
                measure,
                *amount,
                _place(measure, text, end),
                _year(text, start, end),
                *judgments,
            )
        )
    return np.array(claims, dtype=CLAIM)


def _place(measure: str, text: str, end: int) -> str:
    """The fire that a text names, or the place that follows a number in the same clause."""
    if measure in ("area_burned", "containment"):
        return found[1] if (found := _FIRE.search(text)) else ""
    found = _PLACE.search(text, end, end + 60)
    if not found or re.search(r"[.,;:\d]", text[end : found.start()]):
        return ""
    # "In the Ondle flood" names the event.
    return "" if text[found.end() :].lstrip().startswith(tuple(word_lists()["hazards"].split())) else found[1]


def _year(text: str, start: int, end: int) -> int:
    sentence = f"{_STOP.split(text[:start])[-1]} {_STOP.split(text[end:])[0]}"
    return int(found[1]) if (found := _YEAR.search(sentence)) else 0


def _is_vague(written: str) -> bool:
    last = written.split()[-1]
    return last in word_lists()["numbers"]["vague"] or last in word_lists()["counts"]["vague"]


def _foreign_scale(written: str, after: str) -> float:
    if written.endswith("mil"):  # read as English, for "million"
        return 1e-3
    return float(word_lists()["counts"]["scales"].get(next(iter(after.split()), ""), 1))


def _unit(measure: str, before: str, after: str) -> tuple[str | None, float]:
    """A claim's unit, and its size. An area with no unit cannot be used."""
    if measure != "area_burned":
        return "%" * (measure == "containment"), 1
    spaced = f"{re.sub(r'[^a-z]+', ' ', after)} "
    places = [
        (found, unit, hectares)
        for unit, (hectares, *spellings) in word_lists()["areas"].items()
        for spelling in spellings
        for found in (f" {spaced}".find(f" {spelling}"), _NEAR if f" {spelling}" in f" {before}" else -1)
        if found >= 0
    ]
    return min(places)[1:] if places else (None, 0)


def _is_possible(measure: str, value: float, after: str) -> bool:
    if measure in ("magnitude", "containment"):
        return 0 < value <= 10 if measure == "magnitude" else value <= 100
    return not after.lstrip().startswith(("%", "percent", "per cent")) and (
        measure == "area_burned" or value % 1 == 0
    )


def _qualifier(before: str, written: str, after: str) -> str:
    words = f" {before.rstrip()}"
    if _is_vague(written):
        return "many"
    if after.startswith("+") or words.endswith(">"):
        return "more than"
    if words.endswith("~"):
        return "about"
    qualifiers = word_lists()["qualifiers"].items()
    return next((name for name, phrases in qualifiers for each in phrases if words.endswith(f" {each}")), "")
