import json
import pickle
import re
from pathlib import Path

import pytest

import tidings

EXAMPLE = Path(__file__).parents[2] / "examples" / "flood.csv"
THREE = "The bridge is shut. The school is open. The river is rising."


def texts(*arguments, **options):
    return [line.text for line in tidings.summarize(*arguments, **options).lines]


@pytest.mark.parametrize("post", [".", "🌊🌊", "the of and", "EVACUATE QUAY STREET NOW"])
def test_a_degenerate_post_is_returned(post):
    assert texts([post]) == [post]


def test_nothing_to_read_is_an_error_but_nothing_that_fits_is_a_note():
    with pytest.raises(tidings.InputError):
        tidings.summarize([""])
    for source, words in ((THREE, 2), (["rain " * 1100], 250)):
        brief = tidings.summarize(source, words=words)
        assert not brief.lines
        assert "fits" in brief.notes[0]


def test_a_short_text_gives_lines_within_any_budget():
    assert len(texts(THREE)) == 3
    assert tidings.summarize(THREE, words=8).words == 8


def test_copies_are_one_line_with_all_their_sources():
    others = ["Two people are missing.", "The school is a shelter.", "Tap water is unsafe."]
    lines = tidings.summarize(["Mill Bridge is shut."] * 5000 + others, words=13).lines
    assert sorted(len(line.sources) for line in lines) == [1, 1, 5000]


def test_one_huge_line_is_summarized():
    text = " ".join(
        f"The gauge at station {number} rose by {number % 90} cm overnight." for number in range(22_000)
    )
    assert len(text) > 1_000_000
    assert 0 < tidings.summarize(text).words <= 250


@pytest.mark.parametrize("words", [40, 100, 250, 1000])
def test_lines_are_verbatim_and_fill_the_budget(words):
    documents = {document["id"]: document for document in tidings.read(EXAMPLE)}
    brief = tidings.summarize(EXAMPLE, words, "brief(fill=true)")
    assert 0.8 * words <= brief.words <= words
    for line in brief.lines:
        source = documents[line.id]
        remaining = iter(re.findall(r"\w+", source["text"]))
        assert all(word in remaining for word in re.findall(r"\w+", line.text))
        assert (line.author, line.sources[0]) == (source["author"], line.id)


def test_a_brief_equals_its_rerun_and_its_pickle():
    brief = tidings.summarize(EXAMPLE, method="lead")
    assert brief == tidings.summarize(EXAMPLE, method="lead") == pickle.loads(pickle.dumps(brief))


def test_a_classic_method_gives_the_default_briefs_figures_when_asked():
    assert tidings.summarize(EXAMPLE, method="lead").figures == ()
    figures = tidings.summarize(EXAMPLE, method="lead", figures=True).figures
    assert figures == tidings.summarize(EXAMPLE).figures and figures[0].value == 7


def test_json_has_the_documented_keys():
    found = json.loads(tidings.summarize(EXAMPLE).render("json"))
    assert found.keys() >= {"signature", "words", "lines", "figures", "input"}
    assert found["lines"][0].keys() >= {
        "text",
        "id",
        "author",
        "time",
        "url",
        "sources",
        "section",
        "replaces",
    }
    assert (found["input"]["read"], found["input"]["skipped"]) == (len(tidings.read(EXAMPLE)), 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"words": 0}, "budget"), ({"method": "lexrnak"}, "lexrank"), ({"category": "disastre"}, "disaster")],
)
def test_a_wrong_option_is_refused_before_anything_is_read(options, message):
    with pytest.raises(tidings.UsageError, match=message):
        tidings.summarize("no-such-file.csv", **options)


def test_every_real_stream_and_language_gets_a_brief(data):
    sources = sorted((data / "trecis" / "tweets").iterdir())
    articles = sorted((data / "multiling2011" / "SourceTexts").glob("M000*"))
    languages = {path.suffix.lower() for path in articles}
    sources += [[path for path in articles if path.suffix.lower() == language] for language in languages]
    assert len(sources) == 34 + 7
    for source in sources:
        assert 40 <= tidings.summarize(source).words <= 250, source
