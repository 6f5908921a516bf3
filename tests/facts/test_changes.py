import random
import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pytest

from tidings.facts.changes import relate
from tidings.facts.situation import SURE, Situation

LINES = Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8").splitlines()
PAIRS = [line.split(" | ") for line in LINES if not line.startswith("#")]
CLOSED, OPEN = "Mill Bridge is closed to cars.", "Mill Bridge is open to cars."
TWO, THREE = (f"Police say {n} people have died in the Ondle flood." for n in (2, 3))


class Standing(NamedTuple):
    known: bool = False
    replaced: bool = False
    replaced_by: int | None = None
    replaces: tuple = ()


def standings(units, earlier=None):
    """What the situation makes of each new post, by its latest statement."""
    situation = Situation.of(units, earlier)
    stream = situation.stream
    latest = dict(zip(stream.unit.tolist(), range(len(stream)), strict=True))
    numbers = units.table.select("document").join(stream.units.occurrences, "document", maintain_order="left")
    rows = [latest[unit] for unit in numbers["unit"]]

    def standing(row):
        known = situation.known[row] or not situation.open[row]
        if situation.replaced[row] < SURE:
            return Standing(known, replaces=situation.replaces(row))
        later = situation.successor(row)
        return Standing(known, True, rows.index(later) if later in rows and situation.open[later] else None)

    return [standing(row) for row in rows]


def replaced(units, earlier=None):
    return [standing.replaced for standing in standings(units, earlier)]


@pytest.mark.parametrize(
    ("relation", "earlier", "later"),
    [
        ("replaces", "Death toll rises to 1,900", "At least 2,400 killed"),
        ("replaces", "地震で5人が死亡", "地震で12人が死亡"),
        (
            "replaces",
            "В результате наводнения погибли 4 человека.",
            "В результате наводнения погибли 12 человек.",
        ),
        ("replaces", "Curfew imposed in Tarn", "The curfew in Tarn has ended"),
        ("replaces", "Mill Bridge is closed.", "Mill Bridge has reopened."),
        ("replaces", "Hearing the Ondle dam has burst", "The Ondle dam has not burst"),
        ("same", "A dozen homes destroyed in the fire", "Wildfire destroys 12 houses"),
        ("new", "Route 9 is closed", "Route 27 is open"),
        ("new", "Mill Bridge is closed.", "Abbey Bridge has reopened."),
        ("new", "3 dead in Northfield", "5 dead in Eastwick"),
        ("new", "Mill Bridge is closed", "Mill Bridge reopens on Friday"),
        ("new", "Evacuation order for Tarn and Ellery", "Order lifted for Tarn"),
        ("new", "Tap water is not safe to drink", "Is tap water safe to drink"),
        ("new", "Flood kills 12", "Toll could reach 100"),
        ("new", "9号公路封闭", "27号公路封闭"),
    ],
)
def test_relate(relation, earlier, later):
    assert relate(earlier, later) == relation


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Leave before the bridge closes", "Leave after the bridge closes"),
        ("Residents should stay inside", "Residents should stay outside"),
        ("The power is on in Pellam", "The power is off in Pellam"),
        ("Evacuate Zone A now", "Evacuate Zone C now"),
    ],
)
def test_one_word_that_turns_a_statement_makes_it_no_repeat(earlier, later):
    assert relate(earlier, later) != "same"


def test_most_of_the_hard_pairs_are_right():
    """A learned judge misses some. The bar is a little under today's count, to catch a step back."""
    assert sum(relate(earlier, later) == relation for relation, earlier, later in PAIRS) >= 158


@pytest.mark.parametrize("timed", [True, False])
def test_a_small_event(stream, timed):
    posts = stream(
        "Mill Bridge is closed to cars & pedestrians.",
        "Police say 2 people have died and 5 are missing in the Harrowmere flood.",
        "Hearing that the Ondle dam has burst!",
        "This is false. The Ondle dam has not burst; engineers inspected it at 10 a.m.",
        "Police say 3 people have died and 4 are missing in the Harrowmere flood.",
        "Mill Bridge is open to cars & pedestrians.",
        timed=timed,
    )
    found = [(s.replaced_by, [quote.id for quote in s.replaces]) for s in standings(posts)]
    assert found == [(5, []), (4, []), (3, []), (None, ["p2"]), (None, ["p1"]), (None, ["p0"])]


def test_a_stale_toll_reposted_late_is_replaced(stream):
    first, second, late = standings(stream(TWO, THREE, "Two dead in Ondle flood"))
    assert first == late == Standing(replaced=True, replaced_by=1)
    assert [quote.text for quote in second.replaces] == [TWO]


def test_what_was_read_can_replace_what_is_new(stream):
    assert standings(stream(TWO), stream(THREE, hour=5)) == [Standing(replaced=True)]
    assert standings(stream(CLOSED), stream(OPEN, hour=5)) == [Standing(replaced=True)]


def test_the_most_recent_of_the_replaced_come_first(stream):
    tolls = stream(*[f"Ondle flood death toll rises to {n}" for n in (2, 4, 6, 9, 12)])
    assert [quote.id for quote in standings(tolls)[-1].replaces] == ["p3", "p2", "p1"]


def test_a_chain_leads_to_the_current_statement(stream):
    posts = stream(CLOSED, "Mill Bridge has reopened.", "Mill Bridge is closed again.")
    assert [standing.replaced_by for standing in standings(posts)] == [2, 2, None]


def test_a_reversal_that_is_reversed_is_news(stream):
    (standing,) = standings(stream(CLOSED, hour=5, author="council"), stream(CLOSED, OPEN, author="council"))
    assert (standing.known, standing.replaced, [q.text for q in standing.replaces]) == (False, False, [OPEN])
    assert replaced(stream(CLOSED, OPEN, CLOSED, author="council")) == [False, True]


