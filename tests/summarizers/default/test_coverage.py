from itertools import combinations, pairwise, product

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tidings
from tidings.summarizers.default import coverage
from tidings.summarizers.default.articles import PARAMETERS
from tidings.text.units import Units

DEFAULTS = {name: parameter.default for name, parameter in PARAMETERS.items()}
FLOOD = [
    "The River Ondle burst its banks at Harrowmere on Friday, flooding 40 homes in Quay Street.",
    "Engineers closed Mill Bridge to all traffic after the River Ondle burst its banks overnight.",
    "Volunteers opened a shelter at Northfield School for families who left homes in Quay Street.",
]
FEATURE = "Old Marta Quill has kept bees behind her blue cottage for longer than anyone remembers."


def units_of(texts, kind):
    return Units.of(tidings.read([{"text": text, "kind": kind} for text in texts]))


def lines(texts, words, kind="article", said=None, wish=lambda text: 1.0, **changed):
    units = units_of(texts, kind)
    wishes = np.array([wish(text) for text in units.table["text"]], dtype=float)
    said = None if said is None else pl.Series(said, dtype=pl.String)
    chosen = coverage.cover(units, np.arange(len(units)), wishes, words, DEFAULTS | changed, said)
    return [units.table["text"][unit] for unit, _ in chosen]


def test_what_articles_agree_on_beats_the_opening_of_a_feature():
    openings = [FEATURE, "Nobody at the bakery expected much trade on such a grey and windy morning."]
    articles = [f"{opening} {fact}" for opening, fact in zip(openings, FLOOD, strict=False)]
    articles += [f"Rain fell for six days on the hills to the north of the county. {FLOOD[0][:-1]} alone."]
    assert "burst its banks" in lines(articles, 17)[0]


@pytest.mark.parametrize(("early", "lead", "expected"), [(0, 0, FLOOD[0]), (2, 0, FEATURE), (0, 2, FEATURE)])
def test_early_and_lead_each_favour_the_opening(early, lead, expected):
    assert lines([f"{FEATURE} {FLOOD[0]}"], 17, early=early, lead=lead) == [expected]


def test_headlines_and_boilerplate_do_not_fill_the_budget():
    footer = (
        "Harrowmere Herald is owned by Pell Newspapers Limited of Paternoster Row. Click here to subscribe."
    )
    assert sorted(lines([f"Flood latest\n\n{fact}\n\n{footer}" for fact in FLOOD], 55)) == sorted(FLOOD)
    assert "Paternoster" not in " ".join(lines([f"{fact}\n\n{footer}" for fact in FLOOD], 500))


@pytest.mark.parametrize(
    "faulty",
    [
        "He said the River Ondle burst its banks near homes in Quay Street and Mill Lane.",
        "The mayor, however, said the River Ondle burst its banks near homes in Quay Street.",
        "Friday 2 May 2031 16.26 BST The River Ondle burst its banks near homes in Quay Street.",
    ],
)
def test_a_sentence_must_stand_alone(faulty):
    assert faulty not in lines([faulty, *FLOOD], 36)


def test_a_reworded_sentence_is_not_given_again():
    again = "On Friday the River Ondle burst its banks, and 40 homes in Harrowmere were flooded."
    assert len({again, FLOOD[0]} & set(lines([again, *FLOOD], 500))) == 1


def test_an_update_leaves_out_what_was_said_but_not_a_new_figure():
    assert sorted(lines(FLOOD, 500, said=[FLOOD[0].replace("Friday", "Friday night")])) == sorted(FLOOD[1:])
    assert FLOOD[0] in lines(FLOOD, 500, said=[FLOOD[0].replace("40", "12")])
    assert lines(FLOOD, 500, said=FLOOD) == []
    assert lines(FLOOD, 500, said=[]) == lines(FLOOD, 500)


def test_wishes_steer_and_bar():
    assert lines(FLOOD, 17, wish=lambda text: 1 if "shelter" in text else 0.01) == [FLOOD[2]]
    assert sorted(lines(FLOOD, 500, wish=lambda text: "shelter" not in text)) == sorted(FLOOD[:2])
    assert lines(FLOOD, 500, wish=lambda text: 0) == []


