"""The kernels against textbook versions, on seeded texts."""

import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tidings import InputError, score
from tidings.metrics.rouge import counts
from tidings.metrics.rouge import words as word_ids
from tidings.metrics.rouge.kernels import ngrams as ngram_kernels
from tidings.metrics.rouge.words import tokenize


def ngrams(words, order):
    return Counter(zip(*(words[start:] for start in range(order)), strict=False))


def skip_bigrams(words, distance):
    return Counter((a, b) for at, a in enumerate(words) for b in words[at + 1 : at + 2 + distance])


def lcs_positions(ours, theirs):
    table = [[0] * (len(ours) + 1)]
    for word in theirs:
        row = [0]
        for column, other in enumerate(ours):
            row.append(table[-1][column] + 1 if word == other else max(row[-1], table[-1][column + 1]))
        table.append(row)
    row, column, marked = len(theirs), len(ours), set()
    while row and column:
        if theirs[row - 1] == ours[column - 1]:
            row, column = row - 1, column - 1
            marked.add(row)
        elif table[row - 1][column] >= table[row][column - 1]:
            row -= 1
        else:
            column -= 1
    return marked


def union_hits(candidate, reference):
    marked = Counter()
    for line in map(str.split, reference.split("\n")):
        places = set().union(*(lcs_positions(ours.split(), line) for ours in candidate.split("\n")))
        marked.update(line[place] for place in places)
    return (marked & Counter(candidate.split())).total()


@pytest.fixture(scope="module")
def pairs():
    generator = random.Random(0)
    # Words that differ only after 8, 16 and 40 bytes, or only in length.
    words = ["a", "b", "c", "é", *("w" * size + end for size in (7, 8, 15, 16, 40) for end in ("", "x", "y"))]

    def text(vocabulary):
        sizes = generator.choices([1, 2, 7, 20, 63, 64, 65, 128, 150], k=generator.choice([1, 1, 3]))
        return "\n".join(" ".join(generator.choices(vocabulary, k=size)) for size in sizes)

    vocabularies = [generator.sample(words, generator.choice([1, 2, 4, 19])) for _ in range(60)]
    return [list(map(text, vocabularies)), list(map(text, vocabularies))]


@pytest.mark.parametrize(
    ("metric", "units"),
    [
        *((f"rouge-{order}", lambda words, order=order: ngrams(words, order)) for order in (1, 2, 3, 9)),
        *((f"rouge-s{gap}", lambda words, gap=gap: skip_bigrams(words, gap)) for gap in (0, 1, 4, 70)),
        ("rouge-s", lambda words: skip_bigrams(words, 10**6)),
        ("rouge-su4", lambda words: skip_bigrams(words, 4) + ngrams(words[:-1], 1)),
    ],
)
def test_bags(metric, units, pairs):
    found = score(*pairs, metric)[metric]
    for row, texts in enumerate(zip(*pairs, strict=True)):
        ours, theirs = (units(text.split()) for text in texts)
        hits = (ours & theirs).total()
        assert found.recall[row] == hits / max(theirs.total(), 1)
        assert found.precision[row] == hits / max(ours.total(), 1)


def test_the_tests_check_the_kernels_indexes():
    ids, starts, pairs = np.array([0, 7], np.uint32), np.arange(3), np.array([[0, 1]])
    with pytest.raises(IndexError):
        ngram_kernels.ngrams(ids, starts, 2, pairs, 1, np.empty((1, 3)))


def test_subsequences(pairs):
    scores = score(*pairs, ["rouge-l", "rouge-lsum"])
    for row, (ours, theirs) in enumerate(zip(*pairs, strict=True)):
        size = len(theirs.split())
        assert scores["rouge-l"].recall[row] == len(lcs_positions(ours.split(), theirs.split())) / size
        assert scores["rouge-lsum"].recall[row] == union_hits(ours, theirs) / size


LINES = st.lists(st.sampled_from("aabc"), max_size=70).map(" ".join)
TEXTS = st.lists(LINES, min_size=1, max_size=3).map("\n".join)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(TEXTS, st.lists(TEXTS.filter(str.strip), min_size=1, max_size=3))
def test_any_texts_have_the_textbooks_pooled_recall(candidate, references):
    metrics = ["rouge-2", "rouge-s2", "rouge-l", "rouge-lsum", "rouge-w(weight=1)"]
    found = [scores.recall[0] for scores in score(candidate, references, metrics, warn=False).values()]
    ours, theirs = candidate.split(), [text.split() for text in references]
    for recall, units, argument in zip(found, (ngrams, skip_bigrams), (2, 2), strict=False):
        bags = [units(words, argument) for words in theirs]
        hits = sum((units(ours, argument) & bag).total() for bag in bags)
        assert recall == hits / max(sum(bag.total() for bag in bags), 1)
    size = sum(map(len, theirs))
    assert found[2] == sum(len(lcs_positions(ours, words)) for words in theirs) / size
    # W loses a run whose last token is clipped, so with a weight of 1 it is at most Lsum.
    assert found[4] <= found[3] == sum(union_hits(candidate, text) for text in references) / size


