"""The words that two texts share, and the figures that they give differently."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from tidings.facts.numbers import Number, find_numbers
from tidings.text.cleaning import LINK, MENTION
from tidings.text.index import TOKEN
from tidings.text.languages import stems, stop_words

_WORDS_AROUND_A_FIGURE = 2
_HASHTAG_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z]+|\d+")


class WordsAndFigures(NamedTuple):
    """What can be highlighted in a text. Links and mentions hold neither."""

    words: list[tuple[int, int, str]]  # each content word's span in code points, and its stem
    figures: list[tuple[Number, set[str]]]  # each with the stems around it, which say what it counts


def split_hashtags(text: str) -> str:
    """`#BridgeShut` as two words, which is how other posts will have them."""
    return re.sub(r"#[A-Za-z0-9]+\b", lambda tag: " ".join(["", *_HASHTAG_PART.findall(tag[0])]), text)


def read_texts(texts: Sequence[str], language: str) -> list[WordsAndFigures]:
    asides = pl.Series(texts, dtype=pl.String).str.extract_all(f"{LINK}|{MENTION}").to_list()
    blanked = list(map(_blanked, texts, asides))
    tokens = pl.Series(map(split_hashtags, blanked), dtype=pl.String).str.extract_all(TOKEN).to_list()
    return [_read(text, words, language) for text, words in zip(blanked, tokens, strict=True)]


def _blanked(text: str, parts: list[str]) -> str:
    """The text with spaces in place of the parts, so that spans carry over."""
    for part in sorted(parts, key=len, reverse=True):
        text = text.replace(part, " " * len(part))
    return text


def _read(text: str, tokens: list[str], language: str) -> WordsAndFigures:
    words, figures, end = [], [], 0
    for token, stem in zip(tokens, stems([token.lower() for token in tokens], language), strict=True):
        end = text.index(token, end) + len(token)
        if token.lower() not in stop_words(language) and not token[0].isdigit():
            words.append((end - len(token), end, stem))
    for number in find_numbers(text):
        at = bisect_left(words, (number.start,))
        around = words[max(0, at - _WORDS_AROUND_A_FIGURE) : at + _WORDS_AROUND_A_FIGURE]
        figures.append((number, {stem for *_, stem in around}))
    return WordsAndFigures(words, figures)


def marks(text: WordsAndFigures, other: WordsAndFigures) -> list[tuple[int, int, str]]:
    """The spans of a text that are `shared` with another, and of its figures that are `changed` there."""
    shared = {stem for *_, stem in other.words}
    found = [(start, end, "shared") for start, end, stem in text.words if stem in shared]
    ours, theirs = ({number.value for number, _ in one.figures} for one in (text, other))
    disputed = {stem for number, around in other.figures if number.value not in ours for stem in around}
    for number, around in text.figures:
        if number.value in theirs:
            found.append((number.start, number.end, "shared"))
        elif around & disputed:
            found.append((number.start, number.end, "changed"))
    return found