def test_posts_in_another_language_pass_over_links_tags_and_templates():
    news = [
        "El río Ondle se desbordó esta mañana y el puente del molino está cerrado",
        "Hay un refugio en la escuela del norte para las familias que huyen del río Ondle",
    ]
    bots = [
        f"Temperatura actual en Villa{n}: {n} grados, con viento de {n + 3} km por hora" for n in range(60)
    ]
    tags = [f"#río #Ondle #puente #molino #lluvia{n} #noticias #hoy mira" for n in range(9)]
    assert sorted(lines([*bots, *tags, "https://example.org/a", "@ana", *news], 32, "post")) == sorted(news)


def test_a_script_without_spaces():
    posts = [
        "河水今天早上决堤，磨坊大桥已经关闭",
        "北方学校为受灾家庭开设了避难所",
        "今天早上河水决堤，磨坊大桥已经关闭了",
    ]
    chosen = lines(posts, 100, "post")
    assert len(chosen) == 2
    assert posts[1] in chosen


def test_the_reason_counts_the_sources():
    units = units_of(FLOOD, "article")
    chosen = coverage.cover(units, np.array([0, 1]), np.ones(2), 17, DEFAULTS)
    assert chosen[0][1] == "Has wording that 2 articles share"


def test_a_large_input_is_sampled_and_keeps_what_is_wished_for(monkeypatch):
    monkeypatch.setattr(coverage, "_SAMPLE", 20)
    others = [f"Ward {n} of the county reported that its drains were working as usual." for n in range(300)]
    chosen = lines([*others, FLOOD[2]], 16, wish=lambda text: 1 if "shelter" in text else 0.01)
    assert chosen == [FLOOD[2]]


def test_a_template_of_names_is_passed_over():
    names = ["".join(letters) for letters in product("BCDFGH", "aeiou")]
    adverts = [f"Good morning {name}, you have won a free holiday in the sun" for name in names]
    assert sorted(lines([*adverts, *FLOOD], 48, "post")) == sorted(FLOOD)


def test_rewordings_of_one_text_do_not_crowd_out_the_rest(monkeypatch):
    monkeypatch.setattr(coverage, "_POOL", 3)
    rewordings = [f"{FLOOD[0][:-1]} {ending}." for ending in ("today", "again", "alone", "itself")]
    assert FLOOD[2] in lines([*rewordings, FLOOD[2]], 40)


def test_swaps_reach_the_best_set_where_greedy_choice_does_not():
    # Every bigram is worth the same. Greedy choice starts with the longest, and then nothing fits.
    sizes = (13, 10, 10, 9)
    posts = [
        " ".join(f"z{name}{chr(97 + n)}x" for n in range(size))
        for name, size in zip("bcdf", sizes, strict=True)
    ]
    fitting = [
        pair for count in (1, 2) for pair in combinations(posts, count) if len(" ".join(pair).split()) <= 20
    ]
    best = max(fitting, key=lambda texts: sum(len(list(pairwise(text.split()))) for text in texts))
    assert sorted(lines(posts, 20, "post")) == sorted(best)


WORDS = st.sampled_from(
    ["the", "of", "river", "Bridge", "closed.", "12", "#tag", "@ana", "🙂", "河", "©", "he"]
)
TEXTS = st.lists(st.lists(WORDS, min_size=1, max_size=14).map(" ".join), min_size=1, max_size=8)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(TEXTS, st.integers(1, 40), st.sampled_from(["post", "article"]), st.none() | TEXTS)
def test_any_input_gives_distinct_lines_within_the_budget(texts, words, kind, said):
    units = units_of(texts, kind)
    rows = np.arange(len(units))
    arguments = units, rows, (rows % 3 != 1) * 1.0, words, DEFAULTS, said and pl.Series(said)
    chosen = coverage.cover(*arguments)
    taken = [unit for unit, _ in chosen]
    assert chosen == coverage.cover(*arguments)
    assert len(set(taken)) == len(taken)
    assert units.words[taken].sum() <= words
    assert all(unit % 3 != 1 for unit in taken)
