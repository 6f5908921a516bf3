import numpy as np
import pytest
from scipy import stats

from tidings.stats.discrimination import Separation, agreement, separate


def test_anova_and_tukey_agree_with_scipy_on_groups_of_unequal_size():
    scores = np.random.default_rng(0).normal(np.arange(6)[:, None] * 0.45, 1, (6, 14))
    scores[1, :5] = scores[4, :2] = np.nan
    groups = [row[~np.isnan(row)] for row in scores]
    found, tukey, pairs = separate(scores), stats.tukey_hsd(*groups), np.triu_indices(6, 1)
    assert (found.f, found.p) == pytest.approx(tuple(stats.f_oneway(*groups)))
    assert found.verdicts.tolist() == (np.sign(tukey.statistic) * (tukey.pvalue < 0.05))[pairs].tolist()
    counts = [np.abs(separate(scores, test).verdicts).sum() for test in ("bonferroni", "tukey", "lsd")]
    assert 0 < counts[0] <= counts[1] < counts[2] < 15


def test_scores_without_variance():
    assert separate(np.full((3, 7), 0.1)).verdicts.tolist() == [0, 0, 0]
    assert separate(np.array([[0.1] * 3, [0.2] * 3])).verdicts.tolist() == [-1]
    assert separate(np.array([[0.1], [0.2]])) is None


def test_each_pair_is_one_kind_of_agreement():
    metric = Separation(0, 0, np.array([1, -1, 0, 1, -1, 1, 0, 1]))
    human = Separation(0, 0, np.array([1, -1, 0, 0, 0, 0, -1, -1]))
    assert agreement(metric, human) == (2, 1, 3, 1, 1)
