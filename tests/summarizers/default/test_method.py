import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import tidings
from tidings.summarizers.default.lines import SECTIONS

EXAMPLE = Path(__file__).parents[3] / "examples" / "flood.csv"
START = datetime(2025, 3, 14, tzinfo=UTC)


def timed(*texts, start=0):
    return [
        {"id": str(at), "text": text, "time": START + timedelta(hours=at)}
        for at, text in enumerate(texts, start)
    ]


def sympathy(count):
    generator = random.Random(0)
    parts = (
        ["Thoughts and prayers for", "My heart goes out to", "Sending love to", "So sad for", "Thinking of"],
        ["everyone in", "the people of", "all the families in", "my friends in", "those affected in"],
        ["Harrowmere", "the valley", "our lovely town", "the old quarter"],
        ["tonight", "today", "right now", "at this awful time", "this morning"],
        ["stay strong", "god bless", "we love you", "no words", "so heartbreaking", "take care"],
    )
    return [" ".join(generator.choice(part) for part in parts) for _ in range(count)]


@pytest.mark.parametrize(
    "call",
    [
        "Two neighbours are trapped upstairs on Quay Street. We need a boat.",
        "my mum is stuck in the attic at 4 Weir Lane, water still coming up, pls help",
        "Gas main ruptured beside Northfield School, police evacuating everyone within 500 m",
        "Help, our ferry is sinking off Heron Point, 9 on board",
        "The Tarn reservoir wall has given way, get out of the valley now",
        "救命！我们被困在东街12号楼下",
    ],
)
def test_a_lone_urgent_post_is_not_lost_under_sympathy(call):
    posts = [*sympathy(1500), *["Pray for Harrowmere"] * 1000]
    posts.insert(700, call)
    assert call in tidings.summarize(posts, words=60).text


def test_calls_that_do_not_fit_are_counted():
    streets = ["Weir Lane", "Quay Street", "Heron Close", "Tanners Row", "Mill Road", "Ash Drive"]
    calls = [f"Family trapped at {at + 2} {street}, please send a boat" for at, street in enumerate(streets)]
    brief = tidings.summarize([*sympathy(200), *calls], words=40)
    shown = sum(line.text in calls for line in brief.lines)
    assert shown >= 2
    assert f"not shown here: {len(calls) - shown}." in brief.notes[0]


def test_the_example_has_the_news_in_sections_and_no_stale_toll():
    brief = tidings.summarize(EXAMPLE)
    order = [list(SECTIONS.values()).index(line.section) for line in brief.lines]
    assert order == sorted(order)
    assert (brief.title, brief.lines[0].section) == ("Averley flood", "what happened")
    assert "risen to 5" not in brief.text
    assert "sept morts" not in brief.text  # English says the same
    assert (brief.figures[0].name, brief.figures[0].value) == ("dead", 7)


def test_a_changed_toll_replaces_the_old_one():
    old, new = (f"Police say {count} people have died in the Harrowmere flood." for count in (2, 3))
    (line,) = tidings.summarize(timed(old, new)).lines
    assert (line.text, [quote.text for quote in line.replaces]) == (new, [old])


def test_another_events_urgent_posts_are_passed_over():
    strangers = [
        "Earthquake kills 40 in Zorvath, rescue teams search collapsed buildings",
        "Police order evacuation of Kelmoor as wildfire destroys 30 homes",
        "Flood warning issued for Pashtaran district, residents told to evacuate",
        "Gunman wounds 4 at Brevik mall, suspect in custody, police say",
    ]
    assert not set(strangers) & {line.text for line in tidings.summarize([EXAMPLE, *strangers]).lines}


def test_a_figure_is_given_once():
    tolls = [
        "Police say 12 people have died in the Harrowmere flood.",
        "Harrowmere mourns as toll reaches 12",
    ]
    others = ["Mill Bridge is closed to cars.", "Tap water is unsafe to drink."]
    lines = {line.text for line in tidings.summarize(timed(*tolls, *others, *sympathy(40)), 150).lines}
    assert len(lines & set(tolls)) == 1


def test_among_plenty_an_early_toll_is_passed_over_whatever_its_wording():
    early = "Quake hit Harrowmere, killing at least 10 in a region still recovering from a tremor on May 20"
    late = ["Harrowmere quake toll rises to 17, police say", "17 dead in Harrowmere earthquake, says mayor"]
    text = tidings.summarize(timed(early, *sympathy(40), *late), 150).text
    assert "17" in text
    assert early not in text


def test_news_that_fits_is_kept_though_it_repeats_a_figure():
    posts = ["12 dead in Vessa flood. Tap water is brown.", "12 dead and the Kestrel dam has collapsed."]
    assert len(tidings.summarize(timed(*posts)).lines) == 2


def test_after_gives_only_what_is_new_or_changed():
    read = timed("Police say 2 people have died in the Harrowmere flood.", "Mill Bridge is closed to cars.")
    later = timed(
        "Police say 3 people have died in the Harrowmere flood.", "MILL BRIDGE IS CLOSED TO CARS", start=5
    )
    (line,) = tidings.summarize(read + later, after=read).lines
    assert (line.id, line.replaces[0].id) == ("5", "0")
    assert tidings.summarize(read, after=read).notes == ("Nothing new.",)


def test_a_query_steers_and_says_when_it_cannot():
    def about_power(**options):
        return sum("power" in line.text.lower() for line in tidings.summarize(EXAMPLE, 100, **options).lines)

    assert about_power(query="power") == len(tidings.summarize(EXAMPLE, 100, query="power").lines) >= 2
    unanswered = tidings.summarize(EXAMPLE, query="zeppelin")
    assert (unanswered.lines, unanswered.notes[0]) == ((), "Nothing in the input answers the query.")


