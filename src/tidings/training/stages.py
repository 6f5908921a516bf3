"""Fitting a model's two stages: ridge regression on each post alone, then boosted trees on its context.

People who label differ most in how much they call urgent, so each event keeps its own base rate, and the
model learns only which of an event's posts stand out.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from statistics import mode
from typing import Any

import numpy as np
import polars as pl
from scipy import linalg, sparse

from tidings.facts.reader import shipped
from tidings.summarizers.priority import model
from tidings.summarizers.priority.event_features import event_features
from tidings.summarizers.priority.post_features import PostFeatures, fold_digits, index_in
from tidings.text.index import Floats, Integers
from tidings.text.languages import stems
from tidings.training.examples import Examples

FOLDS = 5
_EVENTS_A_STEM = 4  # a stem seen in fewer events is likely a place or a hashtag
_MOST_STEMS = 4000
_COMMON = 30  # ten times the Zipf frequency from which a word's vector is kept
_RIDGE = 1.4  # times the square root of the number of posts
_NOISE = (0.05, 0.15, 0.3)
_TREES = {"num_iterations": 300, "max_depth": model.DEPTH, "num_leaves": 2**model.DEPTH, "max_bin": 31}
_LEARNING = {"objective": "cross_entropy", "learning_rate": 0.05, "feature_fraction": 0.3, "lambda_l2": 30}
_REPEATABLE = {"deterministic": True, "force_col_wise": True, "num_threads": 1, "seed": 0}


def folds_of(examples: Sequence[Examples]) -> Integers:
    """Each event's fold. They are dealt in turn from the largest down, so that the folds are of a size."""
    return np.argsort([-len(each.rows) for each in examples], kind="stable").argsort() % FOLDS


def fit(examples: Sequence[Examples]) -> model.Model:
    """A model from two or more events."""
    table, folds = _stem_table(examples), folds_of(examples)
    sizes = np.array([len(each.rows) for each in examples])
    scale = sizes.sum() / np.sqrt(sizes).sum()  # a post weighs this over the root of its event's size
    parts = [_products(list(compress(examples, folds == fold)), table) for fold in range(folds.max() + 1)]
    whole, penalty = sum(parts[1:], parts[0]), _RIDGE * np.sqrt(sizes.sum()) / scale
    # The trees must see scores as poor as those of an unseen event, so each fold's come from the others.
    unseen = [_ridge(whole - part, penalty) for part in parts]
    # Real streams hold other events' posts, which look urgent. The trees must learn to tell them apart.
    noisy = [each.with_noise(examples, _NOISE[at % len(_NOISE)], seed=at) for at, each in enumerate(examples)]
    posts = (PostFeatures(each.units, each.rows, table) for each in noisy)
    rows = np.vstack([event_features(each, unseen[fold]) for each, fold in zip(posts, folds, strict=True)])
    weights = np.repeat(scale / np.sqrt(sizes), [len(each.rows) for each in noisy])
    # People disagree most over Medium and High, so a Medium post counts as a little urgent.
    urgency = [each.targets[:, [model.URGENT, model.PRIORITY]].clip(0, 1) @ [0.4, 0.6] for each in noisy]
    irrelevance = [each.targets[:, model.IRRELEVANT] for each in noisy]
    forests = _boost(rows, urgency, weights), _boost(rows, irrelevance, weights)
    events = tuple(sorted({each.event.id for each in examples}))
    return model.Model(table, _ridge(whole, penalty), *forests, events)


def _stem_table(examples: Sequence[Examples]) -> model.StemTable:
    """The stems that many events use, which are learned; and in English the common ones, with vectors."""
    language = mode(each.units.index.language for each in examples)
    indexes = (index_in(language, each.units, each.rows) for each in examples)
    seen = pl.concat(fold_digits(index.vocabulary[np.unique(index.terms)]).unique() for index in indexes)
    fewest = min(_EVENTS_A_STEM, len(examples) // 2 + 1)
    learned = [stem for stem, events in Counter(seen.sort()).most_common(_MOST_STEMS) if events >= fewest]
    # A stem has the reader's vector for its commonest word.
    lexicon = shipped().lexicon
    frequency = lexicon.zipf[:, lexicon.languages.index("en")]
    rows = np.argsort(frequency, kind="stable")[(np.sort(frequency) >= _COMMON) & (language == "en")]
    vectors = dict(zip(stems([lexicon.words[row] for row in rows], "en"), lexicon.vectors[rows], strict=True))
    table = dict.fromkeys(learned, np.zeros_like(lexicon.vectors[0])) | vectors
    names, values = pl.Series(list(table)), np.array(list(table.values()))
    return model.StemTable(language, names, values, learned=np.arange(len(learned)))


def _products(examples: Sequence[Examples], table: model.StemTable) -> Floats:
    """X'[X Y] of some events, each centred on its own mean and weighted by 1 / the root of its size."""
    words, others, sums = [], [], []
    for each in examples:
        posts, size = PostFeatures(each.units, each.rows, table), len(each.rows)
        words.append(posts.stems / size**0.25)
        others.append(np.hstack([posts.dense, each.targets]) / size**0.25)
        others[-1] -= others[-1].mean(axis=0)
        sums.append(words[-1].sum(axis=0) / size**0.5)  # centres the stems, which must stay sparse
    held, dense, means = sparse.vstack(words, dtype="f"), np.vstack(others, dtype="f"), np.array(sums, "f")
    square, crossed = (held.T @ held).toarray() - means.T @ means, held.T @ dense
    return np.block([[square, crossed], [crossed.T, dense.T @ dense]])[: -len(model.HEADS)]


def _ridge(products: Floats, penalty: float) -> Floats:
    gram, targets = np.hsplit(products, [len(products)])
    gram = gram + np.diag(np.full(len(gram), penalty, dtype=gram.dtype))
    return np.asarray(linalg.cho_solve(linalg.cho_factor(gram.T, overwrite_a=True), targets))


def _boost(rows: Floats, targets: Sequence[Floats], weights: Floats) -> model.Forest:
    import lightgbm

    rates = np.concatenate([np.full(len(event), np.clip(event.mean(), 0.004, 0.9)) for event in targets])
    data = lightgbm.Dataset(rows, np.hstack(targets), weight=weights, init_score=np.log(rates / (1 - rates)))
    own = {"min_data_in_leaf": int(np.clip(len(rows) // 50, 5, 100)), "use_missing": False, "verbose": -1}
    return as_forest(lightgbm.train(_TREES | _LEARNING | _REPEATABLE | own, data).dump_model())


def as_forest(dumped: dict[str, Any]) -> model.Forest:
    """LightGBM's trees, made complete: an early leaf stands for both of its children."""
    inner, heaps = 2**model.DEPTH - 1, [[tree["tree_structure"]] for tree in dumped["tree_info"]]
    for heap in heaps:
        for place in range(inner):
            heap += [heap[place].get(side, heap[place]) for side in ("left_child", "right_child")]
    return model.Forest(
        np.array([[node.get("split_feature", 0) for node in heap[:inner]] for heap in heaps], dtype=np.int16),
        np.array([[node.get("threshold", 0.0) for node in heap[:inner]] for heap in heaps]),
        np.array([[node["leaf_value"] for node in heap[inner:]] for heap in heaps], dtype=np.float64),
    )
