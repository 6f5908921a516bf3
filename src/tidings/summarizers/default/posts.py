"""The strands of a stream of posts: calls for rescue, posts that the model knows, and other languages."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from tidings.summarizers.default import cues
from tidings.summarizers.default.model import SHAPES, Model, shipped
from tidings.summarizers.default.salience import PRIORITY, Salience, Stream, familiar, salience
from tidings.summarizers.default.strands import Strand, best
from tidings.summarizers.default.wording import Wording
from tidings.text.index import Floats, Integers, Mask
from tidings.text.units import Units

POOL = 3000  # of many posts, the trees see this many that the first stage ranks highest, and the fair sample
_RESCUE_SHARE = 0.15
_LEAST_FOREIGN_SHARE = 0.05
_EMERGENCY = (0.05, 0.15)  # the shares of posts that tell of one, between which the model comes to be trusted
_OVERDRAW = 2.0  # an ideal brief is drawn from about twice the budget's worth of good posts


@dataclass(frozen=True, eq=False)
class Posts:
    """Posts of one sort, and what is known of them before a budget or a setting is."""

    stream: Stream
    salience: Salience
    share: float
    reason: str
    trust: Floats  # in the model, for each post
    capped: bool = False


def promise(wording: Wording, model: Model) -> Floats:
    """The cheap score by which a pool is drawn: the first stage's priority, from the words alone."""
    return wording.scores(model.linear, np.zeros((len(wording.index), SHAPES)))[:, PRIORITY]


def judge(units: Units, rows: Integers, model: Model, steering: Floats) -> list[Posts]:
    """Sort posts by what the model can say of them, and score them."""
    stream = Stream.of(units, rows, model.lexicon)
    text = pl.col("text")
    marks = stream.table.lazy().select(
        rescue=cues.calls_for_rescue(text), alarm=cues.tells_of_emergency(text)
    )
    rescue, alarm = marks.collect().to_numpy().T
    known = familiar(stream, model)
    if (~known).mean() < _LEAST_FOREIGN_SHARE:
        known[:] = True
    elif known.mean() < _LEAST_FOREIGN_SHARE:
        known[:] = False
    # A user's own model is trusted on the user's own topic.
    trust = np.interp(alarm[known].mean(), _EMERGENCY, (0, 1)) if known.any() and model is shipped() else 1.0
    by_post = np.where(known, np.where(alarm | rescue, 1, trust), 0)
    score = promise(stream.wording, model) if len(rows) > POOL else np.zeros(len(rows))
    score = np.where(known, score, 0) + np.log(steering[rows]) + rescue

    def pooled(members: Mask, reason: str) -> tuple[Posts, Integers]:
        places = np.flatnonzero(members)
        if len(places) > POOL:
            places = places[np.union1d(best(_varied(score[places]), POOL), stream.take(places).sample)]
        pool = stream.take(places)
        return Posts(pool, salience(pool, model), members.mean(), reason, by_post[places]), places

    sorts = (
        (known, "Likely to matter" if trust > 0.5 else "Widely said"),
        (~known, "Widely said in its language"),
    )
    judged = []
    for posts, places in (pooled(members, reason) for members, reason in sorts if members.any()):
        judged.append(posts)
        if len(calls := np.flatnonzero(rescue[places])):
            scores = Salience(*(values[calls] for values in vars(posts.salience).values()))
            share, trusted = _RESCUE_SHARE * posts.share, posts.trust[calls]
            judged.insert(
                0, Posts(posts.stream.take(calls), scores, share, "Calls for rescue", trusted, True)
            )
    return judged


def _varied(scores: Floats) -> Floats:
    """Posts from one template score alike; past the first few they yield to any other post."""
    repeat = pl.DataFrame({"score": scores}).select(pl.int_range(pl.len()).over(pl.col("score").round(6)))
    return np.asarray(scores - 10 * (repeat.to_series().to_numpy() >= 50))


def post_strand(posts: Posts, words: int, steering: Floats, settings: Mapping[str, Any]) -> Strand:
    """Expected coverage: weight each post by its chance of belonging in an ideal brief, and sum by bigram."""
    stream, table = posts.stream, posts.stream.table
    urgent = posts.trust * np.minimum(posts.salience.urgent, 3)
    irrelevant = posts.trust * posts.salience.irrelevant
    lengths, steer = table["words"].to_numpy(), steering[stream.rows]
    # An ideal brief says a thing once, however many posts reword it.
    chance = (
        np.exp(settings.get("a", 0.7) * urgent)
        * steer
        * table["copies"].to_numpy() ** 0.1
        / (1 + posts.salience.repeats) ** settings.get("dd", 0.5)
    )
    chance *= settings.get("od", _OVERDRAW) * words / (chance @ lengths)
    bigrams = stream.units.index.take(stream.rows).bigrams()[0].sign()
    expected = bigrams.T @ chance
    quality = np.exp(settings["urgency"] * urgent - settings["relevance"] * irrelevant) * steer
    ranks = np.searchsorted(np.sort(urgent[stream.sample]), urgent) / len(stream.sample)
    return Strand(
        posts.reason,
        posts.share,
        stream.rows,
        bigrams,
        expected,
        worth=-np.expm1(-expected),
        cost=np.maximum(lengths, settings.get("fl", 9)) ** settings.get("lp", 0.9),
        quality=quality
        * table.select(_readability(pl.col("text"))).to_series().to_numpy() ** settings.get("rd", 1),
        urgency=ranks if urgent.any() and not posts.capped else None,
        capped=posts.capped,
    )


def _readability(text: pl.Expr) -> pl.Expr:
    """Under 1 for a post that a reader could not use as it stands."""
    tags = text.str.count_matches("#", literal=True) + text.str.count_matches("@", literal=True)
    faults = [
        (text.str.contains(r"(?:…|\.\.\.)\W*(?:[#@]\w+\W*)*$"), 0.6),  # trails off
        (text.str.contains(r"(?:^|\W)RT\W"), 0.6),  # someone else's words inside
        (
            text.str.contains(r"(?i):$|\b(?:live (?:blog|updates?)|click|watch live|read more|here[:.]?$)"),
            0.7,
        ),
        (tags > 0.35 * pl.col("words"), 0.5),
    ]
    return pl.reduce(pl.Expr.mul, [pl.when(fault).then(factor).otherwise(1.0) for fault, factor in faults])
