"""What each character outside ASCII is to a token, in tables that the tokenizer's kernel reads."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import numpy as np

from tidings.metrics.rouge.kernels import Array
from tidings.metrics.rouge.kernels.words import ALONE, COMPOSES, END, IGNORED, LETTER, MARK, SEPARATOR

# Scripts that put no spaces between words: each character, with its marks, is a token.
_UNSPACED = (
    *("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "HENTAIGANA", "BOPOMOFO", "YI "),
    *("THAI", "LAO ", "KHMER", "MYANMAR", "TAI ", "NEW TAI", "JAVANESE", "BALINESE", "TANGUT", "NUSHU"),
)
_INVISIBLE = ("VARIATION SELECTOR", "ARABIC TATWEEL", "MONGOLIAN FREE", "COMBINING GRAPHEME JOINER")
_FIRST_IDEOGRAPH = 0x20000  # from here on there are only ideographs, tags and private characters
_LAST_IDEOGRAPH, _TAGS = 0x3FFFF, 0xE0
_LONGEST_FORM = 7  # bytes


def _kind(character: str) -> int:
    point, category = ord(character), unicodedata.category(character)
    if point >= _FIRST_IDEOGRAPH:
        return ALONE if point <= _LAST_IDEOGRAPH else IGNORED if point >> 12 == _TAGS else SEPARATOR
    if category in ("Cn", "Co", "Cs"):
        return SEPARATOR
    name = unicodedata.name(character, "TANGUT" if category == "Lo" else "")
    if (category in ("Cf", "Me") and name != "ZERO WIDTH SPACE") or name.startswith(_INVISIBLE):
        return IGNORED
    if category[0] == "M":
        return MARK
    if category[0] not in "LN" or name == "INFORMATION SOURCE":  # an emoji, though filed as a letter
        return SEPARATOR
    return ALONE if category != "Nd" and name.startswith(_UNSPACED) else LETTER


def _folded(character: str) -> tuple[int, str]:
    """The kind and the compared form of a character of a Unicode token."""
    kind = _kind(character)
    if kind < LETTER:
        return kind, ""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", character).casefold())
    folded = folded.replace("i\u0307", "i")  # the capital dotted I of Turkish
    if len(folded.encode()) > _LONGEST_FORM or any(_kind(part) < LETTER for part in folded):
        return kind, character
    return kind if kind == MARK else _kind(folded[-1]), folded


def _described(character: str, mode: str) -> tuple[int, str]:
    if mode == "ascii" and not character.isascii():
        return SEPARATOR, ""
    if mode == "whitespace":
        is_control = character < " " or character == "\x7f"
        return (SEPARATOR, "") if character.isspace() or is_control else (LETTER, character)
    kind, form = _folded(character)
    return kind + COMPOSES * (kind == MARK or "\u1100" <= character <= "\u11ff"), form  # or a part of Hangul


@cache
def character_tables(mode: str) -> tuple[Array, Array, Array]:
    """By code point: its kind, and its compared form as UTF-8 with the first byte lowest.

    The third is by byte: the form of an ASCII letter, 0 for a separator, or END for a line break or the rest.
    """
    ascii_forms = np.full(256, END, np.uint8)
    ascii_forms[:128] = [ord(_described(chr(byte), mode)[1] or "\0") for byte in range(128)]
    ascii_forms[ord("\n")] = END
    return np.zeros(0x110000, np.uint8), np.zeros(0x110000, np.uint64), ascii_forms


def describe(points: Iterable[int], mode: str, kinds: Array, forms: Array) -> None:
    """Fill in the tables for code points as they are met. Describing them all would take a second."""
    for point in set(points):
        kind, form = _described(chr(point), mode)
        forms[point] = int.from_bytes(form.encode(), "little")
        kinds[point] = kind  # last, as another thread may be reading
