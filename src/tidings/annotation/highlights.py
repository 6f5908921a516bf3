"""The words that two texts share, and the figures that they give differently."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import polars as pl

from tidings.facts.numbers import find_numbers
from tidings.text.cleaning import LINK, MENTION
from tidings.text.index import TOKEN
from tidings.text.languages import stems, stop_words

Mark: TypeAlias = tuple[int, int, str]  # a span in code points, and how to show it

_WORDS_AROUND_A_FIGURE = 2
_HASHTAG_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z]+|\d+")


class NumberSpan(NamedTuple):
    start: int
    end: int
    value: float
    context: frozenset[str]  # the stems around it, which say what it counts


class Terms(NamedTuple):
    """A text's content words and figures. Links and mentions hold neither."""

    words: list[tuple[int, int, str]]
    figures: list[NumberSpan]

    @property
    def stems(self) -> set[str]:
        return {stem for *_, stem in self.words}


def split_hashtags(text: str) -> str:
    """`#BridgeShut` as two words, which is how other posts will have them."""
    return re.sub(r"#[A-Za-z0-9]+\b", lambda tag: " ".join(["", *_HASHTAG_PART.findall(tag[0])]), text)


def read_texts(texts: Sequence[str], language: str) -> list[Terms]:
    asides = pl.Series(texts, dtype=pl.String).str.extract_all(f"{LINK}|{MENTION}").to_list()
    blanked = list(map(_blanked, texts, asides))
    tokens = pl.Series(map(split_hashtags, blanked), dtype=pl.String).str.extract_all(TOKEN).to_list()
    return [_read(text, words, language) for text, words in zip(blanked, tokens, strict=True)]


def _spans(text: str, parts: Iterable[str]) -> Iterator[tuple[int, int]]:
    end = 0
    for part in parts:
        start = text.index(part, end)
        end = start + len(part)
        yield start, end


def _blanked(text: str, parts: list[str]) -> str:
    """With spaces in place of the parts, so that spans carry over."""
    characters = list(text)
    for start, end in _spans(text, parts):
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def _read(text: str, tokens: list[str], language: str) -> Terms:
    lowered = [token.lower() for token in tokens]
    words = [
        (start, end, stem)
        for (start, end), word, stem in zip(
            _spans(text, tokens), lowered, stems(lowered, language), strict=True
        )
        if word not in _stop_words(language) and not word[0].isdigit()
    ]
    figures = []
    for number in find_numbers(text):
        at = bisect_left(words, (number.start,))
        around = words[max(0, at - _WORDS_AROUND_A_FIGURE) : at + _WORDS_AROUND_A_FIGURE]
        figures.append(
            NumberSpan(number.start, number.end, number.value, frozenset(stem for *_, stem in around))
        )
    return Terms(words, figures)


@lru_cache
def _stop_words(language: str) -> frozenset[str]:
    return frozenset(stop_words(language))


def marks(text: Terms, other: Terms) -> list[Mark]:
    """What a text shares with another, and its figures that the other gives differently. Later marks win."""
    shared = other.stems
    found = [(start, end, "shared") for start, end, stem in text.words if stem in shared]
    ours, theirs = ({figure.value for figure in one.figures} for one in (text, other))
    contested = {stem for figure in other.figures if figure.value not in ours for stem in figure.context}
    for figure in text.figures:
        if figure.value in theirs:
            found.append((figure.start, figure.end, "shared"))
        elif figure.context & contested:
            found.append((figure.start, figure.end, "changed"))
    return found
