import random

from tidings.annotation.highlights import marks, read_texts


def marked(text, other):
    return [(text[start:end], kind) for start, end, kind in marks(*read_texts([text, other], "en"))]


def test_spans_count_code_points():
    assert marks(*read_texts(["🌊 Quay", "the quay"], "en")) == [(2, 6, "shared")]


def test_a_figure_is_changed_only_against_one_that_counts_the_same_thing():
    assert ("1,200", "changed") in marked("1,200 homes flooded", "900 homes flooded")
    assert ("twelve", "shared") in marked("twelve missing", "12 missing")
    assert marked("1,200 homes flooded", "Route 9 reopens") == []


def test_hashtags_are_words_and_links_are_not():
    found = marked("#BridgeShut https://example.org/bridge/7", "bridges shut for 7 hours")
    assert found == [("Bridge", "shared"), ("Shut", "shared")]


def test_any_text_gives_spans_inside_it():
    chance = random.Random(0)
    pieces = [
        "#",
        "@",
        "Ab",
        "İß",
        "🌊",
        "é",
        " ",
        "\n",
        "1",
        ",000",
        "http://x.y/",
        "洪水",
        "ماء",
        "_",
        "'t",
    ]
    texts = ["".join(chance.choices(pieces, k=chance.randrange(12))) for _ in range(500)]
    for text, reading in zip(texts, read_texts(texts, "en"), strict=True):
        assert all(0 <= start < end <= len(text) for start, end, _ in marks(reading, reading))
