"""The weighted LCS of ROUGE-W (Lin 2004, section 4)."""

import math

import numpy as np

from tidings.metrics.rouge.kernels.machine import (
    ONE,
    Doubles,
    Ids,
    Masks,
    allocate,
    at,
    clear,
    is_null,
    kernel,
    release,
    view,
)
from tidings.metrics.rouge.kernels.workspace import Text, Workspace


@kernel
def _next_row(token: int, others: Ids, size: int, powers: Doubles, row: Doubles, ups: Masks) -> None:
    """Advance a row of (score, run) cells, and set a bit of `ups` where a trace would go up."""
    left = diagonal = diagonal_run = 0.0
    for column in range(size):
        up, up_run = row[2 * column], row[2 * column + 1]
        if others[column] == token:
            # Rounding decides ties between paths, so this order of operations is part of the result.
            left = diagonal + powers[int(diagonal_run) + 1] - powers[int(diagonal_run)]
            row[2 * column + 1] = diagonal_run + 1
        else:
            ups[column >> 6] |= np.uint64(up >= left) << (column & 63)
            left = max(up, left)
            row[2 * column + 1] = 0
        row[2 * column] = left
        diagonal, diagonal_run = up, up_run


@kernel
def _mark_path(tokens: Ids, size: int, others: Ids, other_size: int, space: Workspace) -> bool:
    """Only the first row of each band of the table is kept. The trace fills a band again on reaching it."""
    band = min(size, 12 * int(math.sqrt(size)))
    bands, cells, width = (size + band - 1) // band, 2 * other_size, (other_size >> 6) + 1
    memory = allocate(8 * ((bands + 1) * cells + band * width))
    if is_null(memory):
        return False
    rows, powers = view(memory, np.float64), view(space.wide, np.float64)
    ups = view(at(rows, (bands + 1) * cells), np.uint64)
    clear(rows, cells)
    position, column = size - 1, other_size - 1
    for step in range(1 - bands, bands):
        current = bands - 1 - abs(step)
        top, row = current * band, at(rows, (current + 1) * cells)
        for cell in range(cells):
            row[cell] = rows[current * cells + cell]
        clear(ups, band * width)
        for offset in range(min(band, size - top)):
            _next_row(tokens[top + offset], others, column + 1, powers, row, at(ups, offset * width))
        while step >= 0 and position >= top and column >= 0:
            if tokens[position] == others[column]:
                space.marks[position] = 1
                position, column = position - 1, column - 1
            elif ups[(position - top) * width + (column >> 6)] >> (column & 63) & ONE:
                position -= 1
            else:
                column -= 1
    release(memory)
    return True


@kernel
def mark_weighted(candidate: Text, tokens: Ids, size: int, weight: float, space: Workspace) -> bool:
    """As `mark_union`, where a run of k matches is worth k ** weight."""
    powers = view(space.wide, np.float64)
    for run in range(size + 1):
        powers[run] = float(run) ** weight
    clear(space.marks, size)
    for line in range(candidate.line_count):
        first, end = candidate.lines[line], candidate.lines[line + 1]
        if not _mark_path(tokens, size, at(candidate.tokens, first), end - first, space):
            return False
    return True
