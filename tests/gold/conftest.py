"""An invented stream, with one post for each thing that can happen to one."""

import csv

import pytest

import tidings

STREAM = [
    (
        "1",
        "06:00",
        "Mill Bridge is shut after the river broke its banks https://example.org/a",
        "High",
        "News",
    ),
    (
        "2",
        "06:10",
        "RT @desk: Mill Bridge is shut after the river broke its banks",
        "Critical",
        "News;Factoid",
    ),
    ("3", "06:20", "Police confirm that 2 people are dead in the Lowfield flood", "High", "News"),
    ("4", "06:30", "Thinking of everyone tonight", "Low", "Sentiment"),
    ("5", "06:40", "Police confirm that 9 people are dead in the Lowfield flood", "Critical", "News"),
    ("6", "06:50", "River banks broken, so they shut the bridge", "High", "News"),
    ("7", "07:00", "Boats needed on the quay", "High", "GoodsServices"),
    ("8", "07:10", "Shelter opens at Saint Anne Primary School", "High", "News"),
    ("9", "07:20", "Roof collapses at Saint Anne Primary School", "High", "News"),
    ("10", "07:30", "More rain is forecast", "Medium", "News"),
]


@pytest.fixture
def table(tmp_path):
    def write(name, *rows):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
        return tmp_path / name

    return write


@pytest.fixture
def posts(table):
    rows = [(id, f"2025-03-14T{time}:00Z", text) for id, time, text, *_ in reversed(STREAM)]
    return table("posts.csv", ("id", "time", "text"), *rows, ("99", "2025-03-14T09:00:00Z", "Not assessed"))


@pytest.fixture
def labels(table):
    return table("labels.csv", ("id", "priority", "types"), *((row[0], *row[3:]) for row in STREAM))


@pytest.fixture
def build(posts, labels, tmp_path):
    def run(**options):
        return tidings.gold.build(**{"posts": posts, "labels": labels, "output": tmp_path / "out"} | options)

    return run
