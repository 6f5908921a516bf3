"""Expected bigram coverage, with a penalty on what has been said already."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tidings.summarizers.task import Method, Pick, Selection, Task


def _run(task: Task, settings: Mapping[str, Any]) -> Selection:
    units = task.units
    counts, _ = units.index.bigrams()
    held = counts.sign()
    expected = np.asarray(held.sum(axis=0))
    expected = 1 - np.exp(-expected * min(1, task.words / units.words.sum()))
    closest = np.zeros(len(units))
    free = np.ones(len(units), dtype=bool)
    room, picks = task.words, []
    while (free := free & (units.words <= room)).any():
        gain = (held @ expected + 1e-9) / units.words * (1.001 - closest) ** 2
        best = int(np.argmax(np.where(free, gain, -1)))
        picks.append(best)
        free[best] = False
        room -= units.words[best]
        expected[held[[best]].indices] = 0
        closest = np.maximum(closest, units.index.vectors @ units.index.vectors[[best]].toarray()[0])
    ordered = units.table.with_row_index()[picks].sort("time", "index")["index"]
    return Selection([Pick(unit) for unit in ordered])


BRIEF = Method("What matters most, said once.", _run)
