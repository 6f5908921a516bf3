"""The real TREC-IS data against the cells that the paper prints."""

import csv
from pathlib import Path

import pytest

import tidings

with (Path(__file__).parents[2] / "benchmarks" / "tweet_paper.csv").open() as file:
    PAPER = {row["event"]: row for row in csv.DictReader(file)}


def printed(*columns):
    return {event: [int(row[column] or 0) for column in columns] for event, row in PAPER.items()}


@pytest.fixture(scope="module")
def built(data, tmp_path_factory):
    trecis = data / "trecis"
    return tidings.gold.build(
        trecis / "tweets",
        trecis / "labels-2018-2019.json",
        tmp_path_factory.mktemp("trecis"),
        exclude=["fireYMM2016C", "shootingDallas2017D"],
        judgments=trecis / "annotations",
    )


def test_tables_2_and_3_and_the_authors_own_ids(built, data):
    assert list(built.totals.values()) == [35_266, 1_693, 1_344, 1_170, 33, 26]
    ours = {
        e.id: [e.posts, e.of_type, *list(e.priorities.values())[:4], e.candidates, e.filtered, e.gold]
        for e in built.events
    }
    assert ours == printed(
        "posts", "news", "low", "medium", "high", "critical", "candidates", "filtered", "gold"
    )
    with (data / "trecis" / "annotations" / "annotations_redundancy.txt").open() as file:
        theirs = {row["id"] for row in csv.DictReader(file)}
    stages = [row for event in built.collection for row in event.stages.iter_rows(named=True)]
    assert {row["id"] for row in stages if row["overlap"] is None} == theirs


def test_table_4_and_the_audit(built):
    audit = tidings.gold.audit(built.collection)
    ours = {event.id: [event.coverage.sub_events, event.coverage.covered] for event in audit.events}
    assert ours == {event: cells for event, cells in printed("sub_events", "covered").items() if cells[0]}
    totals = audit.totals
    assert [totals[key] for key in ("whole", "partly", "not_at_all")] == [29, 543, 6_562]
    assert round(100 * totals["unlinked"] / totals["gold"]) == 68
    graded = {event for event, row in PAPER.items() if row["dale_chall_gold"]}
    assert {event.id for event in audit.events if event.graded} == graded
    reasons = {event.id: {pair.reason for pair in event.redundancy.questionable} for event in audit.events}
    assert reasons["guatemalaEarthquake2012"] == {"revised figure"}
    assert "only a name in common" in reasons["nepalEarthquake2015"]
