"""Texts as the reader sees them: words, numbers and marks, each with its shape and its place in the text."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tidings.facts.numbers import Number, find_numbers
from tidings.facts.words import plain
from tidings.text.cleaning import UNSPACED_RANGES
from tidings.text.index import Floats, Integers
from tidings.text.ragged import owners, runs

LONGEST = 320  # tokens; the rest of a longer text is not read
SUFFIXES = 1024  # a word's last three letters are hashed into this many rows
MARKED = SUFFIXES  # one more row, for the number that is being asked about
# The lexicon's first rows. A word that it lacks, as it lacks every name, is UNKNOWN.
SPECIAL = (
    "<unknown>",
    "<mention>",
    "<link>",
    "<symbol>",
    "<number>",
    *""".,:;!?-–—"'’“”()[]/|&%+$£€#@…=<>*~º""",
)
UNKNOWN, MENTION, LINK, SYMBOL, NUMBER = range(5)
SHAPES = (
    *("lower", "capitalised", "capitals", "tag", "more of a tag", "mark"),
    *("zero", "one", "units", "tens", "hundreds", "year", "thousands", "many", "decimal"),
)
LOWER, CAPITALISED, CAPITALS, TAG, MORE_OF_TAG, MARK, ZERO = range(7)

_LETTER = rf"(?:[^\W\d_{UNSPACED_RANGES}]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0981-\u0dff])"
_TOKEN = re.compile(
    rf"https?://\S+|www\.\S+|[@#]\w+|{_LETTER}+(?:['’](?:[tT]|re|ve|ll|m)\b)?|\d+|(\S)\1*",
)
_TAG_PART = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_SHORTEST_ROOT = 5
_REACH = 22  # tokens on each side of a number that say what it counts
_COLUMNS = ("forms", "words", "shapes", "suffixes", "starts", "ends", "values")


@dataclass(frozen=True, eq=False)
class Tokens:
    """The tokens of text i are rows `offsets[i]:offsets[i + 1]`."""

    offsets: Integers
    forms: Integers  # each token's row of `spellings`
    spellings: list[str]  # plain, and a number as its value
    words: Integers  # its row of the lexicon
    shapes: Integers
    suffixes: Integers
    starts: Integers
    ends: Integers
    values: Floats  # NaN for what is no number

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def texts(self) -> Integers:
        """The text that each token is in."""
        return owners(self.offsets)

    def take(self, starts: Integers, ends: Integers) -> "Tokens":
        """A text for each of these runs of tokens."""
        offsets, rows = runs(starts, ends)
        columns = {name: getattr(self, name)[rows] for name in _COLUMNS}
        return replace(self, offsets=offsets, **columns)

    def around(self, numbers: Integers) -> tuple["Tokens", Integers]:
        """For each of these tokens, a text of its neighbours in which it is marked; and its place there."""
        texts = self.texts[numbers]
        starts = np.maximum(numbers - _REACH, self.offsets[texts])
        windows = self.take(starts, np.minimum(numbers + _REACH + 1, self.offsets[texts + 1]))
        marked = windows.offsets[:-1] + numbers - starts
        windows.suffixes[marked] = MARKED
        return windows, marked


class _Form(NamedTuple):
    """What is the same for every token that is written alike."""

    spelling: str
    word: int
    shape: int
    value: float | None = None

    @property
    def suffix(self) -> int:
        ending = self.spelling[-3:].encode("utf-8", "replace")
        return zlib.crc32(ending) % SUFFIXES if self.word > NUMBER else 0


def tokenize(texts: Sequence[str], rows: dict[str, int]) -> Tokens:
    """Split texts, and look their words up among a lexicon's `rows`."""
    forms = {_Form("", SYMBOL, MARK): 0}  # the first stands for an empty text

    def number_of(form: _Form) -> int:
        return forms.setdefault(form, len(forms))

    known: dict[str, list[int]] = {}
    offsets, found = [0], list[int]()  # each token's form, start and end
    for text in texts:
        text, position, first = text[: 16 * LONGEST], 0, len(found)
        for number in (*find_numbers(text), None):
            for match in _TOKEN.finditer(text, position, number.start if number else len(text)):
                if (written := match[0]) not in known:
                    known[written] = [number_of(part) for part in _parts(written, rows)]
                for form in known[written]:
                    found += form, *match.span()
            if number:
                written, position = text[number.start : number.end], number.end
                word, shape = rows.get(written.lower(), NUMBER), _size(number, written)
                form = number_of(_Form(f"{number.value:.10g}", word, shape, number.value))
                found += form, number.start, number.end
        found[first:] = found[first : first + 3 * LONGEST] or (0, 0, 0)
        offsets.append(len(found) // 3)
    used, starts, ends = np.array(found, dtype=np.int32).reshape(-1, 3).T
    words, shapes, suffixes = np.array([(form.word, form.shape, form.suffix) for form in forms])[used].T
    values = np.array([form.value for form in forms], dtype=np.float64)[used]
    spellings = [form.spelling for form in forms]
    return Tokens(np.array(offsets), used, spellings, words, shapes, suffixes, starts, ends, values)


def _parts(written: str, rows: dict[str, int]) -> Iterator[_Form]:
    """The parts of a token. Only a hashtag has several."""
    first, rest = written[0], written[1:]
    if first == "@" and rest.strip("@"):
        yield _Form(written.lower(), MENTION, MARK)
    elif first == "#" and rest.strip("#"):
        for place, part in enumerate(map(plain, _TAG_PART.findall(rest))):
            yield _Form(part, _row(part, rows, is_tag=True), MORE_OF_TAG if place else TAG)
    elif written.startswith(("http://", "https://", "www.")):
        yield _Form(written, LINK, MARK)
    elif first.isalnum() and written not in SPECIAL:
        shape = LOWER if not first.isupper() else CAPITALS if rest.isupper() else CAPITALISED
        yield _Form(word := plain(written), _row(word, rows, is_tag=False), shape)
    else:
        mark = "…" if written.startswith("..") else first
        yield _Form(mark, rows.get(mark, SYMBOL), MARK)


def _row(word: str, rows: dict[str, int], is_tag: bool) -> int:
    """A rare form of a long word stands for its root, and a hashtag for the word that ends it."""
    if word in rows or len(word) > 30:
        return rows.get(word, UNKNOWN)
    if is_tag:
        roots = [word[start:] for start in range(1, len(word) - 3)]
    else:
        roots = [word[:end] for end in range(len(word) - 1, max(len(word) - 3, _SHORTEST_ROOT), -1)]
    return next((rows[root] for root in roots if root in rows), UNKNOWN)


def _size(number: Number, written: str) -> int:
    if number.value % 1:
        return SHAPES.index("decimal")
    if len(written) == 4 and written.isdigit() and 1800 <= number.value <= 2100:
        return SHAPES.index("year")
    size = sum(number.value >= step for step in (1, 2, 10, 100, 1000, 1000, 100_000))
    return ZERO + size
