import random
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tidings import UsageError
from tidings.metrics.rouge.words import tokenize


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Café well-known $5 U.S. don’t a_b", "café well known 5 u s don t a b"),
        ("Cafe\u0301 МОСТ ΝΕΚΡΟΊ οδός Straße İzmir", "café мост νεκροί οδόσ strasse izmir"),
        ("ＲＯＡＤ１２ 𝐬𝐡𝐮𝐭 ﬁre km²", "road12 shut fire km2"),
        ("東京でM7の地震。", "東 京 で m7 の 地 震"),
        ("ท่วม ๒๕ 𠮷野", "ท่ ว ม ๒๕ 𠮷 野"),
        ("ท\u200d่a 橋\ufe00 ่ b\n่", "ท่ a 橋 b"),
        ("पुल बंद है। الجسر مغلق، הגשר", "पुल बंद है الجسر مغلق הגשר"),
        (unicodedata.normalize("NFD", "다리 폐쇄"), "다리 폐쇄"),
        ("⚠️flood🌊now 1️⃣ ℹ️ \u0301", "flood now 1"),
        ("evac\u00aduate\u200bnow\u00a0\ud800please\x00go", "evacuate now please go"),
    ],
)
def test_unicode_tokens(text, expected):
    assert tokenize([text]) == [expected.split()]


def test_ascii_and_whitespace_tokens_against_the_standard_library():
    generator = random.Random(0)
    texts = ["".join(generator.choices("aZ09 \n\t-_~éİK橋🌊\u00a0\u3000", k=size)) for size in range(300)]
    assert tokenize(texts, tokens="whitespace") == [text.split() for text in texts]
    assert tokenize(texts, tokens="ascii") == [
        [word.lower() for word in re.findall("[A-Za-z0-9]+", text)] for text in texts
    ]


def test_a_control_character_separates_words_as_written():
    assert tokenize(["a\x00b\x7fC-\x1bd"], tokens="whitespace") == [["a", "b", "C-", "d"]]


def test_stems_are_rouges_own():
    text = "children men studied studies better statement environmental today 1990s cafés"
    assert tokenize([text], stem=True) == [
        ["child", "men", "study", "studi", "well", "statem", "environ", "todai", "1990", "cafés"]
    ]
    assert tokenize(["children studied"], stem="porter") == [["children", "studi"]]


def test_stop_words_go_before_stemming():
    assert tokenize(["The first news was said amid", ""], stem=True, stopwords=True) == [["first"], []]


def test_words_as_written_cannot_be_stemmed():
    with pytest.raises(UsageError, match="as written"):
        tokenize(["a"], stem=True, tokens="whitespace")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text() | st.text("aZ9 \n\vé\u0301\u200d橋ท่ﷺ㍿", max_size=200), max_size=4))
def test_a_text_has_the_same_tokens_alone_and_in_any_normal_form(texts):
    together = tokenize(texts)
    assert together == [tokenize([unicodedata.normalize("NFD", text)])[0] for text in texts]
    assert all(word and not word.isspace() for words in together for word in words)
