import pytest

from tidings.gold.syllables import syllables


@pytest.mark.parametrize(
    ("word", "count"),
    [("Earthquake", 2), ("area", 3), ("fire", 2), ("evacuation", 5), ("police", 2), ("hundred", 2)],
)
def test_words_of_the_dictionary(word, count):
    assert syllables(word) == count


@pytest.mark.parametrize(("word", "count"), [("1,200", 1), ("zorbaked", 2), ("area-zorb", 4)])
def test_words_that_it_lacks(word, count):
    assert syllables(word) == count
