"""Whether each claim is a report of this whole event.

"12 dead in Tarn" is the toll if Tarn is where it happened, and a district's or another disaster's if not. The
reader cannot know which, so a small learned judge weighs its reading against the rest of the stream.
"""

import numpy as np

from tidings.facts.claims import Records
from tidings.facts.heads import SCOPES, STATUSES
from tidings.facts.network import perceptron, sigmoid
from tidings.facts.terms import Terms
from tidings.facts.topic import Topic
from tidings.text.index import Floats, Mask

_NEAR = 45  # characters, between a number and a name that it may belong to
_RECENT = 8  # reports
_SHARED, _STRANGE = 4, 0.8  # texts that make a name the event's; and the doubt of a report that has none


def whole_event(topic: Topic, is_article: Mask) -> Floats:
    """For each claim, the chance that it is a firm report of its measure, for all of this event."""
    seen, rows = features(topic), topic.statements.claims["row"]
    judged = sigmoid(perceptron(topic.weights, "scope", np.column_stack(list(seen.values())))[:, 0])
    as_read = seen["firm and whole"] * topic.relevance[rows]
    # The judge learned from posts, which repeat a true figure. An article gives it once.
    trust = (0.4 + 0.6 * topic.evidence) * (1 - 0.7 * seen["has no name"]) * ~is_article[rows]
    doubt = _STRANGE * (1 - topic.evidence) * _has_only_strange_names(topic.statements.terms)[rows]
    return np.asarray((trust * judged + (1 - trust) * as_read) * (1 - doubt)).round(3)


def _has_only_strange_names(terms: Terms) -> Mask:
    """The texts that name nothing which another does, though others share names: "Bus crash in Peru"."""
    holders = terms.by_term(np.ones(len(terms))) * (terms.is_name & ~terms.is_mention)
    return np.asarray((terms.highest(holders) == 1) & (holders.max(initial=0) >= _SHARED))


def features(topic: Topic) -> dict[str, Floats]:
    """What the judge sees of each claim, by name. The statements are in time order."""
    said, claims = topic.statements, topic.statements.claims
    firm = claims["chance"] * claims["whole"] * (claims["reported"] + claims["corrected"])
    found = {name: claims[name] for name in ("chance", *SCOPES, *STATUSES)}
    found |= {"firm and whole": firm, "doubt of the measure": -np.log(1.01 - claims["chance"])}
    found |= {flag: said[flag][claims["row"]] for flag in ("rumour", "question", "authority", "forecast")}
    found |= {name: values[claims["row"]] for name, values in topic.features.items()}
    found |= {"is magnitude": claims["measure"] == "magnitude", "is toll": claims["measure"] == "dead"}
    found |= _names(topic)
    for measure in set(claims["measure"].tolist()):
        its = claims["measure"] == measure
        for name, values in _other_reports(claims[its], firm[its]).items():
            found.setdefault(name, np.zeros(len(claims)))[its] = values
    return found


def _names(topic: Topic) -> dict[str, Floats]:
    """How well known in the stream the names around each number are."""
    said, terms = topic.statements, topic.statements.quoted_terms
    held = terms.take(said.claims["row"])
    shares = topic.shares * terms.is_name
    fame = (shares / max(shares.max(initial=0), 1e-9))[held.ids]
    gap = held.starts - said.claims["end"][held.texts]
    # A name that the stream's first news already had is the event's own, however rare it becomes.
    is_early = terms.by_term(np.cumsum(said["useful"]) <= 1 + said["useful"].sum() / 10) > 0
    rarity = (terms.is_name * ~terms.is_mention * np.where(is_early, 0.5, 1))[held.ids] * (1 - np.sqrt(fame))

    def count(values: Floats) -> Floats:
        return np.log1p(np.bincount(held.texts, values, len(held)))

    return {
        "rare names": count(rarity),
        "rare names just after": count(rarity * ((gap >= 0) & (gap < _NEAR))),
        "rare names just before": count(rarity * ((gap < 0) & (gap > -_NEAR))),
        "own names near": count(fame * (np.abs(gap) < _NEAR)),
    }


def _other_reports(claims: Records, weight: Floats) -> dict[str, Floats]:
    """How each value stands to the other reports of the same measure."""
    size = np.log1p(claims["size"])
    value = np.unique(claims["size"], return_inverse=True)[1]

    def recent(values: Floats) -> Floats:
        return np.append(0, np.convolve(values, np.ones(_RECENT)))[: len(values)]

    def others(values: Floats) -> Floats:
        return np.asarray(values.sum() - values)

    lead, usual = (
        np.clip((size * total(weight) - total(size * weight)) / (total(weight) + 0.3), -4, 4)
        for total in (recent, others)
    )
    return {
        "above the recent reports": lead.clip(min=0),
        "below the recent reports": lead.clip(max=0),
        "above the usual report": usual.clip(min=0),
        "below the usual report": usual.clip(max=0),
        "reports of the measure": np.log1p(others(weight)),
        "reports of the value": np.log1p(np.bincount(value, weight)[value] - weight),
        "doubts of the value": (np.bincount(value, claims["chance"] - weight) / np.bincount(value))[value],
        "values in the statement": np.log(np.bincount(claims["row"])[claims["row"]]),
    }
