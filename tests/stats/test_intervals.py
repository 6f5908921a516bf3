import numpy as np
import pytest
import scipy.stats

from tidings import UsageError
from tidings.stats.intervals import bootstrap_mean, bootstrap_means

VALUES = np.random.default_rng(5).exponential(size=(3, 60))


def test_against_scipy():
    found = bootstrap_mean(VALUES[0], resamples=20_000)
    expected = scipy.stats.bootstrap(VALUES[:1], np.mean, n_resamples=20_000, method="percentile", rng=1)
    assert found.mean == VALUES[0].mean()
    assert found[1:] == pytest.approx(tuple(expected.confidence_interval), abs=0.01)


def test_a_rows_interval_does_not_depend_on_its_neighbours():
    assert bootstrap_means(VALUES, seed=3) == [bootstrap_mean(row, seed=3) for row in VALUES]


def test_one_value_and_none():
    assert bootstrap_mean([0.25]) == (0.25, 0.25, 0.25)
    with pytest.raises(UsageError, match="some values"):
        bootstrap_mean([])
