"""How likely each post of an event is to be urgent, and to be irrelevant.

The trees see the first stage's scores beside those of the post's neighbours in words and in time. Every
feature is relative to a fair sample of the event, so that it carries to another size, place and kind.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from tidings.documents import IS_REPOST
from tidings.summarizers.priority.features import Wording, draws, shapes
from tidings.summarizers.priority.model import IRRELEVANT, MAIN_HEADS, PRIORITY, Lexicon, Linear, Model
from tidings.summarizers.priority.names import belonging
from tidings.text.index import Floats, Index, Integers, unit_rows
from tidings.text.units import Units

SAMPLE = 1500  # posts that stand for the whole event
_BLOCK = 1000


@dataclass(frozen=True, eq=False)
class Posts:
    """Some of an event's units, as the model sees them."""

    units: Units
    rows: Integers
    wording: Wording

    @classmethod
    def of(cls, units: Units, rows: Integers, lexicon: Lexicon) -> "Posts":
        if units.index.language == lexicon.language:
            return cls(units, rows, Wording(units.index.take(rows), lexicon))
        return cls(units, rows, Wording(Index.build(units.table["text"][rows], lexicon.language), lexicon))

    @cached_property
    def table(self) -> pl.DataFrame:
        return self.units.table[self.rows]

    @cached_property
    def shapes(self) -> Floats:
        looks = self.units.documents.table[self.table["document"]].select(
            "author",
            linked=pl.col("text").str.contains("http", literal=True),
            repost=IS_REPOST,
        )
        return shapes(self.table.hstack(looks))

    @cached_property
    def draws(self) -> Floats:
        return draws(self.wording.index)

    @cached_property
    def sample(self) -> Integers:
        return np.sort(np.argsort(self.draws, kind="stable")[:SAMPLE])

    @cached_property
    def clock(self) -> Floats:
        """The share of the sample that came before each post; a half where the time is unknown."""
        times = self.table["time"].dt.epoch("s").cast(pl.Float64).to_numpy()
        known = np.sort(times[self.sample][~np.isnan(times[self.sample])])
        ranks = np.searchsorted(known, times, "left") + np.searchsorted(known, times, "right")
        return np.where(np.isnan(times) | (len(known) == 0), 0.5, ranks / max(2 * len(known), 1))


def features(posts: Posts, linear: Linear) -> Floats:
    """What the trees read, given the first stage."""
    sample, index, clock = posts.sample, posts.wording.index, posts.clock
    scores = posts.wording.scores(linear, posts.shapes)
    scores = scores - scores[sample].mean(axis=0)
    main = scores[sample, : len(MAIN_HEADS)]
    weight = np.exp(4 * np.clip(main[:, PRIORITY], -1, 1))

    sampled = index.take(sample)
    vectors = unit_rows(index.counts, sampled.idf).astype(np.float32)
    shared = np.unique(sampled.counts.indices)
    vectors = vectors[:, shared]
    others = vectors[sample].T.toarray(order="C")
    blocks = []
    for start in range(0, len(index), _BLOCK):
        near = vectors[start : start + _BLOCK] @ others
        own = np.flatnonzero((sample >= start) & (sample < start + _BLOCK))
        near[sample[own] - start, own] = 0
        before = near * (clock[sample] < clock[start : start + _BLOCK, None])
        kernel = near * near
        neighbours = kernel @ main.astype(np.float32) / (kernel.sum(axis=1, keepdims=True) + 0.1)
        degrees = near.sum(axis=1), near @ weight.astype(np.float32)
        closest = near.max(axis=1), before.max(axis=1), np.log1p((near > 0.3).sum(axis=1))
        blocks.append(np.column_stack([*degrees, neighbours, *closest]))
    columns = np.vstack(blocks).T

    plain = unit_rows(index.counts.sign(), np.ones(len(index.vocabulary)))
    meanings = posts.wording.meanings
    centralities = [
        *columns[:2],
        plain @ plain[sample].mean(axis=0),
        meanings @ meanings[sample].mean(axis=0),
    ]
    hours = np.linspace(0, 1, 101)
    window = np.exp(-40 * np.abs(hours[:, None] - clock[sample]))
    periods = window @ main[:, [PRIORITY, IRRELEVANT]] / window.sum(axis=1, keepdims=True)
    context = [
        *(values / max(values[sample].mean(), 1e-9) for values in centralities),
        *columns[2:],
        *belonging(posts.wording, linear.learned, sample),
        *(np.interp(clock, hours, period) for period in periods.T),
        clock,
        np.searchsorted(np.sort(main[:, PRIORITY]), scores[:, PRIORITY]) / len(sample),
    ]
    return np.column_stack([scores, *context, posts.shapes])


def priority(units: Units, rows: Integers, model: Model) -> Floats:
    """A factor from 0 to 2 on each of some units, which is 1 for the event's usual post."""
    posts = Posts.of(units, rows, model.lexicon)
    inputs = features(posts, model.linear)
    odds = model.urgent.predict(inputs) - model.irrelevant.predict(inputs) / 2
    return np.asarray(1 + np.tanh((odds - odds[posts.sample].mean()) / 2))
