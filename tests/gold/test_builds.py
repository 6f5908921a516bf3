import json
from pathlib import Path

import polars as pl
import pytest

import tidings
from tidings import InputError, UsageError
from tidings.collection.folder import read_folder
from tidings.collection.stages import gold_ids

HEADER = ("event", "id", "priority", "types")


def gold(built):
    (event,) = read_folder(built.collection.path)
    return gold_ids(event.stages)


def test_each_dropped_post_has_its_stage_and_what_it_repeats(build, table):
    built = build(judgments=table("j.csv", ("id", "new", "repeats"), ("6", "false", "1")))
    (event,) = read_folder(built.collection.path)
    assert event.stages.drop("overlap").rows() == [
        ("1", None, None),
        ("2", "filter", "1"),
        ("3", None, None),
        ("5", "filter", "3"),
        ("6", "judgment", "1"),
        ("8", None, None),
        ("9", "filter", "8"),
    ]
    assert event.references["gold"].split("\n")[0] == "Mill Bridge is shut after the river broke its banks"
    assert (
        event.labels["id"].to_list()
        == event.documents.table["id"].to_list()
        == [str(n) for n in range(1, 11)]
    )
    assert built.totals == {
        "posts": 10,
        "candidates": 7,
        "filtered": 4,
        "gold": 3,
        "events": 1,
        "summaries": 1,
    }
    assert built.set_aside["posts_without_labels"] == 1


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        ({"threshold": None}, "1 2 3 5 6 8 9"),
        ({"threshold": 0.85}, "1 3 5 6 8 9"),
        ({"types": "any"}, "1 3 6 7 8"),
        ({"types": ["Request-GoodsServices", "factoid"]}, "2 7"),
        ({"priorities": "medium,CRITICAL"}, "2 5 10"),
    ],
)
def test_the_rule_and_the_threshold_are_options(build, options, ids):
    assert gold(build(**options)) == ids.split()


def test_judgments_outlast_a_rebuild_and_apply_without_one(build, table):
    first = build(judgments=table("a.csv", ("id", "new"), ("6", "false")))
    tidings.annotate.import_judgments(first.collection, table("b.csv", ("id", "restored"), ("5", "yes")))
    assert "9 people" in read_folder(first.collection.path).events[0].references["gold"]
    store = (first.collection.path / "judgments.sqlite").read_bytes()
    assert gold(build(priorities="medium")) == ["10"]
    again = build()
    assert (gold(again), again.events[0].restored) == (["1", "3", "5", "8"], 1)
    assert (first.collection.path / "judgments.sqlite").read_bytes() == store


def test_a_gold_edited_by_hand_stays_and_is_noted(build, table):
    built = build()
    folder = built.collection.path
    assert read_folder(folder).notes == ()
    (folder / "events/event/references/gold.txt").write_text("My own words.")
    tidings.annotate.import_judgments(built.collection, table("a.csv", ("id", "new"), ("6", "false")))
    opened = read_folder(folder)
    assert opened["event"].references == {"gold": "My own words."}
    assert "edited by hand" in opened.notes[0]


def test_batches_merge_and_the_first_label_stands(build, table):
    labels = table(
        "batches.csv",
        HEADER,
        ("flood2025A", "1", "High", "News"),
        ("Flood2025S3", "1", "Low", "News"),
        ("flood2025B", "1", "high", "Report-News"),
        ("flood2025B", "3", "Hgih", "News"),
        ("flood2025B", "404", "High", "News"),
        ("flood2025B", "", "High", "News"),
        ("flood2025C", "8", "High", "News"),
        ("typeA", "1", "High", "News"),
    )
    built = build(labels=labels, exclude="flood2025C")
    assert [(e.id, e.posts, e.gold) for e in built.events] == [("flood2025", 2, 1), ("typeA", 1, 1)]
    ones = "unknown_priorities labels_without_id excluded repeated_labels conflicting_labels"
    ones += " labels_without_posts"
    assert [built.set_aside[name] for name in ones.split()] == [1] * 6
    assert any("conflict" in note and "batches.csv, line 3" in note for note in built.notes)
    assert [event.id for event in build(labels=labels, exclude="flood2025").events] == ["typeA"]
    assert len(build(labels=labels, merge_batches=False).events) == 5


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([HEADER, ("a", "77", "High", "News")], {}, "no id in common"),
        ([HEADER, ("a", "1.90044E+18", "High", "News")], {}, "spreadsheet has rounded"),
        ([HEADER, ("a", "1", "3", "News"), ("a", "2", "1", "News")], {}, "unknown priority.*--rename"),
        ([HEADER, ("a", "1", "High", "damage")], {}, "they have damage"),
        ([HEADER[:3], ("a", "1", "High")], {}, "--type any"),
        ([("id", "types"), ("1", "News")], {}, "--priority any"),
        ([HEADER, ("a", "1", "High", "News"), ("b", "2", "Low", ""), ("", "3", "Low", "")], {}, "line 4"),
        ([HEADER], {}, "no labels"),
        (None, {"exclude": "nothing"}, "names no"),
        (None, {"priorities": "hihg"}, "Did you mean high"),
        (None, {"types": "news,factiod"}, "Did you mean Factoid"),
        (None, {"threshold": float("nan")}, "threshold"),
    ],
)
def test_bad_labels_name_the_cause_and_write_nothing(build, table, tmp_path, rows, options, message):
    with pytest.raises((InputError, UsageError), match=message):
        build(**options, **({"labels": table("bad.csv", *rows)} if rows else {}))
    assert not (tmp_path / "out").exists()


