import json

import polars as pl
import pytest

from tidings import InputError
from tidings.collection.labels import SetAside, read_labels

EXPECTED = [("1", "High", ["News", "NewSubEvent"]), ("2", "Low", [])]
OFFICIAL = [
    {
        "eventID": "x",
        "eventType": "flood",
        "postID": "1",
        "postCategories": ["News", "NewSubEvent"],
        "postPriority": "High",
    },
    {"eventID": "x", "eventType": "flood", "postID": "2", "postCategories": [], "postPriority": "Low"},
]
TWEETS = [
    {
        "postID": "1",
        "categories": ["ContinuingNews", "SignificantEventChange"],
        "priority": "High",
        "text": "°",
    },
    {"postID": "2", "categories": [], "priority": "Low"},
]
ASSESSOR = {"annotator": {"id": "a"}, "events": [{"eventid": "x", "tweets": TWEETS}]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("official.json", json.dumps(OFFICIAL)),
        ("assessor.json", json.dumps(ASSESSOR, ensure_ascii=False)),
        ("lines.jsonl", "\n".join(map(json.dumps, OFFICIAL))),
        (
            "spelled.csv",
            "Tweet ID;Priority;Information types\n1; HIGH ;Report-News | new sub-event\n2;1 - low;",
        ),
        ("listed.csv", "id,priority,labels\n'1,high priority,\"['news', 'NewSubEvent']\"\n2,low,[]"),
        ("scores.csv", "id;priority;type\n1;0,75;News/NewSubEvent\n2;0,25;"),
        ("ticks.csv", "id,priority,News,New Sub Event\n1,High,x,TRUE\n2,Low,0,"),
        ("own.csv", "id,urgency,tags\n1,Urgent,breaking; NewSubEvent\n2,Low,"),
    ],
)
def test_every_shape_gives_the_same_labels(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode("latin-1"))
    labels = read_labels(tmp_path / name, aside := SetAside(), rename={"urgent": "high", "Breaking": "News"})
    assert labels.select("id", "priority", "types").rows() == EXPECTED
    assert aside.notes == []


def test_a_whole_number_is_not_taken_for_a_score(tmp_path):
    (tmp_path / "a.csv").write_text("id,priority\n1,1\n2,High\n")
    labels = read_labels(tmp_path / "a.csv", aside := SetAside())
    assert (labels["priority"].to_list(), aside.counts["unknown_priorities"]) == ([None, "High"], 1)
    assert "a.csv, line 2" in aside.notes[0]


def test_a_broken_assessor_file(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"events": [{"tweets": TWEETS}]}))
    with pytest.raises(InputError, match="eventid"):
        read_labels(tmp_path / "a.json", SetAside())


def test_the_assessor_files_agree_with_the_labels_file(data):
    theirs, merged = (
        read_labels(data / "trecis" / name, SetAside())
        for name in ("assessor-files", "labels-2018-2019.json")
    )
    # The labels file has one of each post's judgments, apart from 36 that come from elsewhere.
    both = theirs.filter(pl.col("batch") != "earthquakeBohol2013").join(merged, on="id")
    same = pl.col("priority").eq_missing(pl.col("priority_right")) & (
        pl.col("types").list.sort() == pl.col("types_right").list.sort()
    )
    assert both.filter(same)["id"].n_unique() == both["id"].n_unique() == 16_972
