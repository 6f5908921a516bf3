import warnings

import numpy as np
import pytest
from scipy import stats

from tidings.errors import UsageError
from tidings.stats import correlations
from tidings.stats.correlations import COEFFICIENTS, LEVELS, count_topics, draw, interval, paired_p

SCIPY = (stats.pearsonr, stats.spearmanr, stats.kendalltau)


def matrices(seed, shape=(7, 6), missing=0.15):
    """Whole numbers, so that ties are many and exact."""
    generator = np.random.default_rng(seed)
    human = generator.integers(1, 5, shape).astype(float)
    metric = human + generator.integers(-2, 3, shape)
    for scores in (metric, human):
        scores[generator.random(shape) < missing] = np.nan
    return metric, human


def textbook(metric, human, level, coefficient):
    def correlate(x, z):
        both = ~np.isnan(x + z)
        return coefficient(x[both], z[both])[0] if both.sum() > 1 else np.nan

    with warnings.catch_warnings(action="ignore"):
        if level == "system":
            return correlate(np.nanmean(metric + 0 * human, axis=1), np.nanmean(human + 0 * metric, axis=1))
        return np.nanmean([correlate(x, z) for x, z in zip(metric.T, human.T, strict=True)])


def resampled(scores, draws, row):
    return scores.repeat(draws.systems[row].astype(int), 0).repeat(draws.topics[row].astype(int), 1)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seed", range(4))
def test_every_draw_agrees_with_scipy_on_the_resampled_matrices(level, seed):
    metric, human = matrices(seed)
    draws = draw(human.shape, 8, seed=seed)
    expected = [
        [
            textbook(resampled(metric, draws, row), resampled(human, draws, row), level, each)
            for row in range(9)
        ]
        for each in SCIPY
    ]
    np.testing.assert_allclose(LEVELS[level](metric, human, draws), expected, atol=1e-12)


@pytest.mark.parametrize(("level", "their_level"), [("system", "system"), ("summary", "input")])
@pytest.mark.filterwarnings("ignore")
def test_intervals_equal_those_of_nlpstats_under_the_same_draws(level, their_level):
    nlpstats = pytest.importorskip("nlpstats.correlations", reason="needs nlpstats, from the test extra")
    metric, human = matrices(9, missing=0)
    draws = draw(human.shape, 30)
    for coefficient, drawn in zip(COEFFICIENTS, LEVELS[level](metric, human, draws), strict=True):
        rows = iter(range(1, 31))

        def replay(both, rows=rows, **_):
            row = next(rows)
            return [resampled(scores, draws, row) for scores in both]

        theirs = nlpstats.bootstrap(metric, human, their_level, coefficient, replay, n_resamples=30)
        assert interval(drawn) == pytest.approx(theirs[:2])
        assert drawn[0] == pytest.approx(nlpstats.correlate(metric, human, their_level, coefficient))


@pytest.mark.parametrize("level", LEVELS)
def test_neither_blocks_nor_scale_change_a_result(level, monkeypatch):
    metric, human = matrices(1)
    draws = draw(human.shape, 20)
    whole = LEVELS[level](metric, human, draws)
    monkeypatch.setattr(correlations, "_CELLS_AT_ONCE", 100)
    for changed in (metric * 1e-200, metric * 1e200, metric + 1e6):
        np.testing.assert_allclose(LEVELS[level](changed, human, draws), whole, atol=1e-7)


def test_means_that_differ_only_by_rounding_are_tied():
    metric = np.array([[0.1, 0.2], [0.3, 0.0], [0.15, 0.15]])
    assert np.isnan(LEVELS["system"](metric, np.array([[1.0, 1], [2, 2], [3, 3]]), draw((3, 2), 0))).all()


def test_skipped_topics_are_counted_by_cause():
    metric = np.array([[1, 1, 5, 1], [2, 2, 5, np.nan], [3, 3, 5, np.nan]])
    human = np.array([[1.0, 4, 1, 1], [2, 4, 2, 2], [3, 4, 3, 3]])
    assert count_topics(metric, human)._asdict() == {
        "used": 1,
        "metric_tied": 1,
        "human_tied": 1,
        "too_few": 1,
    }
    assert LEVELS["summary"](metric, human, draw(human.shape, 0)).ravel() == pytest.approx([1, 1, 1])


def test_draws_are_seeded_and_resample_only_what_is_asked():
    draws = draw((5, 9), 50, "topics", seed=3)
    assert (draws.systems == 1).all() and (draws.topics.sum(axis=1) == 9).all() and (draws.topics > 1).any()
    assert (draws.topics == draw((5, 9), 50, "topics", seed=3).topics).all()
    with pytest.raises(UsageError, match="resamples"):
        draw((5, 9), -1)


def test_the_paired_test_finds_a_better_metric_and_seldom_an_equal_one():
    generator, draws = np.random.default_rng(0), draw((10, 20), 200, "topics")

    def p(first_noise, second_noise):
        human = generator.normal(size=(10, 20))
        metrics = (human + generator.normal(0, noise, human.shape) for noise in (first_noise, second_noise))
        return paired_p(*(LEVELS["summary"](metric, human, draws)[0] for metric in metrics))

    assert p(0.5, 2) < 0.05
    assert p(0, 0) == 1
    assert sum(p(1, 1) < 0.05 for _ in range(100)) <= 10
