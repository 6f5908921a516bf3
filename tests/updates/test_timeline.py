import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import tidings
from tidings.updates.timeline import parse_length

FLOOD = Path(__file__).parents[2] / "examples" / "flood.csv"
POSTS = [
    {"text": "Boil all tap water before you drink it.", "time": "2025-03-18T23:30:00Z"},
    {"text": "Mill Bridge is closed to all traffic.", "time": "2025-03-14T06:05:00Z", "author": "police"},
    {"text": "RT @police: Mill Bridge is closed to all traffic.", "time": "2025-03-15T06:05:00Z"},
    {"text": "A shelter is open at Highfield School."},
]


@pytest.fixture(scope="module")
def flood():
    return tidings.timeline(FLOOD, every="12h")


def test_quiet_periods_and_undated_posts_are_left_out_and_counted():
    timeline = tidings.timeline(POSTS)
    assert [(period.start.day, period.text) for period in timeline.periods] == [
        (14, POSTS[1]["text"]),
        (18, POSTS[0]["text"]),
    ]
    assert (timeline.quiet, timeline.undated) == (1, 1)
    assert "1 document with no time" in str(timeline)


def test_each_period_quotes_only_itself_within_the_budget(flood):
    for period in flood.periods:
        assert period.end - period.start == timedelta(hours=12)
        assert 0 < len(period.text.split()) <= 100
        assert all(period.start <= line.time < period.end for line in period.lines)


def test_later_posts_change_no_earlier_period(flood):
    cut = datetime(2025, 10, 9, tzinfo=UTC)
    early = tidings.timeline(
        [post for post in tidings.read(FLOOD) if post["time"] < "2025-10-09"], every="12h"
    )
    assert len(early.periods) == 3
    assert early.periods == tuple(period for period in flood.periods if period.end <= cut)


def test_a_toll_is_given_in_the_period_in_which_it_changed(flood):
    tolls = [
        (period.start.day, figure.value)
        for period in flood.periods
        for figure in period.figures
        if (figure.name, figure.scope) == ("dead", None)
    ]
    assert tolls == [(8, 5), (9, 7)]


@pytest.mark.parametrize(("zone", "start"), [("Asia/Tokyo", "15:00"), ("+05:30", "18:30")])
def test_days_begin_at_midnight_in_the_zone(zone, start):
    timeline = tidings.timeline(POSTS, zone=zone)
    assert timeline.to_dict()["periods"][-1]["start"] == f"2025-03-18T{start}:00Z"
    assert "## 19 Mar 2025" in timeline.render("markdown")


@pytest.mark.parametrize(
    ("every", "parsed"),
    [
        ("1d", "1d"),
        ("6 Hours", "6h"),
        ("weekly", "1w"),
        ("30min", "30m"),
        ("1mo", "1mo"),
        (timedelta(hours=2), "120m"),
    ],
)
def test_lengths_as_people_write_them(every, parsed):
    assert parse_length(every) == parsed


@pytest.mark.parametrize("every", ["", "0d", "-1d", "1.5h", "7", "soon", timedelta(seconds=5)])
def test_other_lengths_are_refused(every):
    with pytest.raises(tidings.UsageError, match="30m, 6h, 1d"):
        parse_length(every)


def test_too_many_periods_are_refused(monkeypatch):
    monkeypatch.setattr("tidings.updates.timeline.MOST_PERIODS", 2)
    with pytest.raises(tidings.UsageError, match="would make 3 updates"):
        tidings.timeline(POSTS)


def test_the_command_refuses_input_with_no_times(cli, tmp_path):
    (tmp_path / "posts.csv").write_text("id,text\n1,The bridge is shut.\n")
    refused = cli("timeline", tmp_path / "posts.csv")
    assert (refused.code, refused.out) == (2, "")
    assert "needs times" in refused.err and "--time-column" in refused.err


def test_the_command_gives_json(cli):
    given = json.loads(cli("timeline", FLOOD, "--words", "30", "--format", "json").out)
    assert [period["start"][:10] for period in given["periods"]] == ["2025-10-07", "2025-10-08", "2025-10-09"]
    assert sum(period["documents"] for period in given["periods"]) == given["input"]["read"]


def test_the_page_has_the_figures_the_volume_and_then_the_periods(flood):
    page = flood.render("html")
    headings = ["<h2>Latest figures", "<h2>Documents over time", "<h2>7 Oct 2025, 12:00 to 24:00 UTC"]
    assert sorted(headings, key=page.index) == headings
