"""Invented streams, each for a kind of fault: briefed whole, and as an update that gets the last post."""

from pathlib import Path

import pytest

import tidings

CASES = Path(__file__).with_name("cases")


def posts(name):
    return list(tidings.read(CASES / f"{name}.csv"))


def ids(result):
    return {line.id for line in result.lines}


def whole(result):
    return {figure.name: figure for figure in result.figures if figure.scope is None}


@pytest.fixture
def last_update(tmp_path):
    def run(name):
        tidings.update(posts(name)[:-1], tmp_path / "state")
        return tidings.update(posts(name), tmp_path / "state")

    return run


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("combined-toll", {"dead": 12}),
        ("other-event-figure", {"dead": 64, "evacuated": None}),
        ("quiet-revision", {"dead": 13}),
        ("debunked-quote", {"dead": 12, "injured": 140}),
        ("missing-never-clears", {"dead": 6, "missing": 0}),
        ("missing-returns", {"missing": 4}),
        ("subset-replaces-total", {"dead": 5, "injured": 27}),
        ("ordinal-toll", {"dead": 43}),
        ("evacuation-missed", {"evacuated": 4200}),
    ],
)
def test_figures(name, figures, last_update):
    for result in tidings.summarize(posts(name)), last_update(name), tidings.timeline(posts(name), "1h"):
        shown = {name: figure.value for name, figure in whole(result).items()}
        assert {name: shown.get(name) for name in figures} == figures


def test_a_corrected_toll_quotes_an_authority_and_says_that_it_was_revised():
    brief = tidings.summarize(posts("debunked-quote"))
    assert whole(brief)["dead"].current.quote.id in ("6", "8")
    assert not ids(brief) & {"2", "3", "4", "5"}
    assert [line.mark for line in brief.lines if line.id == "6"] == ["correction"]


def test_a_sum_of_two_events_is_no_line():
    assert not ids(tidings.summarize(posts("combined-toll"))) & {"2", "5", "6"}


@pytest.mark.parametrize(("name", "last"), [("closed-again", "3"), ("reversal-is-same", "2")])
def test_the_later_state_stands(name, last, last_update):
    assert ids(tidings.summarize(posts(name))) == ids(last_update(name)) == {last}


def test_a_question_cancels_no_warning(last_update):
    assert ids(tidings.summarize(posts("question-replaces-warning"))) == {"1"}
    assert not last_update("question-replaces-warning").has_news


def test_a_second_family_is_a_second_call(last_update):
    assert ids(tidings.summarize(posts("second-rescue-call"))) == {"1", "2"}
    assert [(line.id, line.replaces) for line in last_update("second-rescue-call").lines] == [("2", ())]


def test_every_open_call_is_shown_or_counted():
    brief = tidings.summarize(posts("rescue-count"), words=25)
    assert f"not shown here: {4 - len(ids(brief) - {'1'})}." in brief.notes[-1]
    assert [call.id for call in tidings.calls(posts("rescue-count")).calls] == ["2", "3", "4", "5"]


def test_a_resolved_call_is_not_shown_as_open_and_its_details_are_masked():
    brief = tidings.summarize(posts("private-details"))
    assert "2" not in ids(brief) and not any("Open calls" in note for note in brief.notes)
    assert not any(detail in str(brief) for detail in ("Marta", "Quill", "14 Heron", "0142"))
    (call,) = tidings.calls(posts("private-details")).calls
    assert (call.status, call.closed_by.id, call.place) == (
        "resolved",
        "4",
        "14 Heron Close, Apt 3, Port Ansel",
    )


def test_a_query_is_answered_by_meaning():
    brief = tidings.summarize(posts("query-cause"), 30, query="what started the fire?")
    assert "6" in ids(brief) and not ids(brief) & {"3", "4", "5"}


def test_a_fact_is_given_once_with_all_who_say_it():
    (line,) = tidings.summarize(posts("repeats")).lines
    assert sorted(line.sources) == ["1", "2", "3", "4", "5"]


def test_chatter_stays_out():
    assert ids(tidings.summarize(posts("chatter"))) == {"1", "2"}


