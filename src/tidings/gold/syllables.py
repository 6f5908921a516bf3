"""Syllables of English words, as the CMU Pronouncing Dictionary counts them."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

_SILENT_ENDING = re.compile(r"(?<=[^aeiouyl])e$|(?<=[^aeiouytd])ed$|(?<=[^aeiouylcgsxzh])es$")
_VOWELS = re.compile(r"[aeiouyà-æè-ïò-öù-ü]+")


def syllables(word: str) -> int:
    """A word that the dictionary lacks is counted by its groups of vowels. A numeral has one."""
    return count_syllables(word.lower(), _exceptions())


def count_syllables(word: str, exceptions: Mapping[str, int]) -> int:
    """The table holds only the words that this rule miscounts, so a change here needs a new table."""
    if word in exceptions:
        return exceptions[word]
    if "-" in word:
        return sum(count_syllables(part, exceptions) for part in word.split("-"))
    return max(1, len(_VOWELS.findall(_SILENT_ENDING.sub("", word))))


@cache
def _exceptions() -> dict[str, int]:
    """Each line is a count, and words that have it. benchmarks/build_syllables.py writes them."""
    lines = (files("tidings.gold") / "words" / "syllables.txt").read_text("utf-8").splitlines()
    return {word: int(count) for count, *words in map(str.split, lines) for word in words}
