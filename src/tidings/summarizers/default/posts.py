"""The strands of a stream of posts: calls for rescue, posts that the model knows, and other languages."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from tidings.summarizers.default import cues
from tidings.summarizers.default.model import Model, shipped
from tidings.summarizers.default.salience import SAMPLE, Salience, Stream, familiar, salience
from tidings.summarizers.default.strands import Strand, best
from tidings.summarizers.default.wording import promise
from tidings.text.index import Floats, Integers, Mask
from tidings.text.units import Units

POOL = 3000  # of many posts, the trees see this many that the first stage ranks highest, and the fair sample
ALIKE = 50  # and of those, this many from one template
_RESCUE_SHARE = 0.15
_LEAST_LANGUAGE_SHARE = 0.05
_EMERGENCY = (0.05, 0.15)  # the shares of posts that tell of one, between which the model comes to be trusted
_OVERDRAW = 1.5  # budgets' worth of posts that are expected to be good
_SHORT = 12  # words; a shorter post gains nothing by being cheap


@dataclass(frozen=True, eq=False)
class Posts:
    """Posts of one sort, and what is known of them before a budget or a setting is."""

    stream: Stream
    salience: Salience
    share: float
    reason: str
    trust: Floats  # in the model, for each post
    capped: bool = False


def judge(units: Units, rows: Integers, model: Model, steering: Floats) -> list[Posts]:
    """Sort posts by what the model can say of them, and score them."""
    stream = Stream.of(units, rows, model.lexicon)
    sample, text = stream.sample, pl.col("text")
    marks = stream.table.lazy().select(
        rescue=cues.calls_for_rescue(text), alarm=cues.tells_of_emergency(text)
    )
    rescue, alarm = marks.collect().to_numpy().T
    known = familiar(stream, model)
    # A few stray posts in another language get no strand, and compete with the rest on their bigrams alone.
    main = known
    if min(known[sample].mean(), (~known[sample]).mean()) < _LEAST_LANGUAGE_SHARE:
        main = np.full(len(rows), known[sample].mean() > 0.5)
    # The shipped model knows emergencies. A user's own is trusted on the user's own topic.
    trust = 1.0
    if known[sample].any() and model is shipped():
        trust = float(np.interp(alarm[sample][known[sample]].mean(), _EMERGENCY, (0, 1)))
    trusts = np.where(known, np.where(alarm | rescue, 1, trust), 0)

    def pool(members: Mask) -> Integers:
        places = np.flatnonzero(members)
        if len(places) <= POOL:
            return places
        # Where the model is not trusted, the pool is a fair draw that leans toward what was copied most.
        copies = stream.table["copies"].to_numpy()
        by_model = _varied(promise(stream.wording.index, model))
        score = np.where(trusts > 0.5, by_model, -1 - stream.draws / copies) + np.log(steering[rows]) + rescue
        return np.take(places, np.union1d(best(score[places], POOL), best(-stream.draws[places], SAMPLE)))

    judged = []
    reason = "Likely to matter" if trust > 0.5 else "Widely said"
    for members, why in ((main, reason), (~main, "Widely said in its language")):
        if not members.any():
            continue
        places, share = pool(members), members[sample].mean()
        pooled = stream.take(places)
        scores = salience(pooled, model)
        if len(calls := np.flatnonzero(rescue[places])):
            of_calls = Salience(*(values[calls] for values in vars(scores).values()))
            trusted = trusts[places[calls]]
            judged.append(
                Posts(pooled.take(calls), of_calls, _RESCUE_SHARE * share, "Calls for rescue", trusted, True)
            )
        judged.append(Posts(pooled, scores, share, why, trusts[places]))
    return judged


def _varied(scores: Floats) -> Floats:
    """Posts from one template score alike; past the first few they yield to any other post."""
    repeat = pl.DataFrame({"score": scores}).select(pl.int_range(pl.len()).over("score"))
    return np.asarray(scores - 10 * (repeat.to_series().to_numpy() >= ALIKE))


def post_strand(posts: Posts, words: int, steering: Floats, settings: Mapping[str, Any]) -> Strand:
    """Expected coverage: weight each post by its chance of belonging in an ideal brief, and sum by bigram."""
    stream, table = posts.stream, posts.stream.table
    urgent = posts.trust * np.minimum(posts.salience.urgent, 3)
    irrelevant = posts.trust * posts.salience.irrelevant
    lengths, steer = table["words"].to_numpy(), steering[stream.rows]
    # An ideal brief says a thing once, however many posts reword it.
    chance = np.exp(urgent) * steer * table["copies"].to_numpy() ** 0.1 / np.sqrt(1 + posts.salience.repeats)
    chance *= _OVERDRAW * words / (chance @ lengths)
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
        cost=np.maximum(lengths, _SHORT) ** 0.9,
        quality=quality * table.select(_readability(pl.col("text"))).to_series().to_numpy(),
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
    return math.prod(
        (pl.when(fault).then(factor).otherwise(1.0) for fault, factor in faults), start=pl.lit(1.0)
    )