def invented(*rows):
    """Posts ten minutes apart, each given as its author and its text."""
    return [
        {"id": str(at), "author": author, "text": text, "time": f"2025-03-03T{at // 6 + 6:02}:{at % 6}0:00Z"}
        for at, (author, text) in enumerate(rows, 1)
    ]


def test_an_author_who_closes_a_road_again_replaces_its_reopening(tmp_path):
    rows = invented(
        ("roads", "Highway 9 is closed at Marlow Ferry due to flooding. Use Ridge Road instead."),
        ("roads", "Highway 9 has reopened at Marlow Ferry after flood water receded."),
        ("roads", "Highway 9 is closed again at Marlow Ferry due to a landslide."),
    )
    assert ids(tidings.summarize(rows)) == {"3"}
    assert [ids(tidings.update(rows[:end], tmp_path / "state")) for end in (1, 2, 3)] == [{"1"}, {"2"}, {"3"}]


def test_a_denial_need_not_repeat_every_name():
    rows = invented(
        ("someone", "The Wend dam has collapsed, everyone in Marlow Ferry run"),
        ("county", "Rumours that the Wend dam has collapsed are false. The dam is safe."),
        ("news", "200 people missing in Marlow Ferry flood, army deployed"),
    )
    brief = tidings.summarize(rows)
    assert ids(brief) == {"2", "3"}
    assert [(figure.value, figure.earlier) for figure in brief.figures] == [(200, ())]


def test_a_post_that_says_far_less_is_no_source():
    rows = invented(
        ("a", "Explosion at a fertilizer plant in Corvale"),
        ("b", "60 people still unaccounted for after explosion at a fertilizer plant in Corvale"),
        ("c", "Corvale fertilizer plant explosion: 60 people are still unaccounted for"),
    )
    (line,) = [line for line in tidings.summarize(rows).lines if "60" in line.text]
    assert sorted(line.sources) == ["2", "3"]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (
            "A rest centre is open at Tarn School.",
            "The rest centre has moved from Tarn School to Ondle Hall.",
        ),
        ("The curfew has been lifted.", "The curfew is reimposed after more looting overnight."),
        ("The search is paused due to high winds.", "The search has resumed with four teams and two dogs."),
        ("Storm Pia is forecast to make landfall near Tarn tonight.", "Storm Pia made landfall near Tarn."),
    ],
)
def test_an_authority_takes_its_own_word_back(earlier, later):
    brief = tidings.summarize(invented(("city", "Storm Pia floods Tarn"), ("city", earlier), ("city", later)))
    assert [quote.id for line in brief.lines if line.id == "3" for quote in line.replaces] == ["2"]
    assert "2" not in ids(brief)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (
            "Mandatory evacuation for Dockside. A shelter is open at Tarn School.",
            "The shelter-in-place is lifted.",
        ),
        (
            "One suspect is in custody after the shooting.",
            "The name on social media is wrong. Jo Bell is no suspect.",
        ),
    ],
)
def test_a_word_in_common_replaces_nothing(earlier, later):
    brief = tidings.summarize(invented(("city", earlier), ("city", later)))
    assert not any(line.replaces for line in brief.lines)


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("Two dead in Tarn fire, sheriff says. The 2011 Bell Fire killed 14.", "dead", 2),
        (
            "Power has been restored to 4,600 customers in Tarn. 800 remain without power.",
            "without_power",
            800,
        ),
        ("Twelve people listed as missing in Tarn have been found safe. Nine remain missing.", "missing", 9),
        ("E. coli cases in Tarn rise to 38, with 11 hospitalised", "dead", None),
    ],
)
def test_a_number_beside_the_figure_is_no_value_of_it(text, name, value):
    figures = [
        figure for figure in tidings.summarize(invented(("news", text))).figures if figure.name == name
    ]
    assert [(figure.value, figure.earlier) for figure in figures] == [(value, ())] * bool(value)


def test_a_lone_toll_from_elsewhere_is_not_the_latest():
    rows = invented(
        ("a", "Passenger train derails near Halden"),
        ("b", "Three dead in Halden train crash, police say"),
        ("c", "All lines through Halden are closed after the derailment"),
        ("d", "Death toll in Halden rail crash rises to 5"),
        ("e", "Bus plunges into ravine in Peru, killing 9"),
    )
    assert [figure.value for figure in tidings.summarize(rows).figures] == [5]
