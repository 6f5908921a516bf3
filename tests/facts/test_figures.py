from datetime import datetime, timedelta

import pytest

import tidings
from tidings.facts.situation import latest_figures

TWO = "Police say 2 people have died in the Ondle flood."
SEVEN = ["Ondle flood death toll rises to 7, officials say", "Seven dead in Ondle flood as divers search"]


def summary(figures):
    return [(figure.name, figure.value, figure.scope) for figure in figures]


def values(claims):
    return [claim.value for claim in claims]


@pytest.mark.parametrize(
    "noise",
    [
        "Two dead in the Ondle flood, so sad",
        "Ondle flood leaves 2 dead",
        "The great flood of 1911 killed 46 people.",
        "Last year's Ondle flood killed 19",
        "Earthquake kills 130 in Varanda",
        "Varanda floods kill 130",
        "Ondle flood kills 900 sheep",
        "lol 5000 dead, my phone battery included",
        "2,000,000 dead in the Ondle flood",
        "400 dead in Ondle flood and they are hiding it",
        "Up to 60 feared dead in Ondle flood",
        "Ondle flood death toll could reach 50",
        "3 dead in Northfield village",
    ],
)
@pytest.mark.parametrize("timed", [True, False])
def test_noise_after_the_toll_does_not_move_it(stream, noise, timed):
    figure = latest_figures(stream(TWO, *SEVEN, noise, timed=timed))[0]
    assert (figure.name, figure.value, figure.scope, values(figure.earlier)) == ("dead", 7, None, [2])


def test_one_official_post_outlives_many_stale_ones(stream):
    stale = [
        f"{word} news: 2 dead in the Ondle flood"
        for word in ["abc", "def", "ghi", "jkl", "mno", "pqr", "stu", "vwx"]
    ]
    assert summary(latest_figures(stream(TWO, SEVEN[0], *stale))) == [("dead", 7, None)]


def test_copies_and_one_authors_posts_are_one_witness(stream):
    copies = [{"text": SEVEN[0], "author": "a0", "repost_of": "p0"}] * 5
    again = {"text": "We can confirm that 7 people died", "author": "a0"}
    (figure,) = latest_figures(stream(SEVEN[0], *copies, again, SEVEN[1]))
    assert figure.current.sources == ("p0", "p7")


@pytest.mark.parametrize(
    "correction",
    [
        ["Officials revise the Ondle flood death toll down to 5"],
        ["Correction: 5 dead in the Ondle flood"],
        [{"text": "Five people died in the Ondle flood.", "author": "a0"}],
        [
            "Five dead in Ondle flood",
            "Ondle flood killed 5, says coroner",
            "Town mourns as flood leaves 5 dead",
        ],
    ],
)
def test_a_toll_can_be_corrected_downwards(stream, correction):
    (figure,) = latest_figures(stream(*SEVEN, *correction))
    assert (figure.value, values(figure.earlier)) == (5, [7])


def test_a_rival_value_is_an_open_conflict(stream):
    posts = [
        "Police say 12 people died in the flood",
        "Twelve dead in flood",
        "Hospital sources say flood killed 10",
        "Flood death toll stands at 12, mayor says",
    ]
    (figure,) = latest_figures(stream(*posts))
    assert sorted([figure.value, *values(figure.conflicts)]) == [10, 12]


def test_the_whole_comes_before_its_parts(stream):
    posts = [
        "4 dead in Upper Tarn village",
        "Floods have killed 40 people across the province.",
        "12 dead in Northfield",
    ]
    assert summary(latest_figures(stream(*posts))) == [
        ("dead", 40, None),
        ("dead", 12, "Northfield"),
        ("dead", 4, "Upper Tarn"),
    ]


def test_two_places_keep_their_own_tolls(stream):
    figures = latest_figures(stream("3 dead in Northfield", "5 dead in Eastwick", "4 dead in Northfield"))
    assert summary(figures) == [("dead", 5, "Eastwick"), ("dead", 4, "Northfield")]


def test_the_missing_may_fall_and_a_stale_count_does_not_raise_them(stream):
    posts = ["9 people are missing, police say", "Police: 4 still missing", "Nine missing after flood"]
    (figure,) = latest_figures(stream(*posts))
    assert (figure.value, values(figure.earlier)) == (4, [9])


def test_an_aftershock_is_not_the_magnitude(stream):
    posts = [
        "Magnitude 7.5 quake hits Tarn",
        "USGS revises Tarn quake to magnitude 7.4",
        "Magnitude 5.1 aftershock hits Tarn",
        "Another 7.1 quake hits Tarn",
    ]
    (figure,) = latest_figures(stream(*posts))
    assert (figure.value, values(figure.earlier)) == (7.4, [7.5])


def test_areas_are_compared_in_one_unit(stream):
    (figure,) = latest_figures(
        stream("Calder fire has burned 5,000 acres", "Calder fire grows to 4,000 hectares")
    )
    assert (figure.value, figure.unit, values(figure.earlier)) == (4000, "hectares", [2020])


def test_with_no_times_a_newest_first_export_gives_the_same_toll(stream):
    assert summary(latest_figures(stream(*SEVEN, TWO, timed=False))) == [("dead", 7, None)]


def test_what_was_read_is_weighed_too(stream):
    (figure,) = latest_figures(stream("Flood leaves 2 dead", hour=9), stream(TWO, *SEVEN))
    assert (figure.value, figure.current.quote.id) == (7, "p1")


