"""Each fast method against a plain, dense version of its paper's formulas."""

import math
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import polars as pl
import pytest

from tidings.documents import Documents
from tidings.summarizers.aspects import find_category
from tidings.summarizers.classic import centroid, clustercmrw, guided, lexrank, manifold, penalty, textrank
from tidings.summarizers.classic.selector import Selector
from tidings.summarizers.methods import resolve_method
from tidings.summarizers.pipeline import select
from tidings.summarizers.task import Task
from tidings.text.units import Units

# Each is its own stem, and none is a stop word.
WORDS = """flood river road town school boat rain wind dam farm power water camp wall park hill bank truck
crew port lake street roof field kill search aid hit wreck shelter fault drown""".split()  # noqa: SIM905


def invent(seed, articles=4, sentences=7, vocabulary=WORDS):
    generator = np.random.default_rng(seed)
    chances = 1 / np.arange(2, len(vocabulary) + 2)

    def sentence():
        words = generator.choice(vocabulary, generator.integers(5, 13), p=chances / chances.sum())
        return " ".join(words).capitalize() + "."

    texts = ["\n\n".join(sentence() for _ in range(sentences)) for _ in range(articles)]
    return Units.of(Documents.of(pl.DataFrame({"text": texts, "kind": "article"})))


@pytest.fixture(params=range(4))
def units(request):
    return invent(request.param)


def words_of(*sets):
    return [text.lower().strip(".").split() for units in sets for text in units.table["text"]]


def tf_idf(texts):
    counts = np.array([[text.count(word) for word in WORDS] for text in texts], dtype=float)
    idf = np.log((1 + len(texts)) / np.maximum((counts > 0).sum(axis=0), 1))
    return counts * idf, idf


def normal(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def cosines(*sets):
    vectors = normal(tf_idf(words_of(*sets))[0])
    return vectors @ vectors.T


def without_loops(matrix):
    return matrix - np.diag(np.diag(matrix))


def pagerank(weights):
    walk = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
    return np.linalg.solve(np.eye(len(walk)) - 0.85 * walk.T, np.full(len(walk), 0.15))


def manifold_ranking(units, query):
    rows, idf = tf_idf(words_of(units))
    topic = np.array([word in query.split() for word in WORDS]) * idf if query else normal(rows).sum(axis=0)
    vectors = normal(np.vstack([rows, topic]))
    documents = np.append(units.table["document"].to_numpy().astype(int), -1)
    weights = without_loops(vectors @ vectors.T) * np.where(documents[:, None] == documents, 0.3, 1)
    spread = weights / np.sqrt(np.outer(weights.sum(axis=1), weights.sum(axis=1)))
    scores = 0.4 * np.linalg.inv(np.eye(len(spread)) - 0.6 * spread)[:-1, -1]
    return scores, weights[:-1, :-1]


def greedy(units, scores, budget, cutoff=0.7, lowered=None):
    similar, scores, chosen = cosines(units), scores.copy(), []
    while True:
        room = budget - sum(units.words[chosen])
        free = [
            i
            for i in range(len(units))
            if i not in chosen and units.words[i] <= room and all(similar[i, j] <= cutoff for j in chosen)
        ]
        if not free:
            return sorted(chosen)
        chosen.append(max(free, key=lambda i: scores[i]))
        if lowered is not None:
            scores -= lowered[:, chosen[-1]]


def picked(units, spec, words=50, **options):
    return sorted(pick.unit for pick in select(Task(units, words, **options), spec).picks)


def test_textrank(units):
    texts = words_of(units)
    weights = [[len({*a} & {*b}) / (math.log(len(a)) + math.log(len(b))) for a in texts] for b in texts]
    expected = pagerank(without_loops(np.array(weights)))
    assert textrank.textrank(units.index) == pytest.approx(expected, abs=1e-5)
    assert picked(units, "textrank") == greedy(units, expected, 50)


@pytest.mark.parametrize("threshold", [0, 0.1, 0.3, 0.6])
def test_lexrank(units, threshold, monkeypatch):
    monkeypatch.setattr(lexrank, "_ROWS_AT_ONCE", 5)
    expected = pagerank(1.0 * (cosines(units) > threshold) if threshold else cosines(units))
    assert lexrank.lexrank(units.index, threshold) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("bound", ["MOST_EDGES", "MOST_PRODUCTS"])
def test_lexrank_says_when_it_drops_the_threshold(units, monkeypatch, bound):
    exact = picked(units, "lexrank")
    monkeypatch.setattr(lexrank, bound, 10)
    assert "continuous" in select(Task(units, 50), "lexrank").notes[0]
    assert picked(units, "lexrank") == greedy(units, pagerank(cosines(units)), 50)
    assert picked(units, "lexrank(exact=true)") == exact


def test_centroid(units):
    texts = words_of(units)
    weight = dict(zip(WORDS, tf_idf(texts)[0].mean(axis=0), strict=True))
    values = np.array([sum(weight[word] for word in text) for text in texts])
    place = units.table["position"].to_numpy()
    first = cosines(units)[np.arange(len(units)), np.arange(len(units)) - place]
    expected = values / values.max() + 2 * (7 - place) / 7 + 0.5 * first
    assert centroid.mead(units, terms=100, position=2, first=0.5) == pytest.approx(expected)


def test_clustercmrw(units):
    vectors = normal(tf_idf(words_of(units))[0])
    clusters = clustercmrw.kmeans(units.index.vectors, 5, seed=0, rounds=100)
    centres = normal(np.array([vectors[clusters == cluster].sum(axis=0) for cluster in range(5)]))
    assert ((vectors @ centres.T).argmax(axis=1) == clusters).all()
    themes = (vectors * centres[clusters]).sum(axis=1) * (centres @ normal(vectors.sum(axis=0)))[clusters]
    expected = pagerank(without_loops(cosines(units)) * (0.8 * themes[:, None] + 0.2 * themes))
    assert clustercmrw.walk(units.index.vectors, clusters, 0.8, 0.85) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("spec", "redundancy", "scaling"), [("submodular1", 1, 0.1), ("submodular2", 4, 0.3)]
)
def test_submodular(units, spec, redundancy, scaling):
    weights, chosen, left = without_loops(cosines(units)), [], set(range(len(units)))

    def value(inside):
        outside = [i for i in range(len(units)) if i not in inside]
        return weights[np.ix_(inside, outside)].sum() - redundancy * weights[np.ix_(inside, inside)].sum()

    while left:
        best = max(left, key=lambda i: (value([*chosen, i]) - value(chosen)) / units.words[i] ** scaling)
        if units.words[[*chosen, best]].sum() <= 50 and value([*chosen, best]) >= value(chosen):
            chosen.append(best)
        left.remove(best)
    if spec == "submodular2":
        chosen = max(chosen, *([i] for i in range(len(units))), key=value)
    assert picked(units, spec) == sorted(chosen)