def test_a_late_repost_reverses_nothing(stream):
    late = stream({"text": CLOSED, "repost_of": "p0"}, hour=5, author="council")
    assert standings(late, stream(CLOSED, OPEN, author="council")) == [Standing(known=True, replaced=True)]


def test_the_same_input_again_is_all_known(stream):
    posts = (CLOSED, TWO, OPEN, THREE)
    for timed in (True, False):
        again = standings(stream(*posts, timed=timed, author=None), stream(*posts, timed=timed, author=None))
        assert [standing.known or standing.replaced for standing in again] == [True] * 4


def test_a_rumour_that_outlives_its_denial_stays_replaced(stream):
    denial = "The Ondle dam has not burst, and rumours of it are false."
    assert replaced(stream(denial, "Hearing the Ondle dam has burst", "Ondle dam burst!!")) == [
        False,
        True,
        True,
    ]
    assert replaced(stream(denial, "Police confirm that the Ondle dam has now burst.")) == [True, False]


def test_with_no_times_a_reopening_follows_its_closure(stream):
    assert replaced(stream("Mill Bridge has reopened.", CLOSED, timed=False)) == [False, True]


def test_one_post_that_calls_the_event_a_hoax_replaces_nothing(stream):
    posts = [f"Tarn school shooting: witness w{n} speaks" for n in range(40)]
    assert not any(replaced(stream(*posts, "The Tarn school shooting is a hoax")))


def test_a_districts_toll_stands_beside_the_whole(stream):
    posts = stream("Floods have killed 40 people across the province.", "4 dead in Upper Tarn village")
    assert replaced(posts) == [False, False]


def test_known_takes_every_statement_of_a_post(stream):
    read = stream(CLOSED, THREE)
    both, more = f"{CLOSED} Three dead in Ondle flood.", f"{CLOSED} Tap water is unsafe."
    assert [standing.known for standing in standings(stream(both, more, hour=5), read)] == [True, False]


def test_a_huge_line_is_never_taken_for_a_repeat(stream):
    line = "3 dead and the bridge is not closed, " * 30_000
    assert relate(line, line + "Tap water is unsafe.") == "new"
    assert not standings(stream(line + "Tap water is unsafe.", hour=1), stream(line))[0].known


def test_any_jumble_of_the_known_words_is_handled(stream):
    rng = random.Random(0)
    words = re.findall(r"[a-z]+", " ".join(LINES))
    odd = [
        "3",
        "12",
        "1,200",
        "7.5",
        "0",
        "dozens",
        "1953",
        "Tarn",
        "Mill",
        "#OndleFlood",
        "@x",
        "9:30",
        "死",
    ]
    pools = [*[words] * 30, *[odd] * 14, *[list(",.:?!-(%+'#\0İ")] * 4]
    texts = [" ".join(rng.choice(rng.choice(pools)) for _ in range(rng.randint(1, 14))) for _ in range(400)]
    for earlier, later in pairwise(texts[:100]):
        assert relate(later, later) == "same"
        assert relate(earlier, later) in ("same", "replaces", "new")
    units = stream(*texts[:200])
    found = standings(units, stream(*texts[200:400], hour=-200))
    assert all(s.replaced_by is None or not found[s.replaced_by].replaced for s in found)


def test_a_first_toll_that_says_where_the_event_is_goes_out_of_date(stream):
    first = "The death toll from the flood that has hit towns in Corrin and Ellery has risen to 80."
    assert replaced(stream(first, "The death toll has passed 120.")) == [True, False]


def test_a_wild_rumour_is_recalled_only_to_a_reader_who_heard_it(stream):
    rumour = "Hearing 200 dead in the Ondle flood"
    assert [quote.text for quote in standings(stream(TWO, rumour, THREE))[2].replaces] == [TWO]
    (standing,) = standings(stream(THREE, hour=2), stream(TWO, rumour))
    assert [quote.text for quote in standing.replaces] == [rumour, TWO]


@pytest.mark.parametrize(
    ("relation", "earlier", "later"),
    [
        ("same", "Мост 5 закрыт из-за паводка", "Мост 5 закрыт из-за паводка!"),
        ("new", "Мост 5 закрыт из-за паводка", "Мост закрыт из-за паводка"),
        ("new", "Мост закрыт из-за паводка", "Мост 5 закрыт из-за паводка"),
        ("new", "Mill Bridge is open and Quay Road is closed", "Mill Bridge is closed and Quay Road is open"),
    ],
)
def test_the_same_words_may_say_another_thing(relation, earlier, later):
    assert (relate(earlier, later) == "same") == (relation == "same")


def test_a_denial_with_a_count_of_its_own_replaces_a_rumoured_toll(stream):
    rumour, denial = (
        "50 dead in the Ondle flood",
        "Reports of 50 dead in the Ondle flood are false. 2 people died.",
    )
    assert Situation.of(stream(TWO, rumour, denial)).overturned[1] >= SURE


@pytest.mark.parametrize(
    ("denial", "stands"),
    [("Mill Bridge has not collapsed", True), ("Mill Bridge has not collapsed, police confirm", False)],
)
def test_only_an_authority_undoes_what_is_widely_said(stream, denial, stands):
    ends = "now today tonight too completely folks sadly here already overnight".split()  # noqa: SIM905
    situation = Situation.of(stream(*(f"Mill Bridge has collapsed {end}" for end in ends), denial))
    assert (situation.overturned.max() < SURE) == stands
