import numpy as np
import pytest
from scipy import stats

from tidings.stats.significance import corrected, differences, paired_permutation, paired_t


@pytest.mark.parametrize(("size", "error"), [(2, 1e-12), (7, 1e-12), (13, 1e-12), (15, 0.02)])
def test_against_scipy(size, error):
    first, second = np.random.default_rng(size).normal(size=(2, size)).round(1)
    gaps = differences(first, second)
    assert paired_t(gaps) == pytest.approx(stats.ttest_rel(first, second).pvalue)
    exact = stats.permutation_test((gaps,), np.mean, permutation_type="samples", n_resamples=np.inf)
    assert paired_permutation(gaps) == pytest.approx(exact.pvalue, abs=error)


@pytest.mark.parametrize("size", [1, 5, 100])
def test_identical_systems_give_one(size):
    gaps = differences(np.full(size, 0.1 + 0.2), np.full(size, 0.3))
    assert paired_t(gaps) == paired_permutation(gaps) == 1


def test_a_sampled_p_is_never_zero():
    assert paired_permutation(np.ones(100), resamples=999) == 1 / 1000


def test_corrections():
    raw = [0.04, 0.01, 0.03, 0.6, 0.005]
    assert corrected(raw) == pytest.approx([0.09, 0.04, 0.09, 0.6, 0.025])
    assert corrected(raw, "bonferroni") == pytest.approx([0.2, 0.05, 0.15, 1, 0.025])
    assert corrected(raw, "fdr") == pytest.approx(stats.false_discovery_control(raw))
    assert corrected(raw, "none").tolist() == raw
    assert len(corrected([])) == 0
