"""Searching the stream, and the posts behind a line or a figure."""

import polars as pl
import pytest


def found(desk, **query):
    return [post["author"] for post in desk.get("search", **query)["posts"]]


@pytest.mark.parametrize(
    ("query", "authors"),
    [
        ({"text": "MILL clos"}, ["radio", "roads"]),
        ({"text": '"bridge is closed"'}, ["roads"]),
        ({"text": "sófa"}, ["pia"]),
        ({"text": "(.*"}, []),
        ({"author": "@POLICE"}, ["police"]),
        ({"text": "flood", "start": "2025-10-08T08:00", "end": "2025-10-08T09:00"}, ["radio", "roads"]),
        ({"kind": "calls"}, ["sam"]),
        ({"kind": "casualties"}, ["police"]),
        ({"text": "electricity"}, []),
        ({"text": "electricity", "by": "meaning"}, ["power"]),
        ({"text": "??", "by": "meaning"}, []),
    ],
)
def test_search(desk, query, authors):
    assert found(desk, **query) == authors


def test_times_are_asked_in_the_desks_zone(start, posts):
    assert found(start(posts, zone="Asia/Manila"), start="2025-10-08T15:00", end="2025-10-08T15:30") == [
        "police"
    ]


def test_words_find_what_a_plain_scan_does(start, flood):
    desk, table = start(flood), pl.read_csv(flood)
    originals = table.filter(pl.col("repost_of").is_null(), pl.col("text").str.contains("(?i)shelter"))
    assert found(desk, text="shelter") == originals["author"].reverse().to_list()


def test_posts_beyond_the_shortlist_get_their_kinds_too(start, flood, monkeypatch):
    whole = found(start(flood), kind="warning")
    monkeypatch.setattr("tidings.desk_app.snapshot.SIZE", 10)
    desk = start()
    desk.until(lambda _: not desk.get("search", kind="warning")["unsorted"])
    assert whole
    assert found(desk, kind="warning") == whole


def test_a_line_opens_the_posts_for_and_against_in_time_order(desk):
    copy = ("tom", "RT @roads: Mill Bridge is closed to all traffic because of the Averley flood.")
    desk.add(copy, ("roads", "Mill Bridge has reopened to all traffic after the Averley flood."))
    statement = desk.find("is closed")
    behind = desk.get("line", statement=statement)["posts"]
    assert [(each["author"], each["stance"], each["copies"], each["url"][-2:]) for each in behind] == [
        ("roads", "for", 2, "/2"),
        ("radio", "for", 1, "/3"),
        ("roads", "against", 1, "10"),
    ]
    assert [each["reposted_by"] for each in desk.get("copies", statement=statement)["posts"]] == [None, "tom"]


def test_an_earlier_toll_is_no_support_for_a_later_one(desk):
    desk.add(("police", "The death toll from the Averley flood has risen to 9, police say."))
    behind = desk.get("line", statement=desk.find("risen to 9"))["posts"]
    assert "earlier" in {each["stance"] for each in behind}
    assert all("9" in each["text"] for each in behind if each["stance"] == "for")


def test_a_figure_opens_every_reported_value(desk):
    desk.add(("police", "The death toll from the Averley flood has risen to 9, police say."))
    behind = desk.get("figure", measure="dead")
    assert [(each["size"], each["is_current"]) for each in behind["values"]] == [(5, False), (9, True)]
    assert [each["stance"] for each in behind["posts"]] == ["earlier", "for"]


def test_calls_that_differ_only_in_their_map_link_are_closed_apart(start):
    plea = "Please help, we are trapped on the roof and need rescue https://maps.example/?q=51.10{},0.2001"
    desk = start([{"id": str(at), "author": f"caller{at}", "text": plea.format(at)} for at in (1, 2)])
    first, second = desk.screen["calls"]
    assert first["place"] != second["place"]
    assert [call["is_open"] for call in desk.on_call("close", first)["calls"]] == [
        False,
        True,
    ]
