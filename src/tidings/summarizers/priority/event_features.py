"""What the trees read: a post's linear scores, beside those of its neighbours in words and in time.

Every feature is relative to a fair sample of the event, so that it carries to another size, place and kind.
"""

import zlib

import numpy as np

from tidings.summarizers.priority.model import IRRELEVANT, MAIN_HEADS, PRIORITY, Model
from tidings.summarizers.priority.post_features import PostFeatures
from tidings.text.index import Floats, Index, Integers, unit_rows
from tidings.text.units import Units

_SAMPLE = 1500  # posts that stand for the whole event
_ROWS_AT_ONCE = 1000


def priority(units: Units, rows: Integers, model: Model) -> Floats:
    """A factor from 0 to 2 on each of some units, which is 1 for the event's usual post."""
    posts = PostFeatures(units, rows, model.table)
    inputs = event_features(posts, model.weights)
    odds = model.urgent.predict(inputs) - model.irrelevant.predict(inputs) / 2
    return np.asarray(1 + np.tanh((odds - odds[_sample(posts.index)].mean()) / 2))


def event_features(posts: PostFeatures, weights: Floats) -> Floats:
    """A column for each of the model's `FEATURES`, given the linear stage's weights."""
    index, sample, split = posts.index, _sample(posts.index), posts.stems.shape[1]
    scores = posts.stems @ weights[:split] + posts.dense @ weights[split:]
    scores -= scores[sample].mean(axis=0)
    main = scores[sample, : len(MAIN_HEADS)]
    # A post's time is the share of the sample that came before it, or a half where that is unknown.
    dated = np.sort(posts.times[sample][~np.isnan(posts.times[sample])])
    ranks = np.searchsorted(dated, posts.times, "left") + np.searchsorted(dated, posts.times, "right")
    times = np.where(np.isnan(posts.times) | (len(dated) == 0), 0.5, ranks / max(2 * len(dated), 1))
    moments = np.linspace(0, 1, 101)
    window = np.exp(-40 * np.abs(moments[:, None] - times[sample]))
    trends = window @ main[:, [PRIORITY, IRRELEVANT]] / window.sum(axis=1, keepdims=True)

    near = _neighbours(index, sample, main, times)
    stems = unit_rows(index.counts.sign(), np.ones(len(index.vocabulary)))
    centralities = [*near[:2], *(rows @ rows[sample].mean(axis=0) for rows in (stems, posts.meanings))]
    context = [
        *(values / max(values[sample].mean(), 1e-9) for values in centralities),
        *near[2:],
        *_names(posts, sample),
        *(np.interp(times, moments, trend) for trend in trends.T),
        times,
        np.searchsorted(np.sort(main[:, PRIORITY]), scores[:, PRIORITY]) / len(sample),
    ]
    return np.column_stack([scores, *context, posts.shapes])


def _sample(index: Index) -> Integers:
    """The posts with the lowest hashes of their words, so that the input's order does not matter."""
    hashes = np.array([zlib.crc32(stem.encode()) for stem in index.vocabulary.to_list()], dtype=np.float64)
    return np.sort(np.argsort(index.total(hashes) % 2**32, kind="stable")[:_SAMPLE])


def _neighbours(index: Index, sample: Integers, scores: Floats, times: Floats) -> Floats:
    """A row for each feature that comes from the posts' cosines with the sample, whose `scores` are given."""
    sampled = index.take(sample)
    vectors = unit_rows(index.counts, sampled.idf).astype(np.float32)[:, np.unique(sampled.counts.indices)]
    others, blocks = vectors[sample].T.toarray(order="C"), []
    urgency = np.exp(4 * np.clip(scores[:, PRIORITY], -1, 1)).astype(np.float32)
    for rows in np.split(np.arange(len(index)), range(_ROWS_AT_ONCE, len(index), _ROWS_AT_ONCE)):
        near = vectors[rows] @ others * (rows[:, None] != sample)
        earlier, kernel = near * (times[sample] < times[rows, None]), near * near
        means = kernel @ scores.astype(np.float32) / (kernel.sum(axis=1, keepdims=True) + 0.1)
        closest = near.max(axis=1), earlier.max(axis=1), np.log1p((near > 0.3).sum(axis=1))
        blocks.append(np.column_stack([near.sum(axis=1), near @ urgency, means, *closest]))
    return np.vstack(blocks).T


def _names(posts: PostFeatures, sample: Integers) -> list[Floats]:
    """Whether a post is about this event, and not another that shares a keyword with it.

    An event's names, such as its place and hashtags, are the stems that are too rare in other events to have
    been learned. A name's strength is the number of sampled posts that hold it, over the commonest name's.
    """
    held, size = posts.index.counts.sign(), len(posts.index)
    holders, (rows, stems) = held[sample].sum(axis=0), held.nonzero()
    is_name = ~posts.is_learned & ~posts.index.vocabulary.str.contains("^[0-9.,]+$").to_numpy()
    strength = is_name * holders / max((is_name * holders).max(initial=0), 1)
    strongest = np.zeros(size)
    np.maximum.at(strongest, rows, strength[stems])
    # For each stem of each post: how far the strongest names of the stem's other posts are above the usual.
    usual, own = strongest[sample].mean(), np.isin(rows, sample)
    others = holders[stems] - own
    sums = (held[sample].T @ strongest[sample])[stems] - own * strongest[rows]
    lift = (sums - usual * others) / (others + 2) / max(usual, 1e-9)
    mean = lift / np.diff(held.indptr)[rows]
    summed = mean, lift * is_name[stems], np.minimum(lift, 0) ** 2, is_name[stems] * (others == 0)
    return [strongest, held @ strength, *(np.bincount(rows, values, size).astype(float) for values in summed)]
