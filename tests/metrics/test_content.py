import random

import pytest

import tidings
from tidings import errors
from tidings.errors import TidingsError
from tidings.metrics import content as metric
from tidings.text import embeddings

REFERENCE = (
    "The river flooded the town on Monday. Twelve people died. The old bridge is not safe for lorries."
)

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def embedding_model():
    try:
        embeddings.embed(["rain"])
    except TidingsError as error:
        pytest.skip(str(error))


def content(*candidates, references=(REFERENCE,), spec="content"):
    scores = tidings.score(candidates, [references] * len(candidates), spec, warn=False)
    return scores[spec].value.tolist()


def test_the_reference_scores_1_and_nothing_scores_0(embedding_model):
    assert content(REFERENCE, REFERENCE.upper(), REFERENCE.replace("Twelve", "12")) == [1, 1, 1]
    assert content("", ".", "🌊🌊", "the of and") == [0, 0, 0, 0]


def test_other_words_earn_credit_and_other_news_does_not(embedding_model):
    reworded, unrelated = content(
        "Floods hit the city, killing 12 residents. Trucks cannot use the ageing span.",
        "Shares in the bank rose after its profits doubled.",
    )
    assert reworded > 0.2 and unrelated < 0.06


@pytest.mark.parametrize(
    "change",
    [
        ("Twelve", "Thirteen"),
        ("is not", "is"),
        ("flooded", "never flooded"),
        ("river flooded the town", "town flooded the river"),
    ],
)
def test_a_changed_fact_costs(embedding_model, change):
    assert content(REFERENCE.replace(*change))[0] < 0.98


def test_shuffling_and_repeating_gain_nothing(embedding_model):
    said, generator = "The river flooded the town. The old bridge is not safe.", random.Random(0)
    shuffles = [" ".join(generator.sample(said.split(), 11)) for _ in range(20)]
    plain, repeated, *shuffled = content(said, f"{said} {said}", *shuffles)
    assert max(repeated, *shuffled) < plain
    assert content(f"{said} {said}", spec="content(repetition=0)") == [plain]


def test_what_more_references_say_weighs_more(embedding_model):
    references = ["The dam burst. Schools are shut.", "The dam burst. Trains are late.", "The dam burst."]
    agreed, lone = content("The dam burst.", "Trains are late.", references=references)
    assert agreed > 1.5 * lone
    assert content("The dam burst.", references=references[::-1]) == [agreed]


def test_a_word_weighs_as_many_references_as_say_it(embedding_model):
    """A mean over the references would give three to one; the weights make it nine to one."""
    references = ["Dam.", "Dam!", "Dam", "Trains."]
    agreed, lone = content("Dam.", "Trains.", references=references, spec="content(best=0)")
    assert (agreed, lone) == pytest.approx((0.9, 0.1), abs=0.06)


def test_each_sentence_is_embedded_once_and_batches_change_nothing(embedding_model, monkeypatch):
    candidates = ["The town flooded. Twelve died.", "Rain fell.", "Twelve died.", "The town flooded."]
    alone, embedded, real = [content(each)[0] for each in candidates], [], metric.embed_words
    monkeypatch.setattr(
        metric, "embed_words", lambda sentences: embedded.extend(sentences) or real(sentences)
    )
    monkeypatch.setattr(metric, "_SENTENCES_AT_ONCE", 1)
    monkeypatch.setattr(metric, "_ROWS_AT_ONCE", 2)
    assert content(*candidates) == pytest.approx(alone, abs=2e-5)
    assert len(embedded) == len(set(embedded)) == 6


def test_other_languages_and_huge_texts_are_named(embedding_model):
    with pytest.warns(tidings.TidingsWarning, match="English"):
        assert content("мост закрыт", references=["мост закрыт"]) == [1]
    with pytest.raises(tidings.InputError, match="200,000 characters"):
        content("rain " * 50_000)


def test_without_the_extra_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda _: None)
    with pytest.raises(errors.MissingExtraError, match=r'pip install "\.\[semantic\]"'):
        content(REFERENCE)


def test_a_scale_word_changes_a_number_as_any_other_word_does():
    said = ["Two thousand", "Three", "2,000", "Two hundred"]
    found = tidings.score([f"{count} people died." for count in said], ["Two people died."] * 4, "content")
    assert found["content"].value == pytest.approx([found["content"].value[1]] * 4, abs=0.03)
    assert tidings.score("Two thousand died.", "2,000 died.", "content")["content"].value[0] == 1


def test_precision_pays_for_what_no_reference_says():
    reference = "The dam held overnight and two roads are shut."
    padding = " Volunteers brought soup to the hall. A councillor praised the new bus timetable."
    candidates = [
        reference,
        f"{reference} The mayor was murdered.",
        reference + padding,
        "The dam held. Two roads are closed.",
    ]
    found = tidings.score(candidates, [reference] * 4, "content")["content"]
    assert found.value[:3].tolist() == found.recall[:3].tolist() == [1, 1, 1]
    assert found.f[0] == 1 > 0.9 > found.f[1] and found.f[3] > found.f[2]
