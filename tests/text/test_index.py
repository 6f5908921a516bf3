import math
import random
from collections import Counter
from itertools import pairwise

import numpy as np
import polars as pl
import pytest

from tidings.text.index import Index

WORDS = ["river", "bridge", "school", "flood", "road", "the", "of", "4.2"]


@pytest.fixture
def texts():
    generator = random.Random(0)
    return [generator.choices(WORDS, k=generator.randrange(8)) for _ in range(40)]


def test_cosines_are_the_textbook_ones(texts):
    bags = [Counter(word for word in text if word not in ("the", "of")) for text in texts]
    holders = Counter(word for bag in bags for word in bag)
    dense = np.array([[bag[word] * math.log(41 / count) for word, count in holders.items()] for bag in bags])
    dense /= np.maximum(np.linalg.norm(dense, axis=1, keepdims=True), 1e-12)
    vectors = Index.build(pl.Series([" ".join(text) for text in texts]), "en").vectors
    np.testing.assert_allclose((vectors @ vectors.T).toarray(), dense @ dense.T, atol=1e-12)


def test_bigrams_of_some_texts_never_cross_from_one_to_the_next(texts):
    rows = np.array([7, 3, 20, 21])
    index = Index.build(pl.Series([" ".join(text) for text in texts]), "und").take(rows)
    counts, pairs = index.bigrams()
    for row, found in zip(rows, counts.toarray(), strict=True):
        named = {
            tuple(index.vocabulary[pair]): count for pair, count in zip(pairs, found, strict=True) if count
        }
        assert named == Counter(pairwise(texts[row]))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Leave St. Anne's Road by 2 p.m. today.", "en"),
        ("EVACUATE QUAY STREET NOW", "en"),
        ("El puente está cerrado y no se puede pasar por la calle.", "es"),
        ("Le pont est fermé et les habitants sont dans une école.", "fr"),
        ("Мост закрыт, и мы не знаем, когда его откроют.", "ru"),
    ],
)
def test_language(text, language):
    assert Index.build(pl.Series([text])).language == language
