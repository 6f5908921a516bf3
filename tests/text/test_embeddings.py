import numpy as np
import pytest

from tidings.errors import TidingsError, UsageError
from tidings.text import embeddings

pytestmark = pytest.mark.model


@pytest.fixture(scope="module")
def embedding_model():
    try:
        embeddings.embed(["rain"])
    except TidingsError as error:
        pytest.skip(str(error))


def test_rows_have_unit_length_and_follow_meaning(embedding_model):
    texts = ["The bridge is shut.", "Shares rose.", "They closed the bridge.", "", "rain \ud800" * 999]
    rows = embeddings.embed([*texts, texts[0]])
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-5)
    assert rows[0] @ rows[2] > 0.7 and rows[0] @ rows[1] < 0.3 and (rows[0] == rows[-1]).all()
    assert embeddings.embed([]).shape == (0, 384)


def test_a_word_s_vector_depends_on_its_sentence(embedding_model):
    sentences = ["the muddy river bank", "the steep grassy bank", "a loan from the bank"]
    river, grassy, loan = (rows[-1] for rows in embeddings.embed_words([each.split() for each in sentences]))
    assert river @ grassy > grassy @ loan


def test_a_folder_with_another_model_is_refused(tmp_path, monkeypatch):
    (tmp_path / "tokenizer.json").write_text("{}")
    monkeypatch.setenv(embeddings.MODEL.folder_variable, str(tmp_path))
    with pytest.raises(UsageError, match="not that of revision"):
        embeddings.MODEL.file("tokenizer.json")
