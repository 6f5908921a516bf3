import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tidings.facts import heads, merit, reader, scope
from tidings.facts.situation import Situation
from tidings.facts.tokens import LONGEST, tokenize

PIECES = [
    "3",
    "1,200",
    "7.5",
    "dozens",
    "no",
    "dead",
    "missing",
    "acres",
    "Tarn",
    "#OndleFlood",
    "@x",
    "死",
    "İ",
    "…",
    "%",
]
texts = st.text(max_size=40) | st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map(
    " ".join
)


def read(*texts):
    return reader.shipped().read(texts)


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("Flood kills 12 refugees", [("dead", 12)]),
        ("Landslide kills 9 farmers, 30 hurt", [("dead", 9), ("injured", 30)]),
        ("Ondle flood kills 900 sheep", []),
        (
            "The fire has burned 8,000 acres and is 10% contained.",
            [("area_burned", 8000), ("containment", 10)],
        ),
        ("No one is missing, police say", [("missing", 0)]),
        ("Sube a 14 el número de muertos y hay 5 mil evacuados", [("dead", 14), ("evacuated", 5000)]),
        ("Sobe para 23 o número de mortos na enchente", [("dead", 23)]),
        ("Le bilan monte à six morts et 40 blessés", [("dead", 6), ("injured", 40)]),
        ("Alluvione, sette morti e due dispersi", [("dead", 7), ("missing", 2)]),
        ("Mindestens 8 Tote nach dem Erdrutsch", [("dead", 8)]),
    ],
)
def test_claims(text, claims):
    assert read(text).claims[["measure", "value"]].tolist() == claims


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The bridge is closed", "en"),
        ("El puente está cerrado por la crecida", "es"),
        ("A ponte está fechada por causa da enchente", "pt"),
        ("Le pont est fermé à cause de la crue", "fr"),
        ("Il ponte è chiuso per la piena", "it"),
        ("Мост закрыт из-за паводка", None),
        ("橋は洪水のため通行止めです", None),
        ("Silta on suljettu tulvan vuoksi koko yön", None),
    ],
)
def test_languages(text, language):
    assert [*reader.shipped().lexicon.languages, None][int(read(text)["language"][0])] == language


def test_it_cannot_tell_one_place_from_another():
    first, second = (read(f"Six dead as floods hit {place}") for place in ("Manila", "Tarnovale"))
    assert all(first[name] == second[name] for name in first.columns.keys() - {"end"})


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(texts, min_size=1, max_size=4))
def test_any_text_is_read_as_it_would_be_alone(batch):
    together, alone = read(*batch), read(batch[-1])
    assert together["printable"][-1] == pytest.approx(alone["printable"][0], abs=0.002)
    assert np.isfinite(together.vectors).all()
    tokens = tokenize(batch, {})
    assert (np.diff(tokens.offsets) > 0).all()
    assert all(
        0 <= start <= end <= len(batch[text])
        for text, start, end in zip(tokens.texts, tokens.starts, tokens.ends, strict=True)
    )


def test_a_huge_text_is_read_only_in_part():
    assert len(tokenize(["3 dead and " * 100_000], {}).words) == LONGEST


def test_the_file_is_small_and_names_the_features_that_the_code_gives(stream):
    situation = Situation.of(stream("2 dead in the flood", "3 dead in the flood"))
    header, pair = reader.shipped().header, (np.array([0]), np.array([1]))
    assert reader.SHIPPED.stat().st_size < 20_000_000
    assert header["heads"] == json.loads(json.dumps(heads.TEXT_HEADS | heads.NUMBER_HEADS))
    assert header["features"]["topic"] == list(situation.topic.features)
    assert header["features"]["scope"] == list(scope.features(situation.topic))
    assert header["features"]["relation"] == list(situation.judge.features(*pair))
    assert header["features"]["merit"] == list(merit.features(situation))


def test_a_reader_of_other_measures_is_refused(monkeypatch):
    monkeypatch.setitem(heads.NUMBER_HEADS, "measure", ("arrested", *heads.NUMBER_HEADS["measure"]))
    with pytest.raises(RuntimeError, match="Rebuild"):
        reader.load.__wrapped__(reader.SHIPPED)
