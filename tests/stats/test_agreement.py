import math
import random

import pytest

from tidings.stats.agreement import cohen_kappa, krippendorff_alpha


def test_alpha_gives_krippendorffs_worked_example():
    # Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": four observers, twelve units.
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    items = [[answer for answer in item if answer != "."] for item in zip(*observers, strict=True)]
    assert krippendorff_alpha(items, "12345") == pytest.approx(0.743, abs=5e-4)
    assert krippendorff_alpha(items, "12345", ordinal=True) == pytest.approx(0.815, abs=5e-4)


@pytest.mark.parametrize("seed", range(5))
def test_kappa_is_scikit_learns(seed):
    from sklearn.metrics import cohen_kappa_score

    chance = random.Random(seed)
    pairs = [(chance.choice("aab"), chance.choice("abc")) for _ in range(40)] + [("a", "a")] * 9 * seed
    assert cohen_kappa(pairs) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))


@pytest.mark.parametrize("pairs", [[], [("a", "a")] * 3])
def test_without_variation_neither_is_defined(pairs):
    assert math.isnan(cohen_kappa(pairs))
    assert math.isnan(krippendorff_alpha(pairs, "ab"))
