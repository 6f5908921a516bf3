import json
import random

import pytest
from scipy.stats import kendalltau

import tidings
from tidings.collection.events import Collection, Event
from tidings.collection.folder import read_folder
from tidings.collection.judgments.verdicts import SubEvent, Verdicts
from tidings.gold.audits import check_cohesion


@pytest.fixture
def judged(build, table):
    subevents = [
        ("a", "2025-03-13", "The river floods."),
        ("b", "2025-03-14", "Two die."),
        ("c", "2025-03-15", "Aid comes."),
    ]
    answers = {
        "1": "none whole none",
        "3": "partly partly none",
        "6": "none none none",
        "5": "none none whole",
    }
    pairs = [
        (post, sub, word)
        for post, row in answers.items()
        for sub, word in zip("abc", row.split(), strict=True)
    ]
    files = [
        table("sub.csv", ("event", "id", "date", "text"), *(("event", *row) for row in subevents)),
        table("cover.csv", ("id", "subevent", "coverage"), *pairs, ("8", "c", "none")),
    ]
    return build(judgments=files).collection.path


def test_remaining_repeats_and_questionable_removals(build):
    (event,) = tidings.gold.audit(build().collection).events
    assert [(pair.id, pair.earlier_id) for pair in event.redundancy.remaining] == [("6", "1")]
    questionable = [(pair.id, pair.reason) for pair in event.redundancy.questionable]
    assert questionable == [("5", "revised figure"), ("9", "only a name in common")]


def test_answered_removals_are_not_asked_about_again(build, table):
    answers = table(
        "j.csv", ("id", "judgment"), ("5", "restored"), ("9", "removed"), *((id, "new") for id in "1368")
    )
    (event,) = tidings.gold.audit(build(judgments=answers).collection).events
    assert (event.redundancy.questionable, event.redundancy.unjudged_posts) == ((), 0)


def test_a_post_that_repeats_a_dropped_one_is_listed(build, table):
    answers = table("j.csv", ("id", "new", "repeats"), ("1", "no", ""), ("6", "no", "1"), ("8", "no", "3"))
    audit = tidings.gold.audit(build(judgments=answers).collection)
    assert [(pair.id, pair.earlier_id) for pair in audit.events[0].redundancy.orphaned] == [("6", "1")]
    assert "Both dropped" in str(audit)


def test_coverage_counts_only_the_gold_and_keeps_the_unjudged_apart(judged):
    (event,) = tidings.gold.audit(judged).events
    found = event.coverage
    assert (found.whole, found.partly, found.not_at_all, found.unjudged_pairs) == (1, 2, 7, 2)
    assert (found.covered, [sub.id for sub in found.missed]) == (2, ["c"])
    assert (found.linked, found.unlinked) == (("1", "3"), 1)
    assert (event.cohesion.late, event.cohesion.tau) == (1, -1)


def test_cohesion_is_kendalls_tau():
    days = random.Random(0).choices(range(1, 6), k=40)
    verdicts = Verdicts(
        subevents=[SubEvent(str(day), f"2025-03-0{day}", "") for day in range(1, 6)],
        coverage={(str(post), str(day)): "partly" for post, day in enumerate(days)},
    )
    assert check_cohesion(list(map(str, range(40))), verdicts).tau == pytest.approx(
        kendalltau(range(40), days)[0]
    )


def test_a_part_without_judgments_says_how_to_get_them(build):
    paragraphs = [
        " ".join(part.split()) for part in str(tidings.gold.audit(build().collection)).split("\n\n")
    ]
    for part in ("Redundancy.", "Coverage.", "Cohesion."):
        assert "tidings annotate" in next(text for text in paragraphs if text.startswith(part))
    assert any("† Under 100 words" in text for text in paragraphs)


def test_references_written_by_hand():
    references = {
        "a": "The old bridge is shut.\nRain goes on.\nThey shut the old bridge.",
        "b": "Rain goes on.",
    }
    documents = tidings.read(["The old bridge is shut.", "Rain goes on."])
    (event,) = tidings.gold.audit(Collection("c", [Event("e", documents, references)])).events
    assert [pair.id for pair in event.redundancy.remaining] == ["a, line 3"]
    assert event.gold_text.words == 16


def test_another_language_is_not_graded():
    text = "Le pont est fermé et les habitants de la ville sont dans une école. " * 10
    (event,) = tidings.gold.audit(Collection("c", [Event("e", tidings.read([text]), {"a": text})])).events
    assert (event.language, event.graded, event.gold_text.short) == ("fr", False, False)


def test_every_format(cli, judged):
    assert json.loads(cli("gold", "audit", judged, "--format", "json").out)["totals"]["covered"] == 2
    for format in ("text", "markdown", "latex"):
        assert "Table 4" in cli("gold", "audit", judged, "--format", format).out
    page = cli("gold", "audit", judged, "--format", "html").out
    assert "<svg" in page and "`" not in page
    assert len(cli("gold", "audit", judged, "--format", "csv").out.splitlines()) == 2


@pytest.mark.parametrize("name", ["ids.csv", "ids.jsonl"])
def test_the_ids_hold_no_text_and_rebuild_the_same_gold(cli, build, table, tmp_path, name):
    first = build(judgments=table("j.csv", ("id", "new"), ("6", "false")))
    assert cli("gold", "export", first.collection.path, "--ids", tmp_path / name).code == 0
    assert "bridge" not in (tmp_path / name).read_text().lower()
    again = build(labels=tmp_path / name, judgments=tmp_path / name, output=tmp_path / "again")
    assert again.collection.events[0].stages.equals(first.collection.events[0].stages)


def test_the_cohesive_subset_is_a_collection(cli, judged, tmp_path):
    assert cli("gold", "export", judged, "--cohesive", tmp_path / "subset").code == 0
    (event,) = read_folder(tmp_path / "subset")
    assert [line[:6] for line in event.references["cohesive"].split("\n")] == ["Mill B", "Police"]
    assert cli("gold", "export", judged, "--cohesive", judged).code == 2
    assert cli("gold", "export", judged).code == 2
