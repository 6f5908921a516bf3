"""What each character outside ASCII is to a token, as a table that is compiled into the kernels."""

import unicodedata

import numpy as np

from tidings.metrics.rouge.kernels.machine import Bits, kernel

SPACE, SEPARATOR, IGNORED, LETTER, ALONE, MARK = range(6)

# Scripts that put no spaces between words: each character, with its marks, is a token.
_UNSPACED = (
    *("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "HENTAIGANA", "BOPOMOFO", "YI "),
    *("THAI", "LAO ", "KHMER", "MYANMAR", "TAI ", "NEW TAI", "JAVANESE", "BALINESE", "TANGUT", "NUSHU"),
)
_INVISIBLE = ("VARIATION SELECTOR", "ARABIC TATWEEL", "MONGOLIAN FREE", "COMBINING GRAPHEME JOINER")
_TABLED = 0x20000  # above this are only ideographs, tags and private characters
_LAST_IDEOGRAPH, _TAGS = 0x3FFFF, 0xE0
_PAGE = 64


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if category in ("Cn", "Co", "Cs"):
        return SEPARATOR
    if character.isspace():
        return SPACE
    name = unicodedata.name(character, "TANGUT" if category == "Lo" else "")
    if (category in ("Cf", "Me") and name != "ZERO WIDTH SPACE") or name.startswith(_INVISIBLE):
        return IGNORED
    if category[0] == "M":
        return MARK
    if category[0] not in "LN" or name == "INFORMATION SOURCE":  # an emoji, though filed as a letter
        return SEPARATOR
    return ALONE if category != "Nd" and name.startswith(_UNSPACED) else LETTER


def _entry(character: str) -> int:
    """The kind in the top byte; below it, up to seven bytes of the folded form, unless that is the same."""
    kind = _kind(character)
    if kind < LETTER:
        return kind << 56
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", character).casefold())
    folded = folded.replace("i\u0307", "i")  # the capital dotted I of Turkish
    if folded == character or len(folded.encode()) > 7 or any(_kind(part) < LETTER for part in folded):
        return kind << 56
    return _kind(folded[-1] if kind != MARK else character) << 56 | int.from_bytes(folded.encode(), "little")


_PAGES, _PAGE_OF = np.unique(
    np.array([_entry(chr(point)) for point in range(_TABLED)], dtype=np.uint64).reshape(-1, _PAGE),
    axis=0,
    return_inverse=True,
)
_ENTRIES, _PAGE_STARTS = _PAGES.ravel(), (_PAGE_OF.ravel() * _PAGE).astype(np.int32)
_FORM = np.uint64((1 << 56) - 1)


@kernel
def describe(point: int) -> tuple[int, Bits]:
    """A code point's kind, and the bytes of its folded form (0 if it is unchanged)."""
    if point >= _TABLED:
        kind = ALONE if point <= _LAST_IDEOGRAPH else IGNORED if point >> 12 == _TAGS else SEPARATOR
        return kind, np.uint64(0)
    entry = _ENTRIES[_PAGE_STARTS[point // _PAGE] + point % _PAGE]
    return entry >> 56, entry & _FORM
