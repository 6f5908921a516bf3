"""Viterbi's account against every possible one."""

from itertools import product

import numpy as np
import pytest

from tidings.facts import history
from tidings.facts.history import COSTS, Reports, weigh


@pytest.mark.parametrize("measure", ["dead", "missing", "magnitude"])
@pytest.mark.parametrize("seed", range(8))
def test_no_account_is_cheaper(measure, seed):
    rng = np.random.default_rng(seed)
    sizes = rng.choice([2.0, 5.0, 6.0, 40.0], 7)
    reports = Reports(
        sizes, sizes, sizes, rng.uniform(0.3, 1.5, 7), np.zeros(7), rng.random(7) < 0.2, np.arange(7.0)
    )
    values, said = np.unique(sizes, return_inverse=True)
    disagreement, changes = history.disagreement(measure, reports), history.changes(measure, values)

    def cost(adopted):
        state, total = -1, 0
        for at, adopts in enumerate(adopted):
            if adopts and state != said[at]:
                change = COSTS.first if state < 0 else changes[state, said[at]]
                total += min(change, COSTS.correction) if reports.corrects[at] and state >= 0 else change
                state = said[at]
            total += disagreement[at, state]
        return total

    assert weigh(measure, reports, 5, {}).costs.min() == pytest.approx(
        min(map(cost, product([0, 1], repeat=7)))
    )
