"""From UTF-8 to words, and from words to ids."""

import numpy as np

from tidings.metrics.rouge.kernels import ALL, GOLDEN, HALF, ONE, ZERO, Array, Integer, kernel

# The kinds of character. One that stands ALONE is a word; a MARK joins the letter before it.
UNKNOWN, SEPARATOR, IGNORED, LETTER, ALONE, MARK = range(6)
COMPOSES = 8  # added to the kind of a character that Unicode's NFC may join to the one before

END = 0xFF  # follows each text; it is no byte of UTF-8
UNSEEN, DROPPED = -2, -1  # in place of a word's new id
_NEWLINE = ord("\n")
_GROWTH = 8  # no character is more than this many times longer once it is folded
_MOST_UNKNOWN = 1 << 14
_PAIR = np.uint64(0xF8 << 56)  # no byte of UTF-8 is this high


@kernel
def _decode(utf8: Array, at: np.uint64) -> tuple[int, np.uint64]:
    """The code point outside ASCII that starts here, and where the next one starts."""
    size = 2 + (utf8[at] >= 0xE0) + (utf8[at] >= 0xF0)
    point = utf8[at] & (0x7F >> size)
    for following in range(at + ONE, at + np.uint64(size)):
        point = point << 6 | utf8[following] & 0x3F
    return point, at + np.uint64(size)


@kernel
def split(utf8: Array, count: int, kinds: Array, forms: Array, ascii_forms: Array) -> tuple[Array, ...]:
    """Fold the words of `count` texts into their compared forms. Word k is `folded[edges[k] : edges[k + 1]]`.

    Also gives each line's first word, each text's first line, the texts that have a character which COMPOSES,
    and the UNKNOWN code points that were met. If there are any of those, the rest is void.
    """
    folded, edges = np.empty(_GROWTH * len(utf8), np.uint8), np.empty(len(utf8) + 2, np.uint32)
    lines, texts = np.empty((utf8 == _NEWLINE).sum() + count + 1, np.int64), np.zeros(count + 1, np.int64)
    composes, unknown = np.zeros(count, np.bool_), np.empty(_MOST_UNKNOWN, np.int32)
    edges[0] = lines[0] = line = text = unknown_count = 0
    at, size, word, inside, after_alone = ZERO, ZERO, ZERO, ZERO, ALL  # `inside` a word: 1 or 0
    while text < count and unknown_count < _MOST_UNKNOWN:
        # This loop has no branch on the kind of character, which would be mispredicted at every word.
        while ascii_forms[utf8[at]] != END:
            for _ in range(8):  # so that the compiler unrolls it, which saves up to a third
                letter = ascii_forms[utf8[at]]
                if letter == END:
                    break
                is_letter = np.uint64(letter != 0)
                folded[size], edges[word + ONE] = letter, size
                word += np.uint64(inside > is_letter)
                at, size, inside = at + ONE, size + is_letter, is_letter
        edges[word + ONE] = size
        if utf8[at] == _NEWLINE or utf8[at] == END:
            word, inside, line = word + inside, ZERO, line + 1
            lines[line], texts[text + 1] = word, line
            text, at = text + (utf8[at] == END), at + ONE
            continue
        follows_alone = at == after_alone
        point, at = _decode(utf8, at)
        kind, form = kinds[point] % COMPOSES, forms[point]
        composes[text] |= kinds[point] >= COMPOSES
        if kind == UNKNOWN:
            unknown[unknown_count], unknown_count = point, unknown_count + 1
        elif kind in (SEPARATOR, ALONE):
            word, inside = word + inside, ZERO
        elif kind != LETTER and follows_alone:  # it belongs to the word that was just ended
            word, kind = word - ONE, ALONE
        elif kind != LETTER and not inside:
            continue
        while form:
            folded[size], size, form, inside = form & np.uint64(0xFF), size + ONE, form >> np.uint64(8), ONE
        edges[word + ONE] = size
        if kind == ALONE:
            word, inside, after_alone = word + ONE, ZERO, at
    edges, lines = edges[: word + ONE], lines[: line + 1]
    return folded, edges, lines, texts, composes.nonzero()[0], unknown[:unknown_count]


