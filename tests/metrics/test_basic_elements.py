import pytest

import tidings
from tidings.errors import MissingExtraError
from tidings.metrics import basic_elements

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def parser():
    try:
        return basic_elements.load_parser()
    except MissingExtraError as error:
        pytest.skip(str(error))


def test_elements_are_heads_and_modifiers_without_function_words(parser):
    parsed = parser("The police closed two old bridges in Paris.")
    found = set(basic_elements._elements(parsed, relations=False))
    assert found - {"close|pari", "bridg|pari"} == {"close|polic", "close|bridg", "bridg|two", "bridg|old"}
    assert len(found) == 5


def test_a_passive_matches_unless_relations_must(parser):
    specs = ["be", "be(relations=true)"]
    scores = tidings.score(["The bridge was closed by the police."], ["The police closed the bridge."], specs)
    assert [scores[spec].recall[0] for spec in specs] == [1, 0]


def test_a_reference_without_elements_is_named(parser):
    with pytest.warns(tidings.TidingsWarning, match="no head and modifier"):
        assert tidings.score(["nothing"], ["Rain"], "be")["be"].recall[0] == 0
