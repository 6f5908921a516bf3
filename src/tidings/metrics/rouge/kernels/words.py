"""From UTF-8 to words, and from words to ids."""

import numpy as np

from tidings.metrics.rouge.kernels import Array, Integer, count_ones, kernel, leading_zeros, trailing_zeros

# The kinds of character. One that stands ALONE is a word; a MARK joins the letter before it.
UNKNOWN, SEPARATOR, IGNORED, LETTER, ALONE, MARK = range(6)
COMPOSES = 8  # added to the kind of a character that Unicode's NFC may join to the one before

END = 0xFF  # follows each text; it is no byte of UTF-8
BLOCK = 64  # bytes that may be read at once, so as many must follow the last text
_NEWLINE, _TEXT_END, _SPACE = ord("\n"), ord("\v"), ord(" ")
_GROWTH = 8  # no character is more than this many times longer once it is folded
_MOST_UNKNOWN = 1 << 14
UNSEEN, DROPPED = -2, -1  # in place of a word's new id
_GOLDEN, _ONE, _ALL = np.uint64(0x9E3779B97F4A7C15), np.uint64(1), ~np.uint64(0)
_EACH_BYTE, _HIGH_BITS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
_GATHER = np.uint64(0x0002040810204081)  # multiplies the high bits of eight bytes into the top one
_PAIR = np.uint64(0xF8 << 56)  # no byte of UTF-8 is this high


@kernel
def _decode(data: Array, at: int) -> tuple[int, int]:
    """The code point outside ASCII that starts here, and where the next one starts."""
    size = 2 + (data[at] >= 0xE0) + (data[at] >= 0xF0)
    point = data[at] & (0x7F >> size)
    for following in range(at + 1, at + size):
        point = point << 6 | data[following] & 0x3F
    return point, at + size


@kernel
def _fold_ascii(data: Array, as_written: bool) -> Array:
    """Lower the ASCII letters and zero the separators, in a loop without branches that can be vectorized."""
    folded = np.empty(len(data), np.uint8)
    for at in range(len(data)):
        byte = data[at]
        small = np.uint8(byte | 0x20)
        is_letter = (np.uint8(small - ord("a")) < 26) & (not as_written)
        is_visible = np.uint8(byte - ord("!")) < 94
        is_digit = np.uint8(byte - ord("0")) < 10
        is_kept = is_digit | (byte == _NEWLINE) | (byte >= 0x80) | (is_visible & as_written)
        folded[at] = small if is_letter else byte if is_kept else np.uint8(0)
    return folded


