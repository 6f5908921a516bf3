"""Viterbi's path against every possible one."""

from itertools import product

import numpy as np
import pytest

from tidings.facts import history
from tidings.facts.history import COSTS, weigh
from tidings.facts.witnesses import REPORT


@pytest.mark.parametrize("measure", ["dead", "missing", "magnitude"])
@pytest.mark.parametrize("seed", range(8))
def test_no_path_is_cheaper(measure, seed):
    rng = np.random.default_rng(seed)
    sizes = rng.choice([2.0, 5.0, 6.0, 40.0], 7)
    reports = np.zeros(7, dtype=REPORT)
    reports["size"] = reports["lowest"] = reports["highest"] = sizes
    reports["weight"], reports["corrects"], reports["hours"] = (
        rng.uniform(0.3, 1.5, 7),
        rng.random(7) < 0.2,
        range(7),
    )
    values, said = np.unique(sizes, return_inverse=True)
    disagreement, changes = history.disagreement(measure, reports), history.changes(measure, values)

    def cost(adopted):
        state, total = -1, 0
        for at, adopts in enumerate(adopted):
            if adopts and state != said[at]:
                change = COSTS.first if state < 0 else changes[state, said[at]]
                total += min(change, COSTS.correction) if reports["corrects"][at] and state >= 0 else change
                state = said[at]
            total += disagreement[at, state]
        return total

    assert weigh(measure, reports, 5, {}).costs.min() == pytest.approx(
        min(map(cost, product([0, 1], repeat=7)))
    )
