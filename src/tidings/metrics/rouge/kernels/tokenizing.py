"""From the texts of one item (a candidate and its references) to token ids."""

from typing import NamedTuple

import numpy as np

from tidings.metrics.rouge import protocol
from tidings.metrics.rouge.kernels.interning import intern_word, power_of_two
from tidings.metrics.rouge.kernels.lexicon import MEMO_BYTES, reduce_word
from tidings.metrics.rouge.kernels.machine import (
    Bytes,
    Doubles,
    Ids,
    Longs,
    Masks,
    allocate,
    apart,
    at,
    clear,
    inlined,
    is_null,
    kernel,
    view,
)
from tidings.metrics.rouge.kernels.scanning import find_words, fold
from tidings.metrics.rouge.kernels.workspace import Text

_MOST_MEMOS = 1 << 14


class Tokenizer(NamedTuple):
    mode: int
    stem: int
    stopwords: bool
    memo_count: int
    memos: Bytes  # also the start of the tokenizer's memory: null if there was none, else to be released
    edges: Ids  # where each word starts and stops in `folded`
    tokens: Ids
    lines: Ids
    folded: Bytes
    spare: Bytes


@kernel
def new_tokenizer(plan: Doubles, item_bytes: int, all_bytes: int) -> Tokenizer:
    """Room for the worst case of items of up to `item_bytes`, with their ENDs. Little of it is touched."""
    stem, stopwords = int(plan[protocol.STEM]), plan[protocol.STOPWORDS] != 0
    memo_count = min(power_of_two(all_bytes >> 3), _MOST_MEMOS) if stem or stopwords else 0
    words = item_bytes + 2
    letters = protocol.FOLDED_GROWTH * item_bytes + 2 * protocol.BLOCK
    memory = allocate(MEMO_BYTES * memo_count + 20 * words + 2 * letters)
    if not is_null(memory):
        clear(memory, MEMO_BYTES * memo_count)
    edges = view(at(memory, MEMO_BYTES * memo_count), np.int32)
    tokens, lines, folded = at(edges, 2 * words), at(edges, 3 * words), view(at(edges, 5 * words), np.uint8)
    mode = int(plan[protocol.TOKENS])
    return Tokenizer(
        mode, stem, stopwords, memo_count, memory, edges, tokens, lines, folded, at(folded, letters)
    )


@kernel
def scan(
    tokenizer: Tokenizer, text: Bytes, letters: int, words: int, lines: int
) -> tuple[int, int, int, int]:
    """Find a text's words, after so many letters, words and line starts of others.

    Gives the text's numbers of those three, and of the characters that `fold` noted.
    """
    length, noted = fold(text, tokenizer.mode, at(tokenizer.folded, letters))
    edges, starts = at(tokenizer.edges, 2 * words), at(tokenizer.lines, lines)
    word_count, line_count = find_words(tokenizer.folded, letters, letters + length, edges, starts)
    return length, word_count, line_count + 1, noted


@inlined
def _as_scanned(tokenizer: Tokenizer, word: int) -> tuple[Bytes, int]:
    start = tokenizer.edges[2 * word]
    return at(tokenizer.folded, start), tokenizer.edges[2 * word + 1] - start


@inlined
def word_at(tokenizer: Tokenizer, word: int) -> tuple[Bytes, int]:
    """A scanned word as it is compared, and its length: 0 for a stop word."""
    letters, length = _as_scanned(tokenizer, word)
    if tokenizer.memo_count == 0:
        return letters, length
    stem, stopwords = tokenizer.stem, tokenizer.stopwords
    return reduce_word(
        letters, length, stem, stopwords, tokenizer.memos, tokenizer.memo_count, tokenizer.spare
    )


@kernel
def text_at(tokenizer: Tokenizer, places: Longs, text: int) -> Text:
    """`places` holds the numbers of words and of line starts that come before each text of the item."""
    lines = at(tokenizer.lines, places[2 * text + 1])
    line_count = places[2 * text + 3] - places[2 * text + 1] - 1
    size = lines[line_count] - lines[0]  # the first line starts at 0; subtracting widens the type
    return Text(at(tokenizer.tokens, places[2 * text]), size, lines, line_count)


@apart
def identify(tokenizer: Tokenizer, text: Text, first_word: int, table: Masks, slots: int) -> None:
    """Fill in the ids of a scanned text. Stop words leave it, so its lines move up."""
    if tokenizer.memo_count == 0:
        for word in range(text.size):
            letters, length = _as_scanned(tokenizer, first_word + word)
            text.tokens[word] = intern_word(letters, length, table, slots)
        return
    kept = word = 0
    for line in range(1, text.line_count + 1):
        end = text.lines[line]
        while word < end:
            letters, length = word_at(tokenizer, first_word + word)
            word += 1
            if length:
                text.tokens[kept] = intern_word(letters, length, table, slots)
                kept += 1
        text.lines[line] = kept