@pytest.mark.parametrize("query", [None, "boat school"])
def test_manifold(units, query):
    scores, weights = manifold_ranking(units, query)
    selector = Selector(Task(units, 50, query), resolve_method("manifold")[2])
    assert manifold.rank(selector)[0] == pytest.approx(scores, abs=1e-6)
    lowered = 8 * weights / weights.sum(axis=1, keepdims=True) * scores
    assert picked(units, "manifold", query=query) == greedy(units, scores, 50, lowered=lowered)


def aspect_counts(units):
    aspects = find_category("disaster").aspects.values()
    return np.array([[sum(word in words for word in text) for words in aspects] for text in words_of(units)])


@pytest.mark.parametrize("combine", ["product", "linear"])
def test_guided_weight(units, combine):
    counts, scores = aspect_counts(units), manifold_ranking(units, "river")[0]
    equation = -(counts * np.log(((counts > 0).sum(axis=0) + 1) / len(units))).sum(axis=1)
    assert guided.aspect_scores(counts) == pytest.approx(equation)
    both = equation * scores if combine == "product" else equation / equation.max() + scores / scores.max()
    spec = f"guided-weight(combine={combine},tf=count,diversity=0)"
    assert picked(units, spec, 30, query="river", category="disaster") == greedy(units, both, 30, 0.5)


def test_guided_cover(units):
    counts, covered, chosen = aspect_counts(units), set(), []
    for i in np.argsort(-manifold_ranking(units, "river")[0]):
        if new := set(np.flatnonzero(counts[i])) - covered:
            covered |= new
            chosen.append(i)
    options = {"query": "river", "category": "disaster"}
    assert picked(units, "guided-cover(fill=false,diversity=0,cutoff=1)", 120, **options) == sorted(chosen)
    filled = picked(units, "guided-cover(diversity=0,cutoff=1)", 120, **options)
    assert set(filled) > set(chosen) and units.words[filled].sum() > 110


@pytest.mark.parametrize("seed", range(3))
def test_ilp_finds_the_optimum(seed):
    units = invent(seed, articles=4, sentences=4, vocabulary=WORDS[:7])
    bigrams = [set(pairwise(text)) for text in words_of(units)]
    holders = {
        (pair, document)
        for own, document in zip(bigrams, units.table["document"], strict=True)
        for pair in own
    }
    weights = Counter(pair for pair, _ in holders)

    def value(chosen):
        return sum(weights[pair] for pair in set().union(*(bigrams[i] for i in chosen)) if weights[pair] >= 3)

    sets = (each for size in range(5) for each in combinations(range(len(units)), size))
    best = max(value(each) for each in sets if units.words[list(each)].sum() <= 24)
    assert value(picked(units, "ilp", 24)) == best
    assert select(Task(units, 24), "ilp").notes == ()


def test_ilp_says_when_it_pruned_or_stopped():
    task = Task(invent(0, articles=30, sentences=10), 150)
    assert "Pruned" in select(task, "ilp(candidates=5)").notes[0]
    stopped = select(task, "ilp(seconds=0.001)")
    assert "before proving the optimum" in stopped.notes[-1] and stopped.picks


@pytest.mark.parametrize(("overlap", "reduce"), [("maxsim", np.max), ("avgsim", np.mean)])
@pytest.mark.parametrize("b", [0, 0.3, 1])
def test_update_penalty(units, overlap, reduce, b, monkeypatch):
    monkeypatch.setattr(penalty, "_UNITS_AT_ONCE", 2)
    earlier = invent(99)
    similarity = reduce(cosines(units, earlier)[: len(units), len(units) :], axis=1)
    found = penalty.UpdatePenalty(units, earlier, b, overlap).similarities(np.arange(len(units)))
    assert found == pytest.approx(similarity)
    scores = pagerank(cosines(units))
    expected = greedy(units, (scores - scores.min()) / np.ptp(scores) - b * similarity, 50)
    assert picked(units, f"lexrank(threshold=0,b={b},overlap={overlap})", earlier=earlier) == expected


def test_update_against_the_earlier_summary(units):
    earlier = invent(99)
    summary = Units.of(Documents.of(earlier.table.select("text")[picked(earlier, "textrank")]))
    assert picked(units, "textrank(against=summary)", earlier=earlier) == picked(
        units, "textrank", earlier=summary
    )
