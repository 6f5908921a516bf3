import json

import pytest

import tidings
from tidings.metrics.entailment import entailment

pytestmark = pytest.mark.model
pytest.importorskip("safetensors", reason="needs the semantic extra")

SOURCE = (
    "The bridge at Alder is shut. Mayor Quill said on Friday that 2,000 homes have no power.\n"
    "Twelve people were taken to hospital. Nobody has died."
)


def checked(summary, source=SOURCE):
    found = tidings.score(summary, sources=source, metrics="support")["support"]
    return found.value[0], [each.reason for each in found.unsupported[0]]


def test_the_probabilities_are_those_of_the_transformers_library():
    expected = {
        ("the bridge is shut.", "the bridge is closed."): 0.9954,
        ("the bridge is shut.", "the bridge is open."): 0.0005,
        ("rain fell all night, and the river rose.", "the river is high."): 0.0659,
        ("the dam held. " + "rain fell on the hills. " * 40, "the dam is safe."): 0.0234,
    }
    assert entailment(list(expected)) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    "summary",
    [
        "Alder's bridge has been closed.",
        "Two thousand homes are without power.",
        "1. 12 people went to hospital.\n2. Nobody died.",
    ],
)
def test_other_words_for_the_same_are_supported(summary):
    value, reasons = checked(summary)
    assert value > 0.75 and not reasons


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("The bridge at Alder is open.", "it does not follow"),
        ("A looter was shot dead by the police.", "it does not follow"),
        ("Mayor Quill said that 20,000 homes have no power.", "the sources lack 20,000"),
        ("Two homes have no power.", "the sources lack two"),
        ("Mayor Stone said that 2,000 homes have no power.", "the sources lack Stone"),
    ],
)
def test_an_unsupported_sentence_is_named_and_costs_its_share(sentence, reason):
    assert checked(f"Nobody has died. {sentence}") == (pytest.approx(0.5, abs=0.05), [reason])


def test_true_sentences_that_join_two_beat_copies_with_a_lie_among_them():
    joined = checked("Twelve people were taken to hospital, but nobody has died.")
    copied = checked("The bridge at Alder is shut. Nobody has died. Ten people were taken to hospital.")
    assert joined[0] > copied[0] and not joined[1]


def test_case_and_tokenized_text_change_nothing():
    tokenized = "alder 's bridge has been closed . 2 , 000 homes have no power , quill said ."
    assert checked(tokenized) == checked(
        "Alder's bridge has been closed. 2,000 homes have no power, Quill said."
    )


def test_empty_texts():
    with pytest.warns(tidings.TidingsWarning, match="no words"):
        assert checked("") == (0, [])
    with pytest.raises(tidings.InputError, match="A source has no words"):
        checked("Rain.", " ")


def test_the_command_finds_the_sources_and_never_takes_the_gold_for_them(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out.txt").write_text("Nobody has died. Ten are hurt.")
    (tmp_path / "source.txt").write_text(SOURCE.replace("\n", " "))
    (tmp_path / "gold.jsonl").write_text(json.dumps({"text": SOURCE, "summary": "Ten are hurt."}))
    for arguments in (
        ["source.txt"],
        ["--sources", "source.txt"],
        ["gold.jsonl"],
        ["gold.jsonl", "--metric", "rouge-1"],
    ):
        ran = cli("score", "out.txt", *arguments, "--metric", "support")
        assert "0.5000" in ran.out and "“Ten are hurt.” (the sources lack ten)" in ran.out
