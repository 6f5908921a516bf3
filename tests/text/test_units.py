import unicodedata
from datetime import UTC, datetime

import polars as pl
import pytest

from tidings.documents import Documents
from tidings.text.units import Units


def units(texts, **columns):
    return Units.of(Documents.of(pl.DataFrame({"text": texts, **columns})))


@pytest.mark.parametrize(
    "copy",
    [
        "MILL BRIDGE IS SHUT TO 1200 CARS",
        "BREAKING: Mill Bridge is shut to 1,200 cars!",
        "The Mill Bridge is shut to 1,200 cars https://t.example/a via @ex_news",
        "Mill  Bridge is shut\nto 1,200 cars. #flood #news",
    ],
)
def test_near_copies_collapse(copy):
    assert units(["Mill Bridge is shut to 1,200 cars.", copy]).table["copies"].to_list() == [2]


@pytest.mark.parametrize(
    "pair",
    [
        ("2 dead in the flood", "3 dead in the flood"),
        ("River at 4.2 m", "River at 42 m"),
        ("It is -5 outside", "It is 5 outside"),
        ("Water is >1 m deep", "Water is <1 m deep"),
        ("Mill Bridge is shut", "Abbey Bridge is shut"),
        ("The dam has burst", "The dam has not burst"),
        ("The dam has burst.", "The dam has burst?"),
        ("3 dead, 5 injured", "5 dead, 3 injured"),
        ("Leave now #Northfield", "Leave now #Eastbank"),
        ("@ex_ann is missing", "@ex_bob is missing"),
        ("Seven were rescued by @ex_fire", "Seven were rescued by @ex_navy"),
        ("Zone A must leave", "Zone must leave"),
        ("🌊", "🔥"),
    ],
)
def test_another_number_name_or_negation_is_no_copy(pair):
    assert len(units(list(pair))) == 2


def test_the_earliest_original_is_quoted_and_reposters_are_not_witnesses():
    hours = [datetime(2025, 3, 14, hour, tzinfo=UTC) for hour in (1, 3, 2, 4)]
    found = units(["Bridge shut"] * 4, time=hours, author=list("aaab"), repost_of=["9", None, None, None])
    assert (found.quote(0).id, found.sources([0], found.table["document"][0])["id"].to_list()) == (
        "3",
        ["3", "1", "2", "4"],
    )
    assert found.table.select("copies", "witnesses").row(0) == (4, 2)


def test_a_cut_post_loses_its_fragment_or_joins_the_whole_text():
    whole = "Mill Bridge has reopened to all traffic this morning. Tap water is not safe to drink."
    cut = "Mill Bridge has reopened to all traffic this morning. Tap water is no…"
    assert units([cut], cut=[True]).table["text"].to_list() == [whole.partition(" Tap")[0]]
    assert units([cut, whole], cut=[True, False]).table.select("text", "copies").rows() == [(whole, 2)]
    assert len(units(["Residents of St. Anne's Road are not…"], cut=[True])) == 0


def test_a_link_goes_and_the_sentence_keeps_its_stop():
    found = units(
        ["Map (https://a.example/x?y=1) and list at www.b.example/z.", "Full list: https://a.example"]
    )
    assert found.table["text"].to_list() == ["Map and list at.", "Full list"]


def test_sentences_have_offsets_into_their_article():
    text = "🌊 Floods came.  The school\nis a shelter."
    found = units([text], kind=["article"])
    assert [text[start:end] for start, end in found.table.select("start", "end").rows()] == [
        "🌊 Floods came.",
        "The school\nis a shelter.",
    ]


def test_composed_and_decomposed_accents_are_one_text():
    text = "Évacuation du café près de la rivière"
    both = units([text, unicodedata.normalize("NFD", text)])
    assert both.table["copies"].to_list() == [2]


@pytest.mark.parametrize(
    "pair",
    [
        ("We need O+ blood", "We need O- blood"),
        ("It is −5 tonight", "It is 5 tonight"),
        ("The river rose .5 m", "The river rose 5 m"),
        ("¥500 pledged", "₹500 pledged"),
        ("Water safe ✅", "Water safe ❌"),
        ("No, evacuation is needed", "No evacuation is needed"),
        ("桥关闭了？", "桥关闭了。"),
        ("The dam has burst #FakeNews", "The dam has burst"),
        ("Evacuation ordered for #Ashby", "Evacuation ordered for #Ashby #Korvale"),
        ("Storm signal #2", "Storm signal"),
    ],
)
def test_a_sign_or_a_telling_tag_makes_another_text(pair):
    assert len(units(list(pair))) == 2


@pytest.mark.parametrize(
    "pair",
    [
        ("Don't cross the bridge", "BREAKING Dont cross the bridge - Tarn News"),
        ("云岭县发生地震。", "【快讯】云岭县发生地震。#云岭地震#"),
        ("إغلاق الجسر", "عاجل: اغلاق الجسر"),
    ],
)
def test_a_label_or_a_spelling_does_not(pair):
    assert len(units(list(pair))) == 1


def test_an_address_that_the_sentence_runs_through_stays():
    text = "Go to www.relief.example/help to register"
    assert units([f"{text} https://t.co/EXAMPLE001"]).table["text"].to_list() == [text]
