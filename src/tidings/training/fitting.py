"""Fitting both stages of the salience model.

People who label differ most in how much they call urgent, so each event keeps its own base rate, and the
model learns only which of an event's posts stand out.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from scipy import linalg, sparse

from tidings.summarizers.priority.context import Posts, features
from tidings.summarizers.priority.forest import DEPTH, Forest
from tidings.summarizers.priority.model import (
    HEADS,
    IRRELEVANT,
    PRIORITY,
    URGENT,
    Lexicon,
    Linear,
    Model,
    fold_digits,
)
from tidings.text.index import Floats, Integers
from tidings.training.examples import Examples

FOLDS = 5
_EVENTS_A_STEM = 4  # a stem seen in fewer events is likely a place or a hashtag
_MOST_STEMS = 4000
_RIDGE = 1.4  # times the square root of the number of posts
_STRANGERS = (0.05, 0.15, 0.3)
_TREES = 300
_BOOSTING = {
    "objective": "cross_entropy",
    "learning_rate": 0.05,
    "max_depth": DEPTH,
    "num_leaves": 2**DEPTH,
    "feature_fraction": 0.3,
    "max_bin": 31,
    "lambda_l2": 30,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 0,
    "verbose": -1,
}


def deal(examples: Sequence[Examples], folds: int = FOLDS) -> Integers:
    """Each event's fold: dealt like cards from the largest down, so that the folds are of a size."""
    order = np.argsort([-len(example.rows) for example in examples], kind="stable")
    return np.argsort(order) % folds


def fit(examples: Sequence[Examples], vectors: Lexicon) -> Model:
    """A model from two or more events. `vectors` gives the meanings of words."""
    lexicon, learned = _vocabulary(examples, vectors)
    streams = [Posts.of(example.units, example.rows, lexicon) for example in examples]
    sizes = np.array([len(example.rows) for example in examples])
    weights = sizes**-0.5 * sizes.sum() / np.sqrt(sizes).sum()  # a large event counts more, but not in full

    folds = deal(examples)
    moments = [
        _moments(
            [(streams[i], examples[i].targets, weights[i]) for i in np.flatnonzero(folds == fold).tolist()],
            learned,
        )
        for fold in range(folds.max() + 1)
    ]
    whole = sum(moments[1:], moments[0])
    penalty = _RIDGE * np.sqrt(sizes.sum())
    # The trees must see scores as poor as those of an unseen event, so each fold's come from the others.
    unseen = [Linear(learned, _ridge(whole - part, penalty)) for part in moments]
    # Real streams hold other events' posts, which look urgent. The trees learn to tell them by their company.
    mixed = [
        example.with_strangers(examples, _STRANGERS[place % len(_STRANGERS)], seed=place)
        for place, example in enumerate(examples)
    ]
    rows = np.vstack(
        [
            features(Posts.of(example.units, example.rows, lexicon), unseen[fold])
            for example, fold in zip(mixed, folds, strict=True)
        ]
    )
    # People disagree most over Medium and High, so a Medium post counts as a little urgent.
    labels = [example.targets for example in mixed]
    by_post = np.repeat(weights, [len(example.rows) for example in mixed])
    urgent = _boost(
        rows, [0.4 * each[:, URGENT] + 0.6 * each[:, PRIORITY].clip(0, 1) for each in labels], by_post
    )
    irrelevant = _boost(rows, [each[:, IRRELEVANT] for each in labels], by_post)
    events = tuple(sorted({example.event.id for example in examples}))
    return Model(lexicon, Linear(learned, _ridge(whole, penalty)), urgent, irrelevant, events)


def _vocabulary(examples: Sequence[Examples], vectors: Lexicon) -> tuple[Lexicon, Integers]:
    """The lexicon with the widespread stems added, and the rows of those stems."""
    language = Counter(example.units.index.language for example in examples).most_common(1)[0][0]
    if language != vectors.language:
        vectors = Lexicon(language, vectors.stems[:0], vectors.vectors[:0])
    indexes = [Posts.of(example.units, example.rows, vectors).wording.index for example in examples]
    seen = pl.concat([fold_digits(index.vocabulary[np.unique(index.terms)]).unique() for index in indexes])
    spread = seen.alias("stem").value_counts().sort(["count", "stem"], descending=[True, False])
    wanted = spread.filter(pl.col("count") >= min(_EVENTS_A_STEM, len(examples) // 2 + 1))["stem"][
        :_MOST_STEMS
    ]
    meaningful = np.asarray(vectors.vectors.any(axis=1))
    stems = vectors.stems.filter(meaningful)
    added = wanted.filter(~wanted.is_in(stems.implode()))
    padded = np.pad(vectors.vectors[meaningful], ((0, len(added)), (0, 0)))
    lexicon = Lexicon(language, pl.concat([stems, added]), padded)
    return lexicon, np.sort(lexicon.locate(wanted))


def _moments(events: Sequence[tuple[Posts, Floats, float]], learned: Integers) -> Floats:
    """The weighted X'[X Y] of some events, each centred on its own mean."""
    stems = sparse.vstack([stream.wording.stems[:, learned] * weight**0.5 for stream, _, weight in events])
    parts = [
        np.hstack([stream.wording.dense(stream.shapes), targets]) * weight**0.5
        for stream, targets, weight in events
    ]
    dense = np.vstack([part - part.mean(axis=0) for part in parts])
    ends = np.cumsum([len(part) for part in parts])
    sums = np.array(
        [
            stems[end - len(part) : end].sum(axis=0) / len(part) ** 0.5
            for end, part in zip(ends, parts, strict=True)
        ]
    )
    crossed = stems.T @ dense
    square = np.block([[(stems.T @ stems).toarray() - sums.T @ sums, crossed], [crossed.T, dense.T @ dense]])
    return square[: -len(HEADS)]


def _ridge(moments: Floats, penalty: float) -> Floats:
    gram = moments[:, : -len(HEADS)] + penalty * np.eye(len(moments))
    return np.asarray(linalg.cho_solve(linalg.cho_factor(gram), moments[:, -len(HEADS) :]), dtype=np.float32)


def _boost(rows: Floats, targets: Sequence[Floats], weights: Floats) -> Forest:
    import lightgbm

    rates = np.concatenate([np.full(len(event), np.clip(event.mean(), 0.004, 0.9)) for event in targets])
    settings = _BOOSTING | {"min_data_in_leaf": int(np.clip(len(rows) // 50, 5, 100))}
    data = lightgbm.Dataset(
        rows, np.concatenate(targets), weight=weights, init_score=np.log(rates / (1 - rates))
    )
    trees = lightgbm.train(settings, data, _TREES).dump_model()["tree_info"]
    return as_forest([tree["tree_structure"] for tree in trees])


def as_forest(trees: Sequence[dict[str, Any]]) -> Forest:
    """LightGBM's trees, made complete: an early leaf stands for both of its children."""
    inner = 2**DEPTH - 1
    heaps = [[tree] for tree in trees]
    for heap in heaps:
        for place in range(inner):
            heap += [heap[place].get(side, heap[place]) for side in ("left_child", "right_child")]
    return Forest(
        np.array([[node.get("split_feature", 0) for node in heap[:inner]] for heap in heaps], dtype=np.int16),
        np.array([[node.get("threshold", 0.0) for node in heap[:inner]] for heap in heaps]),
        np.array([[node["leaf_value"] for node in heap[inner:]] for heap in heaps], dtype=np.float64),
    )