@kernel
def _copy_ascii(data: Array, blocks: Array, at: int, folded: Array, size: int) -> int:
    """Copy the run of ASCII that starts here, and give its length. `blocks` is `data` in eights."""
    block = np.uint64(at >> 3)
    high = blocks[block] & _HIGH_BITS << np.uint64(8 * (at & 7))
    while not high:
        block += _ONE
        high = blocks[block] & _HIGH_BITS
    length = 8 * np.int64(block) + trailing_zeros(high) // 8 - at
    # Copying whole vectors of 32 bytes is quicker, and the excess is overwritten.
    for offset in range(np.uint64((length + 31) // 32 * 32)):
        folded[np.uint64(size) + offset] = data[np.uint64(at) + offset]
    return int(length)


@kernel
def _fold(data: Array, count: int, kinds: Array, forms: Array) -> tuple[Array, Array, Array]:
    """Copy `count` texts with their words in the compared form, and only zeros and line ends between those.

    Also gives the texts that have a character which COMPOSES, and the UNKNOWN code points that were met.
    """
    blocks, folded = data[: len(data) // 8 * 8].view(np.uint64), np.empty(_GROWTH * len(data), np.uint8)
    composes, unknown = np.zeros(count, np.bool_), np.empty(_MOST_UNKNOWN, np.int32)
    at = size = text = unknown_count = 0
    after_alone = -1
    while text < count and unknown_count < _MOST_UNKNOWN:
        length = _copy_ascii(data, blocks, at, folded, size) if data[at] < 0x80 else 0
        at, size = at + length, size + length
        if data[at] == END:
            folded[size], at, size, text = _TEXT_END, at + 1, size + 1, text + 1
            continue
        point, at = _decode(data, at)
        kind, form = kinds[point] % COMPOSES, forms[point]
        composes[text] |= kinds[point] >= COMPOSES
        if kind == UNKNOWN:
            unknown[unknown_count], unknown_count = point, unknown_count + 1
        elif kind == MARK and size == after_alone:
            kind, size = ALONE, size - 1
        elif kind == IGNORED or (kind == MARK and (size == 0 or folded[size - 1] <= _SPACE)):
            continue
        elif kind in (SEPARATOR, ALONE):
            folded[size], size = 0, size + 1
        while form:
            folded[size], size, form = form & np.uint64(0xFF), size + 1, form >> np.uint64(8)
        if kind == ALONE:
            folded[size], size, after_alone = 0, size + 1, size + 1
    end = (size // BLOCK + 2) * BLOCK
    folded[size:end] = 0
    return folded[:end], np.nonzero(composes)[0], unknown[:unknown_count]


@kernel
def _bytes_from(folded: Array, least: Integer) -> Array:
    """A bit for each byte, in numbers of BLOCK bits: whether it is `least` or more."""
    blocks = folded.view(np.uint64)
    bits = np.empty(len(blocks), np.uint8)
    for at in range(len(blocks)):
        raised = (blocks[at] & ~_HIGH_BITS) + _EACH_BYTE * np.uint64(0x80 - least)
        reached = (raised | blocks[at]) & _HIGH_BITS
        bits[at] = reached * _GATHER >> np.uint64(56)
    return bits.view(np.uint64)


@kernel
def split(utf8: Array, count: int, as_written: bool, kinds: Array, forms: Array) -> tuple[Array, ...]:
    """What `_fold` gives; where each word starts and ends; each line's first word; each text's first line."""
    folded, composing, unknown = _fold(_fold_ascii(utf8, as_written), count, kinds, forms)
    # A bit for each byte: whether a word starts or ends there, and whether a line ends there.
    all_changes, all_line_ends = _bytes_from(folded, np.int64(_SPACE)), _bytes_from(folded, np.int64(1))
    inside, found, line, text = np.uint64(0), 0, 0, 0
    for block, letters in enumerate(all_changes):
        all_line_ends[block] &= ~letters
        all_changes[block], inside = letters ^ (letters << _ONE | inside), letters >> np.uint64(63)
        found, line = found + count_ones(all_changes[block]), line + count_ones(all_line_ends[block])
    edges = np.empty(found, np.uint32)
    lines, texts = np.zeros(line + 1, np.int64), np.zeros(count + 1, np.int64)
    found = line = 0
    for block in range(len(all_changes)):
        changes, line_ends = all_changes[block], all_line_ends[block]
        while line_ends:
            line += 1
            lines[line] = (found + count_ones(changes & (line_ends ^ (line_ends - _ONE)))) // 2
            texts[text + 1] = line
            text += folded[BLOCK * block + trailing_zeros(line_ends)] == _TEXT_END
            line_ends &= line_ends - _ONE
        for edge in range(np.uint64(found), np.uint64(found + count_ones(changes))):
            edges[edge], changes = BLOCK * block + trailing_zeros(changes), changes & (changes - _ONE)
        found += count_ones(all_changes[block])
    return folded, composing, unknown, edges.reshape(-1, 2), lines, texts


@kernel
def _piece(blocks: Array, start: Integer, end: Integer) -> np.uint64:
    """Up to eight bytes of a word as one number. `blocks` is the folded text, eight bytes to a number."""
    block, shift = np.uint64(start >> 3), np.uint64(8 * (start & 7))
    eight = blocks[block] >> shift | blocks[block + np.uint64(1)] << np.uint64(1) << (np.uint64(63) - shift)
    return np.uint64(eight & _ALL >> np.uint64(64 - 8 * min(end - start, 8)))


@kernel
def _put(key: np.uint64, keys: Array) -> tuple[np.uint64, bool]:
    """A key's slot in a hash table, and whether it is new. The size is a power of two; 0 is a free slot."""
    slot = key * _GOLDEN >> np.uint64(leading_zeros(np.uint64(len(keys))) + 1)
    # One test for "neither free nor this key" is nearly always false, so the branch is predicted.
    while min(keys[slot], keys[slot] ^ key):
        slot = slot + _ONE & np.uint64(len(keys) - 1)
    is_new, keys[slot] = keys[slot] == 0, key
    return slot, is_new


@kernel
def find_slots(folded: Array, edges: Array, keys: Array, used: Integer, slots: Array, spare: Array) -> int:
    """Put words in a table, and note each one's slot. Gives the slots then used, or -1 if it got half full.

    A word's first eight bytes are their own key. With each further piece, the key is the slots of the start
    and of that piece, so two different words never share one. Long words are listed in `spare` and finished
    afterwards, since a branch on each word's length would cost more than all the rest.
    """
    blocks, longer = folded.view(np.uint64), np.uint64(0)
    for word in range(len(edges)):
        start, end = np.int64(edges[word, 0]), np.int64(edges[word, 1])
        spare[longer], key = word, _piece(blocks, start, end)
        slots[word], is_new = _put(key, keys)
        used, longer = used + is_new, longer + np.uint64(end - start > 8)
        if 2 * used > len(keys):
            return -1
    for at in range(longer):
        long_word = spare[at]
        start, end = np.int64(edges[long_word, 0]), np.int64(edges[long_word, 1])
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
    ids, spare, size = np.empty(len(edges), np.uint32), np.empty(len(edges), np.uint32), 16
    while size < max(min(4 * len(edges), 4096), len(edges) // 2):
        size *= 2
    while find_slots(folded, edges, np.zeros(size, np.uint64), np.int64(0), ids, spare) < 0:
        size *= 2
    return ids, size


@kernel
def renumber(ids: Array) -> int:
    """Replace a few ids from a large range by small ones, in place, and give a bound on those."""
    keys = np.zeros(1 << (64 - leading_zeros(np.uint64(2 * len(ids) + 1))), np.uint64)
    for at in range(len(ids)):
        ids[at] = _put(np.uint64(ids[at]) + _ONE, keys)[0]
    return len(keys)


@kernel
def spell_unseen(folded: Array, edges: Array, slots: Array, new_ids: Array) -> tuple[Array, Array]:
    """The slots whose new id is UNSEEN, and their words, each followed by a space."""
    unseen, spelled = np.empty(len(slots), np.uint32), np.empty(len(folded), np.uint8)
    count = size = 0
    for word, slot in enumerate(slots):
        if new_ids[slot] == UNSEEN:
            new_ids[slot], unseen[count] = DROPPED, slot
            for at in range(edges[word, 0], edges[word, 1]):
                spelled[size] = folded[at]
                size += 1
            spelled[size] = _SPACE
            count, size = count + 1, size + 1
    return unseen[:count], spelled[:size]


@kernel
def translate(slots: Array, lines: Array, new_ids: Array) -> Array:
    """Give each word its new id, in place. Those that are DROPPED go, and their lines move up."""
    kept = first = np.uint64(0)
    for line in range(1, len(lines)):
        for word in range(first, np.uint64(lines[line])):
            slots[kept] = new = new_ids[slots[word]]
            kept += np.uint64(new != DROPPED)
        first, lines[line] = np.uint64(lines[line]), kept
    return slots[:kept]