def test_a_late_repost_corrects_nothing(stream):
    late = stream({"text": "Police say 5 people have died in the flood.", "repost_of": "x"}, hour=9)
    assert summary(latest_figures(late, stream(SEVEN[0]))) == [("dead", 7, None)]


@pytest.mark.parametrize("text", ["Dozens feared dead", "No injuries reported", "The river is rising", "🌊"])
def test_no_evidence_gives_no_figure(stream, text):
    assert latest_figures(stream(text)) == ()


def test_sentences_of_articles_give_figures(stream):
    first = "A quake hit Tarn on Monday. At least 30 people were killed, the ministry said."
    second = "Rescuers dug all night. The Tarn earthquake has killed 85 people."
    assert summary(latest_figures(stream(first, second, kind="article"))) == [("dead", 85, None)]


def test_a_denied_toll_is_out_however_many_gave_it(stream):
    rumours = ["200 dead in Ondle flood", "200 people killed, share this", "Flood has killed 200"]
    denial = "Claims that 200 people died are false. Four people have died."
    assert summary(latest_figures(stream(TWO, *rumours, denial))) == [("dead", 4, None)]


def test_a_count_replaces_a_round_guess_that_nobody_gives_any_more(stream):
    guesses = [f"{word} reports 10,000 dead in typhoon" for word in "abcdefghi"]
    counts = ["UN says 4,460 people are confirmed dead", "Typhoon has killed 4,460"]
    assert summary(latest_figures(stream(*guesses, *counts))) == [("dead", 4460, None)]


def test_each_fire_has_its_own_containment(stream):
    posts = ["Alder Fire 15% contained", "The Alder Fire is 40% contained", "Pine Fire is 90% contained"]
    assert summary(latest_figures(stream(*posts))) == [
        ("containment", 90, "Pine"),
        ("containment", 40, "Alder"),
    ]


@pytest.mark.parametrize(
    "remark", ["Police did not say how the 7 dead were found", "Fake news ignores 7 dead"]
)
def test_a_negation_near_a_toll_does_not_deny_it(stream, remark):
    assert summary(latest_figures(stream(TWO, *SEVEN, remark))) == [("dead", 7, None)]


def test_no_casualties_in_an_aftershock_leaves_the_toll(stream):
    posts = stream(
        "An earthquake struck Tarn on Saturday, killing at least 214 people.",
        "No casualties have been reported.",
        "Officials say there were no deaths in the aftershock.",
    )
    assert summary(latest_figures(posts)) == [("dead", 214, None)]


def test_a_years_total_is_not_the_events(stream):
    yearly = "Map of floods totals at least 9 killed and 41 injured in floods so far in 2025."
    assert summary(latest_figures(stream(*SEVEN, yearly))) == [("dead", 7, None)]


def test_a_correction_stays_in_the_history(stream):
    tolls = ["Flood death toll rises to 23", "Correction: the toll is 21, not 23", "Flood toll rises to 24"]
    assert values(latest_figures(stream(*tolls))[0].earlier) == [23, 21]


def test_an_article_need_give_its_toll_only_once():
    streets = [
        f"Crews cleared {kind} from {name} Street in Ondle, which the flood had closed to traffic."
        for kind in ("mud", "trees", "wrecked cars", "rubble", "broken glass", "boats")
        for name in [
            "Mill",
            "Quay",
            "Park",
            "King",
            "Well",
            "Bank",
            "Hill",
            "Lock",
            "Vine",
            "Fore",
            "Cross",
            "Market",
            "Church",
            "Castle",
        ]
    ]
    text = " ".join(["A flood struck Ondle on Saturday, killing at least 214 people.", *streets])
    figures = tidings.summarize(tidings.read([text], kind="article")).figures
    assert summary(figures) == [("dead", 214, None)]


def test_articles_on_separate_incidents_give_no_toll():
    texts = [
        f"{who}: {dead} people were killed in fighting in Ondle"
        for dead in (90, 60, 40, 25, 17, 6)
        for who in ("Officials", "Police", "Ministry", "Army", "Mayor", "Hospital", "Governor", "Red Cross")
    ]
    days = [{"text": text, "time": datetime(2025, 1, 1) + timedelta(day)} for day, text in enumerate(texts)]
    assert tidings.summarize(tidings.read(days[:16], kind="article")).figures
    assert not tidings.summarize(tidings.read(days, kind="article")).figures


def test_a_correction_of_another_number_leaves_the_toll(stream):
    texts = TWO, *SEVEN, "Correction: there were 128 people on board, not 142."
    assert summary(latest_figures(stream(*texts))) == [("dead", 7, None)]


def test_a_measurement_is_no_toll(stream):
    assert not latest_figures(stream("At least 29 millimeters were reported in Ondle on Wednesday morning."))


@pytest.mark.parametrize(
    ("text", "hour", "status"),
    [
        ("9 people are missing in the Ondle flood", 40, "single-source"),
        ("9 people are missing in the Ondle flood", 60, "old"),
        ("9 people have died in the Ondle flood", 60, "single-source"),
    ],
)
def test_only_a_passing_measure_grows_old(stream, text, hour, status):
    (figure,) = latest_figures(stream(text, {"text": "Ondle flood clean-up begins", "hour": hour}))
    assert figure.status == status
