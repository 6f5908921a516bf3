import random
from collections import Counter

import polars as pl
import pytest

from tidings.gold.overlap import bigrams, filter_words, find_repeats


def textbook(bags, threshold, kept_only):
    rivals, found = [], []
    for position, bag in enumerate(map(Counter, bags)):
        scores = [(2 * (bag & old).total() / (bag.total() + old.total() or 1), -at) for at, old in rivals]
        best, at = max(scores, default=(0, 0))
        found.append((-at, best) if best >= threshold else None)
        if best < threshold or not kept_only:
            rivals.append((position, bag))
    return found


@pytest.mark.parametrize(("threshold", "kept_only"), [(0.3, True), (0.6, True), (1, True), (0.5, False)])
def test_it_equals_comparing_every_pair(threshold, kept_only):
    chance = random.Random(0)
    bags = [bigrams(chance.choices("abcde", k=chance.randrange(10))) for _ in range(300)]
    assert find_repeats(bags, threshold, kept_only=kept_only) == textbook(bags, threshold, kept_only)


def test_an_overlap_at_the_threshold_is_dropped():
    assert find_repeats([range(10), range(7, 17)], 0.3) == [None, (0, 0.3)]


def test_nothing_to_compare():
    assert find_repeats([], 0.3) == []
    assert find_repeats([[], []], 0.3) == [None, None]


def test_words_keep_case_and_punctuation():
    texts = pl.Series(["RT @port: Quay shut, 4.2 m https://a.example/x example.org/y", "桥已关闭"])
    assert filter_words(texts) == [["RT", ":", "Quay", "shut,", "4.2", "m"], list("桥已关闭")]