def test_a_misspelled_type_is_counted(build, table):
    labels = table(
        "a.csv", HEADER, ("a", "1", "High", "News"), ("A.", "3", "High", "Nwes"), ("a", "8", "High", "aid")
    )
    built = build(labels=labels)
    assert (built.set_aside["similar_types"], gold(built)) == (1, ["1"])
    assert gold(build(labels=labels, rename={"nwes": "news"})) == ["1", "3"]


def test_two_posts_with_one_id_are_refused(build, table, posts):
    with pytest.raises(InputError, match="Different posts have the id '1'"):
        build(posts=[posts, table("other.csv", ("id", "text"), ("1", "Another event altogether"))])


def test_frames_and_topics(build, tmp_path):
    frame = pl.DataFrame({"event": "raid", "id": [10, 9], "text": ["Gate is shut", "Two are hurt"]})
    frame = frame.with_columns(priority=pl.lit("High"), types=pl.lit(["News"]))
    (tmp_path / "t.txt").write_text(
        "<top><dataset>raid</dataset><title>A raid</title><type>shooting</type></top>"
    )
    (event,) = build(posts=frame, labels=frame, topics=tmp_path / "t.txt").collection
    assert (event.title, event.category) == ("A raid", "attack")
    assert event.references == {"gold": "Two are hurt\nGate is shut"}


def test_the_command(cli, posts, labels, tmp_path):
    command = ["gold", "build", posts, "--labels", labels, "-o", tmp_path / "out"]
    ran = cli(*command, "--format", "json")
    (event,) = json.loads(ran.out)["events"]
    assert [event[key] for key in ("posts", "candidates", "filtered", "gold")] == [10, 7, 4, 4]
    assert "Posts without a label, left out: 1." in ran.err
    for format in ("text", "markdown", "html", "latex"):
        assert "Table 3" in cli(*command, "--format", format).out
    assert "event,10,8,1,1,6,2,7,7,7," in cli(*command, "--no-filter", "--format", "csv").out
    assert cli(*command[:-1], tmp_path).code == 2


def test_a_judgment_never_passes_to_a_text_that_took_its_id(tmp_path):
    def rebuild(*texts, **options):
        posts = pl.DataFrame({"text": texts}).with_row_index("id", 1)
        posts = posts.with_columns(priority=pl.lit("High"), types=pl.lit("News"))
        return tidings.gold.build(posts, posts, tmp_path / "out", **options).collection.events[0].references

    (tmp_path / "judged.csv").write_text("id,new\n2,no\n")
    assert rebuild("Wall burst", "Water pours in", judgments=tmp_path / "judged.csv") == {
        "gold": "Wall burst"
    }
    for _ in ("while the judged post is there", "after a build without it"):
        with pytest.raises(UsageError, match=r"Post 2 .* another text"):
            rebuild("Wall burst", "Seven have died", "Water pours in")
        rebuild("Wall burst")
    assert rebuild("Wall burst", "Water  pours in.", "Seven have died") == {
        "gold": "Wall burst\nSeven have died"
    }


def test_the_tables_call_an_unnamed_event_by_the_collections_name(tmp_path):
    examples = Path(__file__).parents[2] / "examples"
    built = tidings.gold.build(examples / "flood.csv", examples / "flood-labels.csv", tmp_path / "Averley")
    rows = [line.split()[0] for line in built.render("text").splitlines() if line.strip()]
    assert rows.count("Averley") == 2 and "event" not in rows
