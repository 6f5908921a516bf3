import random

import pytest

from tidings.metrics.english import seem_foreign, tokenized_sentences


def words(text):
    return [["-" * word.denied + word.stem for word in each.words] for each in tokenized_sentences(text)]


@pytest.mark.parametrize(
    ("typed", "tokenized"),
    [
        ("The mayor didn't go. It’s (very) late.", "the mayor did n't go . it 's -LRB- very -RRB- late ."),
        ("Twenty-five of 1,200 homes, or 2%.", "25 of 1200 homes , or two per cent"),
        ('"Roads can\'t open."\r\nRain falls', "roads ca n't open . rain falls ."),
    ],
)
def test_spelling_and_tokenization_make_no_difference(typed, tokenized):
    assert tokenized_sentences(typed) == tokenized_sentences(tokenized)


def test_abbreviations_and_decimals_do_not_end_a_sentence():
    assert words("Dr. Lee left the U.S. base at 4.5 km. Rain fell.") == [
        ["dr", "lee", "left", "base", "4.5", "km"],
        ["rain", "fell"],
    ]


def test_a_denial_reaches_to_the_end_of_its_clause():
    assert words("Water is not safe, police warn.") == [["water", "-safe", "polic", "warn"]]
    assert words("Not only roads shut.") == [["road", "shut"]]


def test_any_text_gives_short_sentences_whose_words_are_among_their_tokens():
    generator = random.Random(0)
    bits = ["rain", " ", ".", "\n", "n't", "1,2", "'", "🌊", "мост", "\ud800", "\0", "twenty-", "one", "a."]
    for text in ["rain " * 1100, *("".join(generator.choices(bits, k=40)) for _ in range(200))]:
        for each in tokenized_sentences(text):
            assert len(each.tokens) <= 101 and 0 <= each.words[-1].place < len(each.tokens)


def test_terse_english_is_not_taken_for_another_language():
    assert not seem_foreign(tokenized_sentences("Dam bursts"))
    assert seem_foreign(tokenized_sentences("Le pont est fermé et la rivière monte. " * 5))
