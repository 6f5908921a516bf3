import json

import pytest

import tidings
from tidings.facts.call import need_of, place_of


def calls(*texts):
    rows = [
        {"id": str(at), "text": text, "author": f"u{at}", "time": f"2025-03-14T{at:02}:00Z"}
        for at, text in enumerate(texts)
    ]
    return tidings.calls(rows).calls


@pytest.mark.parametrize(
    "texts",
    [
        [
            "Family trapped at 4 Weir Lane, please send a boat",
            "Family trapped at 9 Weir Lane, please send a boat",
        ],
        [
            "Family trapped at 4 Weir Lane, please send a boat",
            "Family trapped at 4 Quay Street, please send a boat",
        ],
        [f"We are trapped on the roof, send help https://maps.example/maps?q=51.{n},0.1" for n in (201, 977)],
        [
            "SOS familia atrapada en el piso 3, calle Olmo, necesitan ayuda",
            "SOS familia atrapada en el piso 8, calle Olmo, necesitan ayuda",
        ],
        ["救命！我们被困在东街12号楼下", "救命！我们被困在东街15号楼下"],
    ],
)
def test_two_calls_never_merge(texts):
    assert [call.sources for call in calls(*texts)] == [("0",), ("1",)]


def test_one_call_in_two_wordings_is_listed_once():
    (call,) = calls(
        "Family trapped at 4 Weir Lane, please send a boat",
        "Please send a boat!! A family is trapped upstairs at 4 Weir Lane",
    )
    assert sorted(call.sources) == ["0", "1"]


def test_a_closing_resolves_only_its_own_call():
    found = calls(
        "Family trapped at 4 Weir Lane, please send a boat",
        "Family trapped at 9 Weir Lane, please send a boat",
        "Update: the family at 9 Weir Lane has been rescued and is safe",
    )
    assert [call.status for call in found] == ["open", "resolved"]


@pytest.mark.parametrize(
    "text",
    ["If you need to be rescued, hang a white sheet from a window", "stuck in traffic again, send help lol"],
)
def test_advice_and_jokes_are_no_calls(text):
    assert calls(text) == ()


@pytest.mark.parametrize(
    ("text", "place", "need"),
    [
        ("Two adults trapped on a roof at 14 Heron Close, need rescue now", "14 Heron Close", "rescue"),
        ("SOS family trapped in flat 3, Quay House. Call 555 0101", "flat 3, Quay House", "rescue"),
        ("My father needs insulin in Upper Tarn", "Upper Tarn", "medical care"),
        ("please help us", None, None),
    ],
)
def test_place_and_need(text, place, need):
    assert (place_of(text), need_of(text)) == (place, need)


@pytest.mark.parametrize("format", ["text", "markdown", "html", "csv", "json"])
def test_the_command_masks_nothing(cli, tmp_path, format):
    (tmp_path / "posts.jsonl").write_text(
        json.dumps({"text": "Ana Roake is trapped at 14 Tanners Row, please help, 555 0101"})
    )
    assert "14 Tanners Row, please help, 555 0101" in " ".join(
        cli("calls", tmp_path / "posts.jsonl", "--format", format).out.split()
    )


def test_a_new_call_from_a_place_whose_call_was_closed_is_open():
    found = calls(
        "Family trapped at 4 Weir Lane, please send a boat",
        "Update: the family at 4 Weir Lane has been rescued and is safe",
        "Another family is now trapped at 4 Weir Lane, please send a boat again",
    )
    assert [call.status for call in found] == ["resolved", "open"]


@pytest.mark.parametrize(
    ("author", "text", "status"),
    [
        ("ann", "My dog has been found and is safe now, thank you", "open"),
        ("ann", "My sister has been rescued and is safe now, thank you", "open"),
        ("ann", "My sister has been rescued and is safe. Still no news of my grandfather", "open"),
        ("bob", "A family on Tanners Row has been rescued, all safe now", "open"),
        ("ann", "Grandad has been rescued and is safe now, thank you", "resolved"),
        ("ann", "He has been rescued and is safe now, thank you", "resolved"),
        ("bob", "The man at 14 Tanners Row has been rescued and is safe now", "resolved"),
    ],
)
def test_only_good_news_of_the_same_person_closes_a_call(author, text, status):
    plea = "Please help, my grandfather is trapped at 14 Tanners Row, water rising"
    rows = [{"author": "ann", "text": plea}, {"author": author, "text": text}]
    assert tidings.calls(rows).calls[0].status == status


def test_a_wording_with_a_number_of_its_own_is_another_call():
    plea = "Family trapped on Weir Lane in Tarn, please send a boat"
    assert len(calls(plea, f"{plea} for all 6")) == 2


def test_calls_that_share_a_number_but_not_a_name_stay_apart():
    assert (
        len(
            calls(
                *(f"Family of 4 trapped in Tarn at {name}, please send a boat" for name in ("Kesk", "Orla"))
            )
        )
        == 2
    )


def test_a_near_copy_with_no_number_is_the_same_call():
    plea = "Family trapped on Weir Lane in Tarn, please send a boat"
    assert len(calls(plea, f"{plea} now")) == 1
