import math

import polars as pl
import pytest

from tidings.gold.readability import FORMULAS, TextCounts, compare_readability, count_text


def counts(*posts):
    return count_text(pl.Series(posts, dtype=pl.String))


def test_counts_of_a_worked_example():
    found = counts("The dogs ran home. Evacuation in Canada https://a.example @port", "12 boats #sank", "🌊")
    # Evacuation has five syllables and Canada three. Spache's list also lacks "sank".
    assert found == TextCounts(
        3, 10, 16, 43, polysyllables=2, complex_words=1, not_dale_chall=2, not_spache=3
    )
    assert found.short


def test_grades_of_a_worked_example():
    sample = TextCounts(
        5, 100, 150, 450, polysyllables=12, complex_words=10, not_dale_chall=20, not_spache=30
    )
    expected = [9.91, 12, 9.18, 7.7865, 9.765, 12.4, 5.539]
    assert [sample.grade(name) for name in FORMULAS] == pytest.approx(expected)
    assert not sample.short


def test_easy_text_takes_the_other_branches():
    sample = TextCounts(10, 100, 120, 400, 5, 5, not_dale_chall=5, not_spache=5)
    assert (sample.grade("Dale-Chall"), sample.grade("Linsear Write")) == pytest.approx((1.2855, 4.5))


def test_formulas_beside_py_readability_metrics():
    peer = pytest.importorskip("readability.scorers", reason="needs py-readability-metrics")
    from readability.text.analyzer import AnalyzerStatistics

    ours = TextCounts(7, 130, 201, 612, 15, 11, 33, 41)
    names = "sentences words syllables letters poly_syllable_words gunning_complex dale_chall_complex"
    theirs = AnalyzerStatistics(
        dict(zip((f"num_{n}" for n in names.split()), vars(ours).values(), strict=False))
    )
    for name in ("Gunning Fog", "Coleman-Liau", "Dale-Chall", "ARI", "Linsear Write"):
        scorer = getattr(peer, name.replace(" ", "").replace("-", ""))
        assert ours.grade(name) == pytest.approx(scorer(theirs).score().score)
    # The library has 0.38 where Kincaid has 0.39.
    gap = ours.grade("Flesch-Kincaid") - peer.FleschKincaid(theirs).score().score
    assert gap == pytest.approx(0.01 * ours.sentence_length)


def test_no_words_give_no_grade():
    assert counts().grade("ARI") is None
    assert counts("🌊", "").grade("ARI") is None


def test_t_tests_against_their_formulas():
    # Gunning Fog is 0.4 times the sentence length here: 4, 8, 12 against 8, 16, 24.
    pairs = [tuple(TextCounts(1, n * k, n * k, n * k, 0, 0, 0, 0) for k in (1, 2)) for n in (10, 20, 30)]
    correlations, contrasts = compare_readability(pairs)
    fog = next(contrast for contrast in contrasts if contrast.formula == "Gunning Fog")
    assert (fog.all_posts, fog.gold, fog.gold_harder) == pytest.approx((8, 16, 3))
    assert (fog.t, fog.paired_t) == pytest.approx((8 / math.sqrt(80 / 3), 8 / (4 / math.sqrt(3))))
    assert (len(correlations), correlations[0].r) == (21, pytest.approx(1))
    assert compare_readability(pairs[:2]) == ((), ())
