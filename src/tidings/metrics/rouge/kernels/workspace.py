"""A tokenized text, and the memory in which the measures compare two."""

from typing import NamedTuple

import numpy as np

from tidings.metrics.rouge.kernels.machine import Bytes, Ids, Masks, at, clear, kernel, view


class Text(NamedTuple):
    tokens: Ids
    size: int
    lines: Ids  # line k is tokens[lines[k] : lines[k + 1]]
    line_count: int


class Workspace(NamedTuple):
    """`masks` and `counts` are all zeros between measures. The rest is scratch."""

    slots: int  # every id is below this
    table: Masks  # by id
    masks: Masks  # by id
    counts: Ids  # by id
    firsts: Ids  # two for each id
    wide: Masks  # a double or bit mask for each token
    narrow: Ids  # two integers for each token
    marks: Bytes  # a byte for each token


@kernel
def workspace_bytes(slots: int, tokens: int) -> int:
    return 28 * slots + 17 * tokens


@kernel
def clear_workspace(memory: Bytes, slots: int) -> None:
    """Prepare new memory for any workspace of up to `slots`."""
    clear(memory, 12 * slots)


@kernel
def lay_out(memory: Bytes, most_slots: int, slots: int, tokens: int) -> Workspace:
    """Divide memory that has room for `most_slots`."""
    rest = at(memory, 28 * most_slots)
    return Workspace(
        slots,
        view(at(memory, 12 * most_slots), np.uint64),
        view(memory, np.uint64),
        view(at(memory, 8 * most_slots), np.int32),
        view(at(memory, 20 * most_slots), np.int32),
        view(rest, np.uint64),
        view(at(rest, 8 * tokens), np.int32),
        at(rest, 16 * tokens),
    )
