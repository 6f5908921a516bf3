from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse, stats

from tidings.summarizers.default.cover import cover
from tidings.summarizers.default.strands import Strand


@pytest.mark.parametrize("seed", range(5))
def test_choices_are_those_of_a_plain_greedy_on_poisson_tails(seed):
    generator = np.random.default_rng(seed)
    held = (generator.random((40, 30)) < 0.2).astype(float)
    expected, quality = generator.exponential(1.5, 30), generator.random(40)
    rows, lengths = np.arange(40), np.full(40, 10)

    plain, said = [], np.zeros(30)
    for _ in range(6):
        gains = held @ stats.poisson.sf(said, expected) * quality
        gains[plain] = -1
        plain.append(gains.argmax())
        said += held[plain[-1]]

    strand = Strand("", 1, rows, sparse.csr_array(held), expected, 1 - np.exp(-expected), lengths, quality)
    unlike = SimpleNamespace(rows=rows, to=lambda unit: np.zeros(40))
    gate = SimpleNamespace(admit=lambda unit, _: unit, record=lambda unit: None)
    assert [choice.unit for choice in cover([strand], unlike, lengths, 60, 1, gate)] == plain
