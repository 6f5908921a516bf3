from math import log

import pytest

import tidings


def value(spec, candidate, references, **options):
    return tidings.score([candidate], [references], spec, **options)[spec].value[0]


def test_term_pyramid_is_equation_4():
    references = ["The bridges and the bridge.", "A bridge, a river.", "The river.", "The school."]
    bridge, river, school = log(4) / log(4 / 2 + 1), log(3) / log(4 / 2 + 1), log(2) / log(4 / 1 + 1)
    expected = (bridge + school) / (bridge + river + school)
    assert value("term-pyramid", "Schools by the bridge were shut", references) == pytest.approx(expected)


@pytest.mark.parametrize("spec", ["term-pyramid", "term-pyramid(bigrams=true)"])
def test_repeating_gains_nothing(spec):
    references = ["Storm floods river town.", "River storm."]
    assert value(spec, "Storm hits river. " * 5, references) == value(spec, "Storm hits river.", references)
    assert value(spec, "storm " * 50, references) == value(spec, "storm", references)


def test_bigrams_reward_order():
    spec, reference = "term-pyramid(bigrams=true)", ["storm floods town"]
    assert value(spec, "storm floods town", reference) == 1
    assert value(spec, "town floods storm", reference) == pytest.approx(3 / 5)


def test_a_jackknife_is_the_mean_over_leaving_each_reference_out():
    a, b, c = "storm floods town", "storm shuts bridge", "river floods school"
    folds = [value("term-pyramid", "storm floods", fold) for fold in ([a, b], [a, c], [b, c])]
    assert value("term-pyramid", "storm floods", [a, b, c], combine="jackknife") == pytest.approx(
        sum(folds) / 3
    )


def test_references_of_stop_words_are_named():
    with pytest.warns(tidings.TidingsWarning, match="only stop words"):
        assert value("term-pyramid", "the of and", ["the of and"]) == 0


def test_rouge_mix_is_a_weighted_mean():
    pair = "the bridges were shut on Monday", ["the bridge was shut by police on Monday"]
    rouge = tidings.score([pair[0]], [pair[1]], ["rouge-1", "rouge-2", "rouge-su4"], stem=True).values()
    assert value("rouge-mix", *pair, stem=True) == pytest.approx(sum(each.recall[0] for each in rouge) / 3)
    one, two, _ = (each.f[0] for each in rouge)
    assert value("rouge-mix(r2=3,su4=0,part=f)", *pair, stem=True) == pytest.approx((one + 3 * two) / 4)
    with pytest.raises(tidings.UsageError, match="above 0"):
        value("rouge-mix(r1=0,r2=0,su4=0)", *pair)
