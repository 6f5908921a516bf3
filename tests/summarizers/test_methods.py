"""The contract that every row of the table keeps."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import tidings
from tidings.summarizers.methods import METHODS, resolve_method

POSTS = [
    "Mill Bridge is shut after the river burst its banks",
    "Two people are missing after the river swept a car away",
    "Ash Lane school is open as a shelter for families",
    "Tap water is unsafe to drink in the lower town",
    "Crews rescued twelve people from roofs in the lower town",
    "Trains will not run until the river falls",
]
CLASSIC = [name for name in METHODS if name != "brief"]
every_method = pytest.mark.parametrize("method", METHODS)
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def lines(source, method, words=250, **options):
    return [line.text for line in tidings.summarize(source, words, method, **options).lines]


def article(id, text, time=None):
    return {"id": id, "text": text, "time": time, "kind": "article"}


@every_method
@pytest.mark.parametrize("words", [10, 25, 250])
def test_quotes_within_the_budget_and_repeats_itself(method, words):
    brief = tidings.summarize(POSTS, words, method)
    texts = [line.text for line in brief.lines]
    assert 0 < brief.words <= words and len(set(texts)) == len(texts) and set(texts) <= set(POSTS)
    assert tidings.summarize(POSTS, words, method).to_dict() == brief.to_dict()
    assert all(line.why is None for line in brief.lines)


@every_method
@pytest.mark.parametrize("text", ["EVACUATE QUAY STREET NOW", "the of and", "🌊🌊", "Flood", "мост закрыт"])
def test_one_text_or_only_its_copies(method, text):
    assert lines([text], method) == lines([text] * 9, method) == [text]


@every_method
def test_nothing_to_quote(method):
    for source, words in [(["https://example.org/a"], 250), (POSTS, 2)]:
        brief = tidings.summarize(source, words, method)
        assert brief.lines == () and brief.notes


@every_method
def test_copies_are_said_once(method):
    others = ["Two people are missing.", "A shelter is open at the school.", "Tap water is unsafe."]
    assert sorted(lines(["Mill Bridge is shut."] * 5 + others, method)) == sorted(
        ["Mill Bridge is shut.", *others]
    )


@pytest.mark.parametrize("method", CLASSIC)
def test_after_is_honoured_or_disowned(method):
    brief = tidings.summarize(POSTS, 250, method, after=POSTS[:4])
    if "b" not in METHODS[method].parameters:
        assert "ignored what was already read" in brief.notes[0]
        return
    assert brief.lines and {line.text for line in brief.lines} <= set(POSTS[4:])
    again = tidings.summarize(POSTS, 250, method, after=POSTS)
    assert not again.lines and "Nothing new" in again.notes[-1]
    assert lines(POSTS, f"{method}(b=0)", after=POSTS) == lines(POSTS, method)
    assert lines(POSTS, f"{method}(against=summary)", after=["https://example.org"]) == lines(POSTS, method)


@pytest.mark.parametrize("method", CLASSIC)
def test_query_and_category_are_never_ignored_in_silence(method):
    brief = tidings.summarize(POSTS, 10, method, query="school shelter")
    assert "school" in brief.text or "cannot follow a query" in brief.notes[0]
    labelled = tidings.summarize(POSTS, 250, method, category="disaster")
    assert labelled.category == "disaster" and "WHY" in labelled.uncovered
    assert method.startswith("guided") or "only labels" in labelled.notes[0]
    with pytest.raises(tidings.UsageError, match="Did you mean disaster"):
        tidings.summarize(POSTS, 250, method, category="disastr")


def test_a_query_that_matches_nothing_is_reported():
    assert "No word of the query" in tidings.summarize(POSTS, 20, "manifold", query="volcano").notes[0]


def test_baselines_of_position():
    new = article("new", "Roads reopened today. Schools follow soon. Trains stay off.", "2025-03-02")
    old = article("old", "Rivers rose fast. Many homes by the quay were flooded. Rain goes on.", "2025-03-01")
    assert lines([new, old], "lead", 7) == ["Rivers rose fast."]
    assert lines([new, old], "lead(order=input)", 7) == ["Roads reopened today.", "Schools follow soon."]
    assert lines([new, old], "lead-latest", 7) == ["Roads reopened today.", "Schools follow soon."]
    assert lines([new, old], "coverage", 9) == [
        "Rivers rose fast.",
        "Roads reopened today.",
        "Schools follow soon.",
    ]
    assert "No document has a time" in tidings.summarize(POSTS, 20, "lead-latest").notes[0]


@pytest.mark.parametrize(("copies", "share"), [("true", 0.75), ("false", 0.5)])
def test_random_draws_fairly(copies, share):
    from tidings.summarizers.pipeline import select
    from tidings.summarizers.task import Task
    from tidings.text.units import Units

    task = Task(Units.of(tidings.read([POSTS[0]] * 3 + [POSTS[1]])), 250)
    specs = (f"random(seed={seed},copies={copies},lines=1)" for seed in range(400))
    drawn = Counter(pick.unit for spec in specs for pick in select(task, spec).picks)
    assert drawn.total() == 400 and drawn[0] / 400 == pytest.approx(share, abs=0.07)


def test_unknown_names_get_the_nearest():
    with pytest.raises(tidings.UsageError, match="Did you mean lexrank"):
        resolve_method("lexrnk")
    with pytest.raises(tidings.UsageError, match="Did you mean alpha"):
        resolve_method("manifold(alpah=0.5)")


def test_the_table_imports_nothing_slow():
    slow = "{'scipy.optimize', 'scipy.stats', 'numba'}"
    script = f"import sys, tidings.summarizers.methods; sys.exit(bool({slow} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("method", CLASSIC)
def test_the_docs_name_every_parameter(method):
    page = (Path(__file__).parents[2] / "docs" / "methods.md").read_text(encoding="utf-8")
    assert f"`{method}`" in page
    assert [name for name in METHODS[method].parameters if f"`{name}=" not in page] == []
