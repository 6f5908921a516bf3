"""Numbers as people write them: `1,200`, `1.200`, `5k`, `twenty-five`, `1.5 million`, `dozens`."""

import re
from functools import cache
from typing import NamedTuple

from tidings.facts.words import word_lists

_LISTS = word_lists()["numbers"]
_SMALL, _TENS, _SCALES, _SUFFIXES, _VAGUE = map(_LISTS.get, ("small", "tens", "scales", "suffixes", "vague"))
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_FRACTIONS = {"half": 0.5, "quarter": 0.25}
_LOOSE_SCALES = {"tens": 10, "hundreds": 100}

_SCALE = rf"[ -](?:{'|'.join(_SCALES)})\b"
_ONES = "|".join(_SMALL.split()[1:10])
_SPELT = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[ -](?:{_ONES}))?|{_SMALL.replace(' ', '|')})\b"
_COUNTED_IN_MILLIONS = _LISTS["counted_in_millions"].replace(" ", "|")
_NUMBER = (
    r"(?:(?<![a-z@#_\d])|(?<=\bm)(?=\d[.,]\d))(?:"  # no part of a word, but for the M of M7.1
    r"(?P<money>(?<=[$£€]))?(?P<digits>\d{1,3}(?:(?:[ \xa0\u202f'’]\d{3}){1,3}|(?:, 000)+)(?![\d:]|[.,]\d)"
    r"|\d{1,15}(?:[.,٫٬]\d{1,6}){0,4}(?!\d))"
    rf"(?P<suffix>(?:k|mn| ?(?:mln|mil|bn))\b|[ -]?m(?(money)\b|(?= (?:{_COUNTED_IN_MILLIONS}))))?"
    rf"(?:{_SCALE}){{0,2}}"
    rf"|(?P<vague>(?:(?:tens|hundreds) of )?(?:{'|'.join(_VAGUE)})\b)"
    rf"|(?:{_SPELT}(?: and a half)?|(?:half an?|a quarter of a|a|half)(?={_SCALE}))"
    rf"(?:(?:{_SCALE}){{1,2}}(?: (?:and )?{_SPELT})?){{0,3}})"
)


class Number(NamedTuple):
    """A number and its span in the text, in code points."""

    value: float
    start: int
    end: int
    vague: bool = False  # such as "dozens"; the value is then the least that it can mean


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(_NUMBER)


def lowered(text: str) -> str:
    """Lower case of the same length, so that spans carry over."""
    return text.replace("İ", "i").lower()


def find_numbers(text: str) -> list[Number]:
    """Every number in a text, in order. Digits may be those of any script; number words are English."""
    return [
        Number(_value(match), *match.span(), bool(match["vague"]))
        for match in _pattern().finditer(lowered(text))
    ]


def _value(match: re.Match[str]) -> float:
    if match["vague"]:
        first, *_, last = [*match[0].split(), match[0].split()[-1]]
        return float(_VAGUE[last] * (_LOOSE_SCALES[first] if first != last else 1))
    total, part, rest = 0.0, 0.0, match[0]
    if match["digits"]:
        rest = match.string[max(match.end("digits"), match.end("suffix")) : match.end()]
        part = _digits(match["digits"], scaled=bool(rest or match["suffix"]))
        part *= _SUFFIXES.get((match["suffix"] or "").strip(" -"), 1)
    for word in rest.replace("-", " ").split():
        if word in _SCALES:
            part = (part or 1) * _SCALES[word]
            if _SCALES[word] > 100:
                total, part = total + part, 0
        else:
            part += _FRACTIONS.get(word) or _WORDS.get(word, 0)
    return round(total + part, 6)


def _digits(written: str, scaled: bool) -> float:
    """A last group of three digits is thousands, unless the marks differ, it follows 0 or a scale follows."""
    *groups, last = re.split(r"\D+", written)
    marks = re.findall(r"\D+", written)
    if not groups:
        return float(last)
    decimal = len(last) != 3 or marks[-1] != marks[0] or not int(groups[0]) or (scaled and marks == ["."])
    return float("".join(groups) + ("." if decimal else "") + last)
