import random

import pytest

from tidings.text.sentences import sentence_spans


def sentences(text, language="en"):
    return [text[start:end] for start, end in sentence_spans(text, language)]


@pytest.mark.parametrize(
    ("language", "glue", "parts"),
    [
        ("en", "", ["Leave St. Anne's Road by 2 p.m. today.", "The river is at\n4.2 m and rising."]),
        ("en", " ", ["Bring supplies, e.g. water and food.", "Then go."]),
        ("en", "\n", ["Bridge shut", "3 dead in flood", "School opens as a shelter"]),
        ("en", "\r\n\r\n", ["A headline with no stop", "the text starts in lower case."]),
        ("zh", "", ["大桥已关闭。", "两人失踪。"]),
        ("hi", " ", ["पुल बंद है।", "दो लोग लापता हैं।"]),
        ("ar", " ", ["هل الجسر مغلق؟", "نعم."]),
    ],
)
def test_boundaries(language, glue, parts):
    assert sentences(glue.join(parts), language) == parts


def test_hard_wrapped_lines_are_one_sentence():
    text = "The council said on Monday that engineers from\nNorth Tarn had inspected every bridge beside\n"
    text += "Mill Lane. All are safe."
    assert [len(each.split()) for each in sentences(text)] == [17, 3]


def test_a_news_agency_dateline_is_not_part_of_the_first_sentence():
    assert sentences("PORT ELLERY, March 14 (Wire) - The quay flooded. WARNING - stay away.") == [
        "The quay flooded.",
        "WARNING - stay away.",
    ]
    assert sentences("URGENT - leave Quay Street now.") == ["URGENT - leave Quay Street now."]


def test_spans_are_in_order_and_lose_no_character():
    generator = random.Random(0)
    pieces = [
        "word",
        "Word",
        "St.",
        ".",
        "!",
        '"',
        "(",
        ")",
        "\n",
        "\n\n",
        "\r\n",
        " ",
        " ",
        "🌊",
        "。",
        "4.2",
        "\xa0",
    ]
    texts = ["".join(generator.choices(pieces, k=generator.randrange(40))) for _ in range(500)]
    for text in [*texts, "The river is rising fast. " * 2000, "x" * 30_000]:
        spans = sentence_spans(text, "en")
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges)
        assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_a_shortened_rank_ends_no_sentence():
    text = "A court found Army Spc. Dale Orrin guilty. He will appeal."
    assert [text[start:end] for start, end in sentence_spans(text, "en")] == [text[:42], "He will appeal."]