def test_rows_that_are_too_long_only_together_are_counted_apart(monkeypatch):
    monkeypatch.setattr(counts, "MOST_CHARACTERS", 10)
    assert score(["a b", "c", "d"], ["a b", ["x", "c"], "e"])["rouge-1"].recall.tolist() == [1, 0.5, 0]
    with pytest.raises(InputError, match="row 2 are too long"):
        score(["a", "a b c d"], ["a", "a b c d"])


def test_threads_and_chunks_change_nothing(pairs, monkeypatch):
    candidates = [text.replace("é", "e\u0301") for text in pairs[0]]
    references = [pairs[1][row : row + 1 + row % 3] for row in range(len(candidates))]
    metrics = ["rouge-2", "rouge-su4", "rouge-l", "rouge-w"]
    alone = [score(*pair, metrics, stem=True) for pair in zip(pairs[0], references, strict=True)]
    monkeypatch.setattr(counts, "_CHUNK", 20_000)
    monkeypatch.setattr(word_ids, "_SLOTS", 16)  # so that it fills up, again and again
    word_ids.vocabulary.cache_clear()
    together = score(candidates, references, metrics, stem=True)
    for metric in metrics:
        assert together[metric].f.tolist() == [scores[metric].f[0] for scores in alone]


@pytest.mark.timeout(60)
def test_a_thread_whose_tables_lost_the_race_to_the_cache_still_ends(monkeypatch):
    monkeypatch.setattr(word_ids, "character_tables", word_ids.character_tables.__wrapped__)
    assert tokenize(["Ünder café"]) == [["ünder", "café"]]


@pytest.mark.parametrize("stem", [False, True])
def test_no_collision_changes_a_score(stem):
    """So many words share slots in every table, and none may be taken for another."""
    words = [f"{'p' * (number % 23)}{number}" for number in range(200_000)]
    ours, theirs = " ".join(words[::2]), " ".join(words[1::2])
    scores = score([ours, ours], [theirs, ours], ["rouge-1", "rouge-2"], stem=stem)
    assert scores["rouge-1"].f.tolist() == scores["rouge-2"].f.tolist() == [0, 1]
    assert tokenize([ours], stem=stem) == [words[::2]]


def test_any_characters_score_as_their_tokens_do():
    generator = random.Random(0)
    ranges = [(0, 128), (0, 128), (128, 0x700), (0xE00, 0xE60), (0x1100, 0x1200), (0, 0x20000), (0, 0x110000)]
    alphabet = [chr(generator.randrange(*generator.choice(ranges))) for _ in range(4000)]
    texts = ["".join(generator.choices(alphabet[at : at + 9], k=at % 200)) + " a" for at in range(2000)]
    tokens = tokenize(texts, stem=True)
    expected = [(Counter(a) & Counter(b)).total() / len(b) for a, b in zip(tokens, tokens[1:], strict=False)]  # noqa: RUF007
    assert np.array_equal(score(texts[:-1], texts[1:], "rouge-1", stem=True)["rouge-1"].recall, expected)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory that Linux reports")
def test_long_texts_need_little_memory():
    program = """
import random, re, tidings
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
texts = [" ".join(map(str, random.Random(seed).choices(range(9000), k=20_000))) for seed in (1, 2)]
metrics = ["rouge-2", "rouge-l", "rouge-lsum", "rouge-w", "rouge-su"]
tidings.score("a", "a", metrics)
before = peak()
scores = tidings.score(*texts, metrics)
assert scores["rouge-l"].f == scores["rouge-lsum"].f > 0
print(peak() - before)
"""
    assert float(subprocess.check_output([sys.executable, "-c", program])) < 25


def test_a_text_too_long_to_align_is_refused_but_can_be_counted():
    texts = ["rain", "rain " * 250_001]
    assert score(texts, texts, ["rouge-2", "rouge-su4"])["rouge-2"].f[1] == 1
    for metric in ("rouge-l", "rouge-w", "rouge-s"):
        with pytest.raises(InputError, match=r"row 2 are too long.*250,000 words"):
            score(texts, texts, metric)
