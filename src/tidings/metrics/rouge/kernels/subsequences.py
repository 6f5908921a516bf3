"""ROUGE-L, Lsum and W. The arguments are those of `ngrams`.

Longest common subsequences are found 64 reference positions at a time (Crochemore et al. 2001; Hyyrö 2004).
A column of the usual table is one bit a row: 0 where the length grows. A stripe is 64 rows, swept across
the whole candidate; only its carries pass to the next stripe.
"""

import math
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from tidings.metrics.rouge.kernels import ALL, ONE, ZERO, Array, kernel


def _count_leading_zeros(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The processor's instruction, since numba has no `int.bit_length`."""
    return builder.ctlz(arguments[0], context.get_constant(types.boolean, False))


_leading_zeros: Any = intrinsic(lambda context, bits: (types.uint64(types.uint64), _count_leading_zeros))


@kernel
def _flip_masks(stripe: Array, masks: Array) -> None:
    """Give each token a bit for each row where it stands. A second call clears them again."""
    for row, token in enumerate(stripe):
        masks[token] ^= ONE << np.uint64(row)


@kernel
def _next_column(column: np.uint64, matches: np.uint64, carry: np.uint64) -> tuple[np.uint64, np.uint64]:
    matched = column & matches
    total = column + matched + carry
    return total | (column ^ matched), (matched | (column & ~total)) >> np.uint64(63)


@kernel
def lcs(ids: Array, starts: Array, size: int, pairs: Array, counts: Array) -> None:
    masks, all_carries = np.zeros(size, np.uint64), np.empty(len(ids), np.uint64)
    for pair, (one, other) in enumerate(pairs):
        ours, theirs = ids[starts[one] : starts[one + 1]], ids[starts[other] : starts[other + 1]]
        carries = all_carries[: len(ours)]
        carries[:] = 0
        for top in range(0, len(theirs), 64):
            _flip_masks(theirs[top : top + 64], masks)
            column = ALL
            for position in range(len(ours)):
                column, carries[position] = _next_column(column, masks[ours[position]], carries[position])
            _flip_masks(theirs[top : top + 64], masks)
        # A carry leaves the last stripe wherever the length grows.
        counts[pair, 0], counts[pair, 1], counts[pair, 2] = carries.sum(), len(ours), len(theirs)


@kernel
def _sweep(ours: Array, lines: Array, masks: Array, stops: Array, carries: Array, stripe: int) -> None:
    """For each candidate token, the rows at which a trace leaves its column: a match, or a growth.

    `carries` has a row for each stripe that follows another, with a bit for each column.
    """
    takes, gives = stripe > 0, stripe < len(carries)
    for line in range(len(lines) - 1):
        column = ALL
        for position in range(np.uint64(lines[line]), np.uint64(lines[line + 1])):
            word, bit, matches = position >> np.uint64(6), position & np.uint64(63), masks[ours[position]]
            carry = carries[stripe - 1, word] >> bit & ONE if takes else ZERO
            column, carry = _next_column(column, matches, carry)
            stops[position] = matches | ~column
            if gives:
                carries[stripe, word] |= carry << bit


@kernel
def _trace(ours: Array, lines: Array, masks: Array, stops: Array, rows: int, cursors: Array) -> np.uint64:
    """Trace each candidate line back through one stripe, and give the rows that any of them matched."""
    marked = ZERO
    for line in range(len(lines) - 1):
        above, position = ALL >> np.uint64(64 - rows), cursors[line]
        while position > lines[line] and stops[np.uint64(position - 1)] & above:
            position -= 1
            above = ALL >> _leading_zeros(stops[np.uint64(position)] & above)
            matched = masks[ours[np.uint64(position)]] & (above ^ above >> ONE)
            marked, above = marked | matched, above ^ matched
        cursors[line] = position
    return marked


@kernel
def _mark_union(ours: Array, lines: Array, theirs: Array, masks: Array, stops: Array, marks: Array) -> None:
    """Mark the tokens of a reference line that are in its LCS with any candidate line.

    The LCS is ROUGE-1.5.5's: from the ends, take a match; else drop the reference's token if that is free.
    """
    stripes = (len(theirs) + 63) // 64
    carries, cursors = np.zeros((stripes - 1, len(ours) // 64 + 1), np.uint64), lines[1:].copy()
    # Down the stripes to learn their carries, then up again, sweeping each anew to trace through it.
    for step in range(1 - stripes, stripes):
        stripe = stripes - 1 - abs(step)
        rows = theirs[64 * stripe : 64 * stripe + 64]
        _flip_masks(rows, masks)
        _sweep(ours, lines, masks, stops, carries, stripe)
        if step >= 0:
            marked = _trace(ours, lines, masks, stops, len(rows), cursors)
            for row in range(len(rows)):
                marks[64 * stripe + row] = marked >> np.uint64(row) & ONE
        _flip_masks(rows, masks)


@kernel
def _next_row(token: int, ours: Array, powers: Array, cells: Array, row: int, ups: Array, line: int) -> None:
    """Advance a row of (score, run) cells (Lin 2004, section 4), and note where a trace would go up."""
    left = diagonal = diagonal_run = 0.0
    for column in range(len(ours)):
        up, up_run = cells[row, column, 0], cells[row, column, 1]
        if ours[column] == token:
            # Rounding decides ties between paths, so this order of operations is part of the result.
            left = diagonal + powers[int(diagonal_run) + 1] - powers[int(diagonal_run)]
            cells[row, column, 1] = diagonal_run + 1
        else:
            ups[line, column] = up >= left
            left, cells[row, column, 1] = max(up, left), 0
        cells[row, column, 0] = left
        diagonal, diagonal_run = up, up_run


@kernel
def _mark_weighted(ours: Array, theirs: Array, powers: Array, marks: Array) -> None:
    """As `_mark_union`, for one candidate line, where a run of k matches is worth `powers[k]`.

    Only the first row of each band of the table is kept. The trace fills a band again on reaching it.
    """
    band = min(len(theirs), max(64, 4 * int(math.sqrt(len(theirs)))))
    bands = (len(theirs) + band - 1) // band
    cells, ups = np.zeros((bands + 1, len(ours), 2)), np.empty((band, len(ours)), np.bool_)
    position, column = len(theirs) - 1, len(ours) - 1
    for step in range(1 - bands, bands):
        current = bands - 1 - abs(step)
        top, reached = current * band, ours[: column + 1]
        for cell in range(len(ours)):
            cells[current + 1, cell, 0] = cells[current, cell, 0]
            cells[current + 1, cell, 1] = cells[current, cell, 1]
        for line in range(min(band, len(theirs) - top)):
            _next_row(theirs[top + line], reached, powers, cells, current + 1, ups, line)
        while step >= 0 and position >= top and column >= 0:
            if theirs[position] == ours[column]:
                marks[position] = True
                position, column = position - 1, column - 1
            elif ups[position - top, column]:
                position -= 1
            else:
                column -= 1


@kernel
def _add_hits(hits: float, line: Array, marks: Array, left: Array, weight: float) -> float:
    """Add a reference line's hits, and clear its marks. A mark is a hit while both texts have its token.

    With a weight, a run of k hits is worth k ** weight. As in the script, a clipped token does not end it.
    """
    run = 0.0
    for position, token in enumerate(line):
        hit, marks[position] = marks[position] & (left[0, token] > 0) & (left[1, token] > 0), False
        left[0, token], left[1, token], run = left[0, token] - hit, left[1, token] - hit, run + hit
        if weight and hit and not marks[position + 1]:
            hits, run = hits + run**weight, 0.0
    return hits if weight else hits + run


@kernel
def union_lcs(
    ids: Array, starts: Array, size: int, pairs: Array, lines: Array, texts: Array, weight: float, out: Array
) -> None:
    """Lsum; or with a weight W, whose sizes are still to be weighted.

    Line k is `ids[lines[k] : lines[k + 1]]`, and text t has the lines from `texts[t]` to `texts[t + 1]`. They
    hold the tokens that `starts` gives it, except under the script's byte limit.
    """
    longest = max([lines[line + 1] - lines[line] for line in range(len(lines) - 1)])
    powers = np.array([float(run) ** weight if weight else float(run) for run in range(longest + 1)])
    masks, left = np.zeros(size, np.uint64), np.zeros((2, size), np.int32)
    stops, marks = np.empty(len(ids), np.uint64), np.zeros(longest + 1, np.bool_)
    for pair, (one, other) in enumerate(pairs):
        for side, text in enumerate((one, other)):
            for token in ids[starts[text] : starts[text + 1]]:
                left[side, token] += 1
        ours = ids[lines[texts[one]] : lines[texts[one + 1]]]
        our_lines = lines[texts[one] : texts[one + 1] + 1] - lines[texts[one]]
        hits = total = 0.0
        for line in range(texts[other], texts[other + 1]):
            theirs = ids[lines[line] : lines[line + 1]]
            if len(theirs) and weight:
                for at in range(len(our_lines) - 1):
                    _mark_weighted(ours[our_lines[at] : our_lines[at + 1]], theirs, powers, marks)
            elif len(theirs):
                _mark_union(ours, our_lines, theirs, masks, stops, marks)
            hits, total = _add_hits(hits, theirs, marks, left, weight), total + powers[len(theirs)]
        out[pair, 0], out[pair, 1], out[pair, 2] = hits, starts[one + 1] - starts[one], total
        for side, text in enumerate((one, other)):
            for token in ids[starts[text] : starts[text + 1]]:
                left[side, token] = 0
