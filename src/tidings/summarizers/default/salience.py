"""How likely each post of an event is to be urgent, and to be irrelevant.

The trees see the first stage's scores beside those of the post's neighbours in words and in time. Every
feature is relative to a fair sample of the event, so that it carries to another size, place and kind.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from tidings.documents import IS_REPOST
from tidings.summarizers.default.belonging import belonging
from tidings.summarizers.default.model import IRRELEVANT, MAIN_HEADS, PRIORITY, Lexicon, Linear, Model
from tidings.summarizers.default.wording import Wording, draws, shapes
from tidings.text.index import Floats, Index, Integers, Mask, unit_rows
from tidings.text.units import Units

SAMPLE = 1500  # posts that stand for the whole event
_BLOCK = 1000


@dataclass(frozen=True, eq=False)
class Stream:
    """Some of an event's units, as the model sees them."""

    units: Units
    rows: Integers
    wording: Wording

    @classmethod
    def of(cls, units: Units, rows: Integers, lexicon: Lexicon) -> "Stream":
        if units.index.language == lexicon.language:
            return cls(units, rows, Wording(units.index.take(rows), lexicon))
        return cls(units, rows, Wording(Index.build(units.table["text"][rows], lexicon.language), lexicon))

    def take(self, places: Integers) -> "Stream":
        wording = Wording(self.wording.index.take(places), self.wording.lexicon)
        return Stream(self.units, self.rows[places], wording)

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


def familiar(stream: Stream, model: Model) -> Mask:
    """Which posts are in the model's language. A very short one gets the benefit of the doubt."""
    index, located = stream.wording.index, stream.wording.located
    known = index.is_stop | ((located >= 0) & model.familiar[located])
    wordy = ~index.vocabulary.str.contains("[0-9]").to_numpy()
    lower = known & wordy & ~(index.is_stop & (index.vocabulary.str.len_chars().to_numpy() < 2))
    return np.asarray(index.total(lower) + 1 >= 0.4 * index.total(wordy))


def features(stream: Stream, linear: Linear) -> tuple[Floats, Floats]:
    """What the trees read, given the first stage; and how many near-repeats each post has."""
    sample, index, clock = stream.sample, stream.wording.index, stream.clock
    scores = stream.wording.scores(linear, stream.shapes)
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
        repeats = (np.clip(near, 0.3, 0.7, out=near).sum(axis=1) - 0.3 * len(sample)) / 0.4
        blocks.append(np.column_stack([repeats, *degrees, neighbours, *closest]))
    repeats, *columns = np.vstack(blocks).T

    plain = unit_rows(index.counts.sign(), np.ones(len(index.vocabulary)))
    meanings = stream.wording.meanings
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
        *belonging(stream.wording, linear.learned, sample),
        *(np.interp(clock, hours, period) for period in periods.T),
        clock,
        np.searchsorted(np.sort(main[:, PRIORITY]), scores[:, PRIORITY]) / len(sample),
    ]
    return np.column_stack([scores, *context, stream.shapes]), np.maximum(repeats, 0)


@dataclass(frozen=True, eq=False)
class Salience:
    """Log odds against the event's usual post."""

    urgent: Floats
    irrelevant: Floats
    repeats: Floats


def salience(stream: Stream, model: Model) -> Salience:
    rows, repeats = features(stream, model.linear)
    urgent, irrelevant = model.urgent.predict(rows), model.irrelevant.predict(rows)
    return Salience(
        urgent - urgent[stream.sample].mean(), irrelevant - irrelevant[stream.sample].mean(), repeats
    )
