"""The functions that Python calls. `tidings.metrics.rouge.protocol` describes their arguments."""

import numpy as np

from tidings.metrics.rouge import protocol
from tidings.metrics.rouge.kernels.combining import combine
from tidings.metrics.rouge.kernels.interning import power_of_two
from tidings.metrics.rouge.kernels.machine import (
    Bytes,
    Doubles,
    Longs,
    allocate,
    at,
    clear,
    is_null,
    kernel,
    release,
    view,
)
from tidings.metrics.rouge.kernels.measuring import measure
from tidings.metrics.rouge.kernels.scanning import BLANK, NEWLINE, find_texts
from tidings.metrics.rouge.kernels.tokenizing import (
    Tokenizer,
    identify,
    new_tokenizer,
    scan,
    text_at,
    word_at,
)
from tidings.metrics.rouge.kernels.workspace import Workspace, clear_workspace, lay_out, workspace_bytes

_SPARSE_SLOTS = 1 << 12
_SHORT_DISTANCE = 100


@kernel
def _score_item(
    plan: Doubles,
    tokenizer: Tokenizer,
    places: Longs,
    references: int,
    space: Workspace,
    counts: Doubles,
    column: Doubles,
    stride: int,
) -> int:
    """Fill one column of the result."""
    views = int(plan[protocol.VIEWS])
    clear(space.table, space.slots)
    fewest, most = protocol.MOST_BYTES, 0
    for text in range((references + 1) * views):
        identify(tokenizer, text_at(tokenizer, places, text), places[2 * text], space.table, space.slots)
        size = text_at(tokenizer, places, text).size
        fewest, most = min(fewest, size) if text >= views else fewest, max(most, size)
    candidate, our_lines = text_at(tokenizer, places, 0), text_at(tokenizer, places, views - 1)
    column[protocol.CANDIDATE_WORDS * stride] = candidate.size
    column[protocol.FEWEST_REFERENCE_WORDS * stride] = fewest
    column[protocol.MOST_WORDS * stride] = most
    for index in range(int(plan[protocol.MEASURES])):
        kind, argument = (
            int(plan[protocol.FIRST_MEASURE + 2 * index]),
            plan[protocol.FIRST_MEASURE + 2 * index + 1],
        )
        if most > protocol.MOST_ALIGNED_WORDS and (
            kind >= protocol.LCS or not 0 <= argument <= _SHORT_DISTANCE
        ):
            return protocol.TOO_LONG
        for other in range(references):
            reference = text_at(tokenizer, places, (other + 1) * views)
            their_lines = text_at(tokenizer, places, (other + 2) * views - 1)
            hits, ours, theirs = measure(kind, argument, candidate, reference, our_lines, their_lines, space)
            if hits < 0:
                return protocol.OUT_OF_MEMORY
            counts[3 * other], counts[3 * other + 1], counts[3 * other + 2] = hits, ours, theirs
        weight = argument if kind == protocol.WEIGHTED_LCS else 1.0
        scores = combine(counts, references, int(plan[protocol.COMBINE]), weight, plan[protocol.ALPHA])
        row = at(column, (protocol.FIRST_SCORE + 3 * index) * stride)
        row[0], row[stride], row[2 * stride] = scores
    return protocol.SAW_EMPTY if candidate.size == 0 or fewest == 0 else 0


def score_texts(buffer: Bytes, plan: Doubles, sizes: Longs, items: int, result: Doubles) -> int:
    """`buffer` has the candidates, then `sizes[i]` references for each. A summary is VIEWS texts."""
    views = int(plan[protocol.VIEWS])
    texts, most_texts = items * views, 0
    for item in range(items):
        texts, most_texts = texts + sizes[item] * views, max(most_texts, (sizes[item] + 1) * views)
    index = allocate(8 * (texts + 5 * most_texts + 3))
    if is_null(index):
        return protocol.OUT_OF_MEMORY
    starts = view(index, np.int64)
    places, counts = at(starts, texts + 1), view(at(starts, texts + 2 * most_texts + 3), np.float64)
    find_texts(buffer, texts, starts)
    item_bytes, following = 0, items * views
    for item in range(items):
        first, following = following, following + sizes[item] * views
        size = starts[(item + 1) * views] - starts[item * views] + starts[following] - starts[first]
        item_bytes = max(item_bytes, size)
    tokenizer = new_tokenizer(plan, min(item_bytes, protocol.MOST_BYTES), starts[texts])
    memory, most_slots, most_words = allocate(1), 0, 0
    status = protocol.TOO_LONG if item_bytes > protocol.MOST_BYTES else 0
    status |= protocol.OUT_OF_MEMORY if is_null(tokenizer.memos) else 0
    following = items * views
    for item in range(items):
        if status >= protocol.TOO_LONG:
            break
        letters = words = lines = noted = places[0] = places[1] = 0
        for text in range((sizes[item] + 1) * views):
            start = starts[item * views + text if text < views else following + text - views]
            found = scan(tokenizer, at(buffer, start), letters, words, lines)
            letters, words, lines = letters + found[0], words + found[1], lines + found[2]
            places[2 * text + 2], places[2 * text + 3] = words, lines
            noted += found[3] if text % views == 0 else 0
        following += sizes[item] * views
        # A word takes one slot, and two more for each further eight bytes. Small tables are kept sparse.
        slots = power_of_two(max(words * 3 // 2 + letters // 4, min(4 * words, _SPARSE_SLOTS - 1)))
        if slots > most_slots or words >= most_words:
            most_slots, most_words = max(slots, most_slots), max(power_of_two(words), most_words)
            release(memory)
            memory = allocate(workspace_bytes(most_slots, most_words))
            if is_null(memory):
                status |= protocol.OUT_OF_MEMORY
                break
            clear_workspace(memory, most_slots)
        space = lay_out(memory, most_slots, slots, most_words)
        result[protocol.NOTED * items + item] = noted
        status |= protocol.SAW_NOTED * (noted > 0)
        status |= _score_item(plan, tokenizer, places, sizes[item], space, counts, at(result, item), items)
    release(memory)
    release(tokenizer.memos)
    release(index)
    return status


def spell_tokens(buffer: Bytes, plan: Doubles, sizes: Longs, texts: int, result: Doubles) -> int:
    """Write each text's tokens on a line, given each text's bytes. Gives the bytes written, or -1."""
    longest = total = 0
    for text in range(texts):
        longest, total = max(longest, sizes[text] + 1), total + sizes[text] + 1
    tokenizer, spelled = new_tokenizer(plan, longest, total), view(result, np.uint8)
    if is_null(tokenizer.memos):
        return -1
    read = written = 0
    for text in range(texts):
        for word in range(scan(tokenizer, at(buffer, read), 0, 0, 0)[1]):
            letters, length = word_at(tokenizer, word)
            for position in range(length):
                spelled[written + position] = letters[position]
            spelled[written + length] = BLANK
            written += length + 1
        spelled[written] = NEWLINE
        read, written = read + sizes[text] + 1, written + 1
    release(tokenizer.memos)
    return written