@kernel
def _piece(blocks: Array, start: Integer, end: Integer) -> np.uint64:
    """Up to eight bytes of a word as one number. `blocks` is the folded text, eight bytes to a number."""
    block, shift = np.uint64(start >> 3), np.uint64(8 * (start & 7))
    eight = blocks[block] >> shift | blocks[block + ONE] << ONE << (np.uint64(63) - shift)
    return np.uint64(eight & ALL >> np.uint64(64 - 8 * min(end - start, 8)))


@kernel
def _put(key: np.uint64, keys: Array) -> tuple[np.uint64, bool]:
    """A key's slot in a hash table, and whether it is new. A free slot holds 0."""
    slot = (key * GOLDEN >> HALF) * np.uint64(len(keys)) >> HALF
    # One test for "neither free nor this key" is nearly always false, so the branch is predicted.
    while min(keys[slot], keys[slot] ^ key):
        slot = (slot + ONE) % np.uint64(len(keys))
    is_new, keys[slot] = keys[slot] == 0, key
    return slot, is_new


@kernel
def find_slots(folded: Array, edges: Array, keys: Array, used: Integer, slots: Array) -> int:
    """Put words in a table, and note each one's slot. Gives the slots then used, or -1 if it got half full.

    A word's first eight bytes are their own key. With each further piece, the key is the slots of the start
    and of that piece, so two different words never share one. Long words are listed and finished
    afterwards, since a branch on each word's length would cost more than all the rest.
    """
    blocks, long_words, longer = folded.view(np.uint64), np.empty_like(slots), ZERO
    for word in range(len(slots)):
        start, end = np.int64(edges[word]), np.int64(edges[word + 1])
        long_words[longer], key = word, _piece(blocks, start, end)
        slots[word], is_new = _put(key, keys)
        used, longer = used + is_new, longer + np.uint64(end - start > 8)
        if 2 * used > len(keys):
            return -1
    for long_word in long_words[:longer]:
        start, end = np.int64(edges[long_word]), np.int64(edges[long_word + 1])
        for rest in range(start + 8, end, 8):
            piece, piece_is_new = _put(_piece(blocks, rest, end), keys)
            key = _PAIR | np.uint64(slots[long_word]) << np.uint64(29) | piece
            slots[long_word], is_new = _put(key, keys)
            used += piece_is_new + is_new
            if 2 * used > len(keys):
                return -1
    return int(used)


@kernel
def identify(folded: Array, edges: Array) -> tuple[Array, int]:
    """An id for each word, which is its slot in a new table; and the size of that table."""
    ids, size = np.empty(len(edges) - 1, np.uint32), max(min(4 * len(edges), 4096), len(edges) * 3 // 4)
    while find_slots(folded, edges, np.zeros(size, np.uint64), np.int64(0), ids) < 0:
        size *= 2
    return ids, size


@kernel
def renumber(ids: Array) -> int:
    """Replace a few ids from a large range by small ones, in place, and give a bound on those."""
    keys = np.zeros(4 * len(ids) + 1, np.uint64)
    for at in range(len(ids)):
        ids[at] = _put(np.uint64(ids[at]) + ONE, keys)[0]
    return len(keys)


@kernel
def unseen_words(slots: Array, new_ids: Array) -> list[int]:
    """The first word in each slot whose new id is UNSEEN."""
    words = []
    for word, slot in enumerate(slots):
        if new_ids[slot] == UNSEEN:
            new_ids[slot] = DROPPED
            words.append(word)
    return words


@kernel
def translate(slots: Array, lines: Array, new_ids: Array) -> Array:
    """Give each word its new id, in place. Those that are DROPPED go, and their lines move up."""
    kept = first = ZERO
    for line in range(1, len(lines)):
        for word in range(first, np.uint64(lines[line])):
            slots[kept] = new = new_ids[slots[word]]
            kept += np.uint64(new != DROPPED)
        first, lines[line] = np.uint64(lines[line]), kept
    return slots[:kept]
