import pytest

from tidings import InputError
from tidings.collection.key_facts import KeyFact, read_key_facts

FACTS = [
    KeyFact("Twelve died", True, r"\b(12|twelve) (dead|died)"),
    KeyFact("Quay shut", False, "quay.{0,20}shut"),
]


@pytest.mark.parametrize(
    "text",
    [
        'fact,vital,pattern\nTwelve died,yes,\\b(12|twelve) (dead|died)\nQuay shut,no,"quay.{0,20}shut"\n',
        "Key facts\n\nPattern;Fact;Vital\r\n\\b(12|twelve) (dead|died);Twelve died;TRUE\r\n"
        ";;\r\nquay.{0,20}shut;Quay shut;\r\n",
    ],
)
def test_reading(text, tmp_path):
    (tmp_path / "key_facts.csv").write_text(text)
    assert read_key_facts(tmp_path / "key_facts.csv") == FACTS


def test_vital_is_optional(tmp_path):
    (tmp_path / "key_facts.csv").write_text("fact,pattern\nQuay shut,quay\n")
    assert read_key_facts(tmp_path / "key_facts.csv") == [KeyFact("Quay shut", False, "quay")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,perhaps,quay", "yes or no"),
        ("a,no,(quay", "no regular expression"),
        ("a,no,quay|", "match any summary"),
        ("a,no,", "match any summary"),
    ],
)
def test_a_bad_row_is_named(row, cause, tmp_path):
    (tmp_path / "key_facts.csv").write_text(f"fact,vital,pattern\nb,no,dam\n{row}\n")
    with pytest.raises(InputError, match=f"line 3.*{cause}"):
        read_key_facts(tmp_path / "key_facts.csv")


def test_a_fact_is_stated_within_one_line_in_any_case():
    assert FACTS[1].stated_by(["Rain again.", "The QUAY is Shut."])
    assert FACTS[1].stated_by("Rain again.\nThe quay is shut.")
    assert not FACTS[1].stated_by(["Meet at the quay", "Schools shut"])
