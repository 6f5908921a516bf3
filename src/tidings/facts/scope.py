"""Whether each claim is a report of this whole event.

"12 dead in Tarn" is the toll if Tarn is where it happened, and a district's or another disaster's if not. The
reader cannot know which, so a small learned judge weighs its reading against the rest of the stream.
"""

import numpy as np
import polars as pl

from tidings.facts.heads import MEASURES, SCOPES, STATUSES
from tidings.facts.network import perceptron, sigmoid
from tidings.facts.topic import Topic
from tidings.text.index import Floats, Mask

_NEAR = 45  # characters, between a number and a name that it may belong to
_RECENT = 8  # reports


def whole_event(topic: Topic, is_article: Mask) -> Floats:
    """For each claim, the chance that it is a firm report of its measure, for all of this event."""
    seen = features(topic)
    judged = sigmoid(perceptron(topic.weights, "scope", np.column_stack(list(seen.values())))[:, 0])
    rows = topic.statements.claims["row"].to_numpy()
    as_read = seen["firm and whole"] * topic.relevance[rows]
    # The judge learned from posts, which repeat a true figure. An article gives it once.
    trust = (0.4 + 0.6 * topic.evidence) * (1 - 0.7 * seen["has no name"]) * ~is_article[rows]
    return np.asarray(trust * judged + (1 - trust) * as_read).round(3)


def features(topic: Topic) -> dict[str, Floats]:
    """What the judge sees of each claim, by name. The statements are in time order."""
    said, claims = topic.statements, topic.statements.claims
    rows = claims["row"].to_numpy()
    found = {name: claims[name].to_numpy() for name in ("chance", *SCOPES, *STATUSES)}
    found["firm and whole"] = firm = (
        found["chance"] * found["whole"] * (found["reported"] + found["corrected"])
    )
    found["doubt of the measure"] = -np.log(1.01 - found["chance"])
    found |= {flag: said[flag][rows] for flag in ("rumour", "question", "authority", "forecast")}
    found |= {name: values[rows] for name, values in topic.features.items()}
    found |= {
        "is magnitude": (claims["measure"] == MEASURES[-1]).to_numpy(),
        "is toll": (claims["measure"] == MEASURES[0]).to_numpy(),
    }
    return {
        name: np.asarray(values, dtype=np.float64)
        for name, values in (found | _names(topic) | _company(claims, firm)).items()
    }


def _names(topic: Topic) -> dict[str, Floats]:
    """How well known in the stream the names around each number are."""
    claims, terms = topic.statements.claims, topic.statements.quoted_terms
    held = terms.take(claims["row"].to_numpy())
    shares = topic.shares * terms.is_name
    fame = (shares / max(shares.max(initial=0), 1e-9))[held.ids]
    is_name = (
        terms.is_name[held.ids]
        & ~np.array([each.startswith("@") for each in terms.spellings], dtype=bool)[held.ids]
    )
    gap = held.starts - claims["end"].to_numpy()[held.texts]
    # A name that the stream's first news already had is the event's own, however rare it becomes.
    is_early = (
        terms.by_term(np.cumsum(topic.statements["useful"]) <= 1 + topic.statements["useful"].sum() / 10) > 0
    )
    strange = is_name * (1 - np.sqrt(fame)) * np.where(is_early[held.ids], 0.5, 1)

    def count(values: Floats) -> Floats:
        return np.log1p(np.bincount(held.texts, values, claims.height))

    return {
        "rare names": count(strange),
        "rare names just after": count(strange * ((gap >= 0) & (gap < _NEAR))),
        "rare names just before": count(strange * ((gap < 0) & (gap > -_NEAR))),
        "own names near": count(fame * (np.abs(gap) < _NEAR)),
    }


def _company(claims: pl.DataFrame, firm: Floats) -> dict[str, Floats]:
    """How each value stands to the other reports of its measure."""
    size, weight = (pl.col("size") + 1).log(), pl.col("firm")
    order = claims.with_row_index().with_columns(firm=firm).sort("row", "start")
    recent = [
        each.rolling_sum(_RECENT, min_samples=1).shift().over("measure").fill_null(0)
        for each in (size * weight, weight)
    ]
    others = [(each.sum().over("measure") - each) for each in (size * weight, weight)]
    lead, usual = (((size * total - sums) / (total + 0.3)).clip(-4, 4) for sums, total in (recent, others))
    table = order.select(
        "index",
        **{
            "above the recent reports": lead.clip(0),
            "below the recent reports": lead.clip(None, 0),
            "above the usual report": usual.clip(0),
            "below the usual report": usual.clip(None, 0),
            "reports of the measure": others[1].clip(0).log1p(),
            "reports of the value": (weight.sum().over("measure", "size") - weight).clip(0).log1p(),
            "doubts of the value": (pl.col("chance") - weight).mean().over("measure", "size"),
            "values in the statement": pl.len().over("measure", "row").log(),
        },
    )
    return {column.name: column.to_numpy() for column in table.sort("index").drop("index")}
