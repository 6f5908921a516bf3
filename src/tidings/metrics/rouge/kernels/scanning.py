"""From UTF-8 to the places of words and lines, a block of bytes at a time."""

from tidings.metrics.rouge.kernels.characters import ALONE, IGNORED, LETTER, MARK, SPACE, describe
from tidings.metrics.rouge.kernels.machine import (
    ONE,
    ZERO,
    Bytes,
    Ids,
    Longs,
    at,
    block_translator,
    bytes_within,
    count_ones,
    kernel,
    leading_zeros,
    load_word,
    low_bits,
    store_word,
    trailing_zeros,
)
from tidings.metrics.rouge.protocol import ASCII, BLOCK, END, UNICODE, WHITESPACE

BLANK, NEWLINE = ord(" "), ord("\n")
_HANGUL_JAMO = 0x11

_keep_alphanumerics = block_translator(("a", "z", "a"), ("A", "Z", "a"), ("0", "9", "0"), ("\n", "\n", "\n"))
_keep_visible = block_translator(("!", "~", "!"), ("\n", "\n", "\n"))
_outside_ascii = bytes_within(0x80, 0xFF)
_in_word = bytes_within(BLANK + 1, 0xFF)
_newlines = bytes_within(NEWLINE, NEWLINE)
_ends = bytes_within(END, END)


@kernel
def find_texts(buffer: Bytes, count: int, starts: Longs) -> None:
    """Fill `starts[0 .. count]` with where each text begins."""
    starts[0] = position = 0
    for text in range(count):
        while _ends(at(buffer, position)) == ZERO:
            position += BLOCK
        position += trailing_zeros(_ends(at(buffer, position))) + 1
        starts[text + 1] = position


@kernel
def fold(text: Bytes, mode: int, folded: Bytes) -> tuple[int, int]:
    """Copy one text with its words in their compared form, and only blanks and newlines between them.

    Gives the copy's length, and the number of characters that `protocol.NOTED` describes.
    """
    read = written = noted = 0
    after_alone = -1
    while True:
        if mode == WHITESPACE:
            _keep_visible(at(text, read), at(folded, written))
        else:
            _keep_alphanumerics(at(text, read), at(folded, written))
        others = _outside_ascii(at(text, read))
        if others == ZERO:
            read, written = read + BLOCK, written + BLOCK
            continue
        read, written = read + trailing_zeros(others), written + trailing_zeros(others)
        while text[read] >= 0x80:
            if text[read] == END:
                return written, noted
            size = 2 + (text[read] >= 0xE0) + (text[read] >= 0xF0)
            point = text[read] & (0x7F >> size)
            for following in range(1, size):
                point = point << 6 | text[read + following] & 0x3F
            kind, form = describe(point)
            if mode == ASCII:
                noted += LETTER <= kind < MARK
                kind = SPACE
            elif mode == UNICODE:
                noted += kind == MARK or point >> 8 == _HANGUL_JAMO
            elif kind != SPACE:
                kind, form = LETTER, ZERO
            if form == ZERO:
                form = load_word(text, read) & low_bits(8 * size)
            read += size
            if kind == MARK and written == after_alone:
                written, kind = written - 1, ALONE
            elif kind == IGNORED or (kind == MARK and (written == 0 or folded[written - 1] <= BLANK)):
                continue
            elif kind < LETTER or kind == ALONE:
                folded[written] = BLANK
                written += 1
            if kind >= LETTER:
                store_word(folded, written, form)
                written += 8 - (leading_zeros(form) >> 3)
            if kind == ALONE:
                folded[written] = BLANK
                after_alone = written = written + 1


@kernel
def find_words(folded: Bytes, first: int, end: int, edges: Ids, lines: Ids) -> tuple[int, int]:
    """Note where each word of `folded[first:end]` starts and stops, and how many come before each line.

    Gives the numbers of words and of lines. Lines without words are left out.
    """
    for padding in range(0, BLOCK, 8):
        store_word(folded, end + padding, ZERO)
    found = line_count = lines[0] = 0
    inside = ZERO
    for block in range(first, end + 1, BLOCK):
        letters = _in_word(at(folded, block))
        changes = letters ^ (letters << 1 | inside)
        inside = letters >> 63
        newlines = _newlines(at(folded, block))
        while newlines:
            before = (found + count_ones(changes & (newlines ^ (newlines - ONE)))) >> 1
            line_count += before > lines[line_count]
            lines[line_count] = before
            newlines &= newlines - ONE
        while changes:
            edges[found] = block + trailing_zeros(changes)
            found += 1
            changes &= changes - ONE
    words = found >> 1
    line_count += words > lines[line_count]
    lines[line_count] = words
    return words, line_count