def test_another_language_gets_its_share():
    spanish = [
        f"{what} {where}, según los vecinos de la zona."
        for what in ("El agua sigue subiendo", "No hay luz desde anoche", "Se necesitan mantas y comida")
        for where in ("junto al río", "en el barrio viejo", "cerca de la estación", "detrás del mercado")
    ]
    english = tidings.read(EXAMPLE).table["text"].unique(maintain_order=True).head(80).to_list()
    assert {line.text for line in tidings.summarize(english + spanish, words=150).lines} & set(spanish)


def test_articles_give_sentences_that_stand_alone():
    footer = "Harrowmere Herald is owned by Ondle Newspapers Limited of Paternoster Row."
    leads = [
        "The River Ondle burst its banks at Harrowmere on Friday.",
        "Mill Bridge was closed on Friday after the River Ondle burst its banks.",
        "Volunteers opened a shelter at Northfield School for families from Quay Street.",
    ]
    leaning = "He said the River Ondle burst its banks at Mill Bridge."
    articles = [
        {"text": f"Flood latest\n\n{lead} {leaning}\n\n{footer}", "kind": "article"} for lead in leads
    ]
    assert {line.text for line in tidings.summarize(articles, words=36).lines} <= set(leads)


def test_explain_says_why_only_when_asked():
    assert all(line.why is None for line in tidings.summarize(EXAMPLE).lines)
    assert any("gives a latest figure" in line.why for line in tidings.summarize(EXAMPLE, explain=True).lines)


def test_a_category_labels_the_lines():
    brief = tidings.summarize(EXAMPLE, category="disaster")
    assert "WHO_AFFECTED" in {aspect for line in brief.lines for aspect in line.aspects}


def test_places_that_share_a_count_each_get_a_line():
    towns = [start + end for start in ("Ash", "Kor", "Dun", "Bel", "Mar") for end in ("by", "vale", "ford")]
    brief = tidings.summarize([f"2 people killed in {town} by falling trees" for town in towns], words=60)
    assert brief.words >= 48


def test_a_denial_is_no_paraphrase():
    pair = ["Tap water in Dunmore is safe to drink.", "Tap water in Korvale is not safe to drink."]
    brief = tidings.summarize([*sympathy(30), *pair], words=20, query="tap water")
    assert {line.text for line in brief.lines} == set(pair)


def test_boilerplate_is_never_a_line_and_any_budget_will_do():
    brief = tidings.summarize(
        "The ferry strike ended on Monday. Sign up for our newsletter today.", 3 * 10**9
    )
    assert brief.text == "The ferry strike ended on Monday."


def test_the_brief_ends_when_the_news_does_unless_it_is_asked_to_fill():
    news = ["Flood kills 3 in Harrowmere, police say", "Mill Bridge in Harrowmere is closed to cars."]
    assert {line.text for line in tidings.summarize([*sympathy(25), *news]).lines} == set(news)
    assert tidings.summarize([*sympathy(25), *news], method="brief(fill=true)").words > 60


def test_bots_stay_out_though_they_are_most_of_the_stream():
    bots = [
        f"Kelmoor weather {n % 24}:00 Temp {n % 17}.{n % 10} C, wind {n % 31} km/h NW, rain {n % 7} mm #flood"
        for n in range(3000)
    ]
    brief = tidings.summarize([EXAMPLE, *bots])
    assert "Kelmoor" not in brief.text and brief.figures[0].value == 7


def test_a_stream_of_many_events_gets_no_figures():
    towns = [
        start + end
        for start in ("Ash", "Kor", "Dun", "Bel", "Mar", "Tol")
        for end in ("by", "vale", "ford", "mont", "wick")
    ]
    kinds = [
        "fire",
        "crash",
        "flood",
        "quake",
        "shooting",
        "blast",
        "landslide",
        "storm",
        "stampede",
        "collapse",
    ]
    brief = tidings.summarize(
        [f"{at + 2} killed in {town} {kinds[at % 10]}" for at, town in enumerate(towns)]
    )
    assert brief.figures == () and "Little here is about one event" in brief.notes[0]


def test_a_reader_may_prefer_a_language():
    posts = [
        "Ondle flood death toll rises to 9, police say",
        "Suben a 9 los muertos por la riada del Ondle, según la policía",
    ]
    assert [tidings.summarize(posts, 15, languages=code).text for code in ("en", "es-MX")] == posts
    with pytest.raises(tidings.UsageError, match="two letters"):
        tidings.summarize(posts, languages="Spanish")


def test_a_correction_is_not_called_one_twice():
    brief = tidings.summarize(["Correction: 7 people have died in the Ondle flood, not 9."])
    assert brief.lines[0].mark == "correction"
    assert "CORRECTION" not in brief.render("text")


def test_what_happened_stays_and_is_marked_when_only_a_detail_is_corrected():
    crash = "A coach has overturned on the Tarn pass with 52 passengers on board, police say."
    rest = (
        "The Tarn pass is closed in both directions.",
        "Correction: there were 47 passengers on board, not 52.",
    )
    lines = tidings.summarize(timed(crash, *rest)).lines
    assert (lines[0].text, lines[0].section, lines[0].mark) == (crash, "what happened", "since corrected")
    assert [quote.text for line in lines for quote in line.replaces] == [crash]


@pytest.mark.parametrize("early", ["More than 700 people", "Hundreds of people"])
def test_a_loose_count_is_not_printed_beside_a_much_higher_one(early):
    brief = tidings.summarize(
        timed(
            f"{early} were injured when the Ondle fireworks depot exploded, medics say.",
            "The health ministry says 980 people were injured in the Ondle blast.",
            "Ondle explosion: number of injured rises to 980.",
        )
    )
    assert "980" in brief.text and early not in brief.text
