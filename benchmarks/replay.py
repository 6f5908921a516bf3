"""Whole streams given to `update` in slices: the key facts that reach the reader, and what else does.

Needs the semantic extra. The shipped reader learned from the open events, so give --readers to score them.
"""

import tempfile
from itertools import pairwise
from pathlib import Path

import labelled
import numpy as np
import ruler
from timing import parser, show

import tidings
from tidings.documents import Documents


def replay(arguments, event, slices, words):
    table = labelled.stream(arguments.data, event).table
    ends = np.linspace(0, table.height, slices + 1).astype(int)
    with tempfile.TemporaryDirectory() as folder, ruler.unseen_by(arguments.readers, event):
        updates = [
            tidings.update(Documents.of(table[start:end]), Path(folder, "state"), words)
            for start, end in pairwise(ends)
            if end > start
        ]
    lines = [line for update in updates for line in update.lines]
    shares, errors = ruler.judge_lines(arguments.data, event, lines)
    given = {}
    for figure in (figure for update in updates for figure in update.changed if figure.scope is None):
        given.setdefault(figure.name, []).append(figure.value)
    swings = sum(
        value in values[:at] and value != values[at - 1]
        for values in given.values()
        for at, value in enumerate(values)
    )
    if arguments.errors:
        print(
            *(f"{event}, {slices} slices: {error}" for error in errors if not error.startswith("stale")),
            sep="\n",
        )
    return shares, len(lines), (swings, sum(map(len, given.values())))


def main():
    options = parser(__doc__)
    options.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth event")
    options.add_argument("--errors", action="store_true", help="list each error")
    ruler.add_readers(options)
    arguments = options.parse_args()
    events = labelled.events(arguments.data, "open")[:: arguments.every][: 1 if arguments.quick else None]
    names = "key facts", "vital", "printable", "repeats"

    def row(slices, words):
        shares, lines, swings = zip(
            *(replay(arguments, event, slices, words) for event in events), strict=True
        )
        means = (ruler.mean_share(each[name] for each in shares) for name in names)
        return slices, words, round(np.mean(lines)), *means, ruler.pooled_share(swings)

    show(
        ["slices", "words each", "lines", *names, "figures that swing back"],
        (row(*each) for each in ((6, 250), (50, 100))),
    )


if __name__ == "__main__":
    main()
