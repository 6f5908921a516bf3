"""Longest common subsequences, 64 reference positions at a time (Crochemore et al. 2001; Hyyrö 2004).

A column of the usual table is one bit a row: 0 where the length grows. A stripe is 64 rows, swept across
the whole candidate; only its carries pass to the next stripe.
"""

import numpy as np

from tidings.metrics.rouge.kernels.machine import (
    ALL,
    ONE,
    ZERO,
    Bits,
    Ids,
    Masks,
    allocate,
    apart,
    at,
    clear,
    count_ones,
    is_null,
    kernel,
    leading_zeros,
    low_bits,
    release,
    view,
)
from tidings.metrics.rouge.kernels.workspace import Text, Workspace


@kernel
def _set_masks(tokens: Ids, rows: int, masks: Masks) -> None:
    for row in range(rows):
        masks[tokens[row]] |= ONE << row


@kernel
def _clear_masks(tokens: Ids, rows: int, masks: Masks) -> None:
    for row in range(rows):
        masks[tokens[row]] = 0


@kernel
def _next_column(column: Bits, matches: Bits, carry: Bits) -> tuple[Bits, Bits]:
    matched = column & matches
    total = column + matched + carry
    return total | (column ^ matched), (matched | (column & ~total)) >> 63


@apart
def lcs_length(candidate: Text, reference: Text, space: Workspace) -> int:
    tokens, masks, carries = candidate.tokens, space.masks, space.marks
    clear(carries, candidate.size)
    length = 0
    for top in range(0, reference.size, 64):
        rows = min(reference.size - top, 64)
        _set_masks(at(reference.tokens, top), rows, masks)
        column = ALL
        for position in range(candidate.size):
            column, carry = _next_column(column, masks[tokens[position]], carries[position])
            carries[position] = carry
        length += count_ones(~column)
        _clear_masks(at(reference.tokens, top), rows, masks)
    return length


@apart
def _sweep(candidate: Text, masks: Masks, stops: Masks, carries: Masks, linked: bool) -> None:
    """For each candidate token, the rows at which a trace leaves its column: a match, or a growth.

    Where stripes are `linked`, each has a bit a column in `carries`, and the next stripe's follow.
    """
    passed_on = at(carries, (candidate.size >> 6) + 1)
    for line in range(candidate.line_count):
        column = ALL
        for position in range(candidate.lines[line], candidate.lines[line + 1]):
            matches = masks[candidate.tokens[position]]
            carry = carries[position >> 6] >> (position & 63) & ONE if linked else ZERO
            column, carry = _next_column(column, matches, carry)
            stops[position] = matches | ~column
            if linked:
                passed_on[position >> 6] |= carry << (position & 63)


@apart
def _trace(candidate: Text, masks: Masks, stops: Masks, rows: int, cursors: Ids) -> Bits:
    """Trace each candidate line back through one stripe, and give the rows that any of them matched."""
    marked = ZERO
    for line in range(candidate.line_count):
        above, first, position = low_bits(rows), candidate.lines[line], np.int64(cursors[line])
        while position > first and stops[position - 1] & above:
            position -= 1
            above = ALL >> leading_zeros(stops[position] & above)
            matched = masks[candidate.tokens[position]] & (above ^ above >> 1)
            marked |= matched
            above ^= matched
        cursors[line] = position
    return marked


@kernel
def mark_union(candidate: Text, tokens: Ids, size: int, space: Workspace) -> bool:
    """Mark the tokens of a reference line that are in its LCS with any candidate line. False without memory.

    The LCS is ROUGE-1.5.5's: from the ends, take a match; else drop the reference's token if that is free.
    """
    stripes, width = (size + 63) >> 6, (candidate.size >> 6) + 1
    memory = allocate(8 * (stripes + 1) * width)
    if is_null(memory):
        return False
    carries, stops, cursors = view(memory, np.uint64), space.wide, space.narrow
    clear(carries, (stripes + 1) * width)
    for line in range(candidate.line_count):
        cursors[line] = candidate.lines[line + 1]
    # Down the stripes to learn their carries, then up again, sweeping each anew to trace through it.
    for step in range(1 - stripes, stripes):
        stripe = stripes - 1 - abs(step)
        top, rows = 64 * stripe, min(size - 64 * stripe, 64)
        _set_masks(at(tokens, top), rows, space.masks)
        _sweep(candidate, space.masks, stops, at(carries, stripe * width), stripes > 1)
        if step >= 0:
            marked = _trace(candidate, space.masks, stops, rows, cursors)
            for row in range(rows):
                space.marks[top + row] = marked >> row & ONE
        _clear_masks(at(tokens, top), rows, space.masks)
    release(memory)
    return True
