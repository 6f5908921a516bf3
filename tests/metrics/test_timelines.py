"""Every expected value is worked by hand from the definitions of Martschat and Markert (2017)."""

import json
from datetime import date

import pytest

import tidings

OURS = {"2025-03-01": "dam burst", "2025-03-03": "two people missing", "2025-03-04": "people missing still"}
THEIRS = {"2025-03-01": "the dam burst", "2025-03-02": "two people are missing"}


def parts(metric, ours=OURS, theirs=THEIRS, **options):
    return [column[0] for column in tidings.score(ours, theirs, metric, **options)[metric].columns().values()]


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("date-f1", 1 / 2, 1 / 3),
        # Of 7 and 8 words, these are shared: dam, burst, two, people, missing.
        ("timeline-rouge(match=concatenated)", 5 / 7, 5 / 8),
        # Of 6 and 7 pairs: dam burst, burst two, two people.
        ("timeline-rouge(match=concatenated,n=2)", 3 / 6, 3 / 7),
        ("timeline-rouge(match=same-date)", 2 / 7, 2 / 8),
        # The 3rd shares 3 words with the 2nd, a day away. The 4th is left over.
        ("timeline-rouge(match=one-to-one)", (2 + 3 / 2) / 7, (2 + 3 / 2) / 8),
        # Now the 4th is matched with the 2nd too: 2 words, two days away.
        ("timeline-rouge", (2 + 3 / 2) / 7, (2 + 3 / 2 + 2 / 3) / 8),
        ("timeline-rouge(n=2)", (1 + 1 / 2) / 5, (1 + 1 / 2) / 5),
    ],
)
def test_worked_by_hand(metric, recall, precision):
    assert parts(metric) == pytest.approx([recall, precision, 2 * recall * precision / (recall + precision)])
    assert parts(metric, THEIRS) == [1, 1, 1]
    assert parts(metric, {}, warn=False) == [0, 0, 0]


def test_content_can_outweigh_a_nearer_date():
    ours, theirs = {"2025-03-01": "dam burst"}, {"2025-03-02": "schools shut", "2025-03-04": "dam burst"}
    assert parts("timeline-rouge(match=by-date)", ours, theirs)[1] == 0
    assert parts("timeline-rouge(match=one-to-one)", ours, theirs)[1] == 1 / 4


def test_references_are_pooled():
    assert parts("date-f1", OURS, [THEIRS, OURS])[:2] == [4 / 5, 4 / 6]


@pytest.mark.parametrize(
    "theirs",
    [
        {date(2025, 3, 2): ["two people", "are missing"], date(2025, 3, 1): ["the dam burst"]},
        list(THEIRS.items()),
        [{"date": day, "text": text} for day, text in THEIRS.items()],
        json.dumps([[f"{day}T00:00:00", [text]] for day, text in THEIRS.items()]),
        "Flood\n2025-03-01\nthe dam burst\n--------\n2025-03-02\ntwo people\nare missing\n--------\n",
        "2025/3/1: the dam burst\n- 2025-03-02 08:00 two people\n2025-03-02\tare missing",
    ],
)
def test_every_form_is_the_same_timeline(theirs):
    assert parts("timeline-rouge(n=2)", THEIRS, theirs) == [1, 1, 1]


def test_our_own_timeline_keeps_the_dates_of_its_zone(cli, tmp_path):
    posts = [{"text": "The dam at Alder burst and two people are missing.", "time": "2025-03-01T08:00+09:00"}]
    made = tidings.timeline(posts, zone="Asia/Tokyo")
    assert parts("date-f1", made, {"2025-03-01": "dam"}) == [1, 1, 1]
    (tmp_path / "ours.json").write_text(made.render("json"))
    (tmp_path / "theirs.csv").write_text("Date;Text\n2025-03-01;dam\n2025-03-02;rain\n")
    ran = cli(
        "score", tmp_path / "ours.json", tmp_path / "theirs.csv", "--metric", "date-f1", "--format", "json"
    )
    assert json.loads(ran.out)["metrics"]["date-f1"]["recall"]["mean"] == 0.5


@pytest.mark.parametrize(
    ("theirs", "metrics", "message"),
    [
        ("the dam burst", "date-f1", "has no dates"),
        ("2025-03-01 rain\n02/03/2025 dam", "date-f1", "may be swapped"),
        ({"2025-03-01": "rain", "March 2": "dam"}, "date-f1", "'March 2' is no date"),
        ("2025-02-30 dam", "date-f1", "wrong date"),
        ({"2025-03-01": 5}, "date-f1", "no timeline"),
        (THEIRS, ["date-f1", "rouge-1"], "timeline metrics alone"),
    ],
)
def test_mistakes(theirs, metrics, message):
    with pytest.raises(tidings.TidingsError, match=message):
        tidings.score(OURS, theirs, metrics)


@pytest.mark.parametrize("heading", ["[{}]", "({})", "• {}:", "2. **{}**"])
def test_a_date_may_have_the_marks_of_a_list(heading):
    ours = f"2025-03-01 the dam burst\n{heading.format('2025-03-02')} two people are missing"
    assert parts("timeline-rouge", ours) == [1, 1, 1]


@pytest.mark.parametrize("heading", ["2 March 2025\n", "**March 2nd, 2025**: ", "2. März 2025 - "])
def test_a_day_headed_in_words_is_not_joined_to_the_day_before(heading):
    with pytest.raises(tidings.InputError, match="has a day under"):
        parts("date-f1", f"2025-03-01 the dam burst\n{heading}two people are missing")
    assert parts("date-f1", "2025-03-01\n2 March 2025 is the day of the vote") == [0.5, 1, 2 / 3]
