"""The strands of a stream of posts: calls for rescue, the main run, lone alarms, and other languages."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from tidings.summarizers.default import cues
from tidings.summarizers.default.model import Model, shipped
from tidings.summarizers.default.quotability import quotability
from tidings.summarizers.default.salience import SAMPLE, Salience, Stream, familiar, salience
from tidings.summarizers.default.strands import Strand, best
from tidings.summarizers.default.wording import promise
from tidings.text.index import Floats, Integers, Mask
from tidings.text.units import Units

CALLS = "Calls for rescue"
POOL = 3000  # of many posts, the trees see this many that the first stage ranks highest, and the fair sample
ALIKE = 50  # and of those, this many from one template
_CALL_SHARE = 0.13  # for each of up to three detailed calls
_DETAILED = 3
_MOST_CALLS = 500
_LONE_SHARE = 0.05
_RARE = 0.01  # where more of the posts are lone alarms, coverage finds enough of them
_ALARMING = 0.15  # a promise that about a tenth of an emergency's posts reach
_ON_TOPIC = 0.1  # a post that is steered lower gets no line on its own merit
_LEAST_LANGUAGE_SHARE = 0.05
_EMERGENCY = (0.05, 0.15)  # the shares of posts that tell of one, between which the model comes to be trusted
_OVERDRAW = 1.5  # budgets' worth of posts that are expected to be good
_SHARPNESS = 1.3  # the trees' odds are timid, as the labels are noisy
_SHORT = 12  # words; a shorter post gains nothing by being cheap


@dataclass(frozen=True, eq=False)
class Posts:
    """Posts of one sort, and what is known of them before a budget or a setting is."""

    stream: Stream
    salience: Salience
    share: float
    reason: str
    trust: Floats  # in the model, for each post
    merit: Floats | None = None  # a log score, for posts that deserve a line though nobody repeats them

    @property
    def odds(self) -> Floats:
        return self.trust * (self.salience.urgent - self.salience.irrelevant / 2)

    def on_merit(self, places: Integers, merit: Floats, share: float, reason: str) -> list["Posts"]:
        """Some of these posts, with a share of their own; nothing where there are none."""
        if not len(places):
            return []
        scores = Salience(*(values[places] for values in vars(self.salience).values()))
        return [
            Posts(self.stream.take(places), scores, share * self.share, reason, self.trust[places], merit)
        ]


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
    promises = promise(stream.wording.index, model)
    # "A disaster of a debate" is no alarm, and the model may hear one that has no cue.
    alarm = promises > np.where(alarm, _ALARMING / 3, 1.5 * _ALARMING)
    trusts = np.where(known, np.where(alarm | rescue, 1, trust), 0)

    def pool(members: Mask) -> Integers:
        places = np.flatnonzero(members)
        if len(places) <= POOL:
            return places
        # Where the model is not trusted, the pool is a fair draw that leans toward what was copied most.
        copies = stream.table["copies"].to_numpy()
        by_model = _varied(promises)
        score = np.where(trusts > 0.5, by_model, -1 - stream.draws / copies) + np.log(steering[rows]) + rescue
        return np.take(places, np.union1d(best(score[places], POOL), best(-stream.draws[places], SAMPLE)))

    judged = []
    reason = "Likely to matter" if trust > 0.5 else "Widely said"
    for members, why in ((main, reason), (~main, "Widely said in its language")):
        if not members.any():
            continue
        places, share = pool(members), members[sample].mean()
        pooled = stream.take(places)
        posts = Posts(pooled, salience(pooled, model), share, why, trusts[places])
        wanted = steering[pooled.rows] > _ON_TOPIC
        alarming = (known & alarm & ~rescue & (promises > _ALARMING * (1 + trust) / 2))[places]
        judged += [
            *_calls(posts, wanted & rescue[places]),
            posts,
            *_lone_alarms(posts, wanted & alarming, promises[places]),
        ]
    return judged


def _calls(posts: Posts, members: Mask) -> list[Posts]:
    """Calls for rescue: first those that say who and where, and that nobody has passed on."""
    places = np.flatnonzero(members)
    table = posts.stream.table[places]
    detail = table.select(cues.rescue_detail(pl.col("text"))).to_series().to_numpy()
    merit = posts.odds[places] + detail
    share = _CALL_SHARE * np.clip((detail >= _DETAILED).sum(), 1, 3)
    kept = best(merit, _MOST_CALLS)
    vectors = posts.stream.wording.index.take(places[kept]).vectors
    heard = (vectors @ vectors.T > 0.4) @ table["copies"].to_numpy()[kept]
    return posts.on_merit(places[kept], merit[kept] - np.log(np.maximum(heard, 1)), share, CALLS)


def _lone_alarms(posts: Posts, alarming: Mask, promises: Floats) -> list[Posts]:
    """Coverage favours what many say, so among chatter or sympathy it would pass over the only witness."""
    templated = pl.Series(promises).is_duplicated().to_numpy()  # their numbers alone differ
    lone = alarming & (posts.salience.repeats < 1) & ~templated
    if lone[posts.stream.sample].mean() > _RARE:
        return []
    merit = (posts.odds + 5 * promises)[lone]
    return posts.on_merit(np.flatnonzero(lone), merit, _LONE_SHARE, "Urgent, and said by few")


def _varied(scores: Floats) -> Floats:
    """Posts from one template score alike; past the first few they yield to any other post."""
    repeat = pl.DataFrame({"score": scores}).select(pl.int_range(pl.len()).over("score"))
    return np.asarray(scores - 10 * (repeat.to_series().to_numpy() >= ALIKE))


def post_strand(posts: Posts, words: int, steering: Floats, settings: Mapping[str, Any]) -> Strand:
    """Expected coverage: weight each post by its chance of belonging in an ideal brief, and sum by bigram."""
    stream, table = posts.stream, posts.stream.table
    lengths, steer = table["words"].to_numpy(), steering[stream.rows]
    bigrams = stream.units.index.take(stream.rows).bigrams()[0].sign()
    usable = steer * table.select(quotability(pl.col("text"), pl.col("words"))).to_series().to_numpy()
    strand = partial(Strand, posts.reason, posts.share, stream.rows, bigrams)
    if posts.merit is not None:
        worth, cost = np.zeros(bigrams.shape[1]), np.ones(len(lengths))
        return strand(None, worth, cost, np.exp(posts.merit) * usable**2, capped=True)
    urgent = posts.trust * np.minimum(posts.salience.urgent, 3)
    irrelevant = posts.trust * posts.salience.irrelevant
    # An ideal brief says a thing once, however many posts reword it.
    chance = (
        np.exp(_SHARPNESS * urgent)
        * steer
        * table["copies"].to_numpy() ** 0.1
        / np.sqrt(1 + posts.salience.repeats)
    )
    chance *= _OVERDRAW * words / (chance @ lengths)
    expected = bigrams.T @ chance
    ranks = np.searchsorted(np.sort(urgent[stream.sample]), urgent) / len(stream.sample)
    return strand(
        expected,
        worth=-np.expm1(-expected),
        cost=np.maximum(lengths, _SHORT) ** 0.9,
        quality=np.exp(settings["urgency"] * urgent - settings["relevance"] * irrelevant) * usable,
        urgency=ranks if urgent.any() else None,
    )
