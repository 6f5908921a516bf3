"""Reports: the claims of each measure in time order, with how far each can be believed."""

import numpy as np

from tidings.facts.claims import CLAIM, Records
from tidings.facts.heads import MAY_FALL, MEASURES
from tidings.facts.opposites import ENDED
from tidings.facts.scope import whole_event
from tidings.facts.stream import Stream
from tidings.facts.topic import Topic
from tidings.facts.words import plain
from tidings.text.index import Mask

REPORT = [
    *CLAIM,
    ("lowest", "f8"),  # the least and the greatest true value that it is fair to, as "over 700" is to 714
    ("highest", "f8"),
    ("firm", "f8"),  # the chance that it is about this event, and neither a fear nor a denial
    ("of_whole", "f8"),  # and that it also counts the whole event
    ("witness", "f8"),  # what its author's word is worth
    ("weight", "f8"),  # `witness`, times the chance that it counts the scope being decided
    ("denial", "f8"),  # how far it says that its value is false
    ("corrects", "?"),  # it is a correction, or its author gave another value before
    ("hours", "f8"),
]
_AUTHORITY, _COPIES = 0.9, 0.12  # a report's gain if it names an authority, and times the log of its copies
_EDITED = 2.0  # the worth of a report in an article, against one in a post
_AGAIN = 0.55  # the worth of an author's further reports of one value
_SURE_OF_MEASURE = 0.7  # a correction may be of any number, so it must be clear that it is of this one
# How far below and above its value a qualified report reaches.
_REACH = {
    "more than": (1, 1.45),
    "nearly": (0.9, 1),
    "about": (0.92, 1.08),
    "up to": (0.8, 1),
    "many": (0.5, 8),
}


def reports_by_measure(stream: Stream, topic: Topic) -> dict[str, Records]:
    """The reports of each measure that has any, of the type `REPORT`."""
    said, claims = stream.statements, stream.statements.claims
    if not len(claims):
        return {}
    rows, reports = claims["row"], np.zeros(len(claims), dtype=REPORT)
    reports[[name for name, _ in CLAIM]] = claims
    reach = np.array([_REACH.get(qualifier, (1, 1)) for qualifier in claims["qualifier"].tolist()])
    reports["lowest"], reports["highest"] = reach.T * claims["size"]
    reports["hours"] = 24 * stream.days[rows]

    is_ours = claims["chance"] * topic.relevance[rows]
    reports["firm"] = is_ours * (claims["reported"] + claims["corrected"])
    reports["of_whole"] = whole_event(topic, stream.is_article)
    is_void = _is_void(stream)
    reports["of_whole"][is_void] = reports["firm"][is_void] = 0
    sober = (1 - 0.5 * said["rumour"]) * (1 - 0.5 * said["question"]) * (0.2 + 0.8 * said["printable"])
    standing = (1 + _AUTHORITY * said["authority"]) * (1 + _COPIES * np.log(stream.copies)) * stream.trust
    trust = (sober * standing * np.where(stream.is_article, _EDITED, 1))[rows]
    reports["witness"] = trust * ~claims["vague"] * (1 + claims["corrected"] / 2)
    denies = said["denial"][rows]
    denial = np.maximum(claims["denied"] * denies - 0.25, claims["feared"] * (denies > 0.5))
    reports["denial"] = is_ours * trust * denial

    own_names = _own_names(topic)
    places = set(claims["place"].tolist())
    is_own = np.isin(claims["place"], [place for place in places if own_names & set(plain(place).split())])
    reports["place"][is_own] = ""
    by_name = {name: reports[claims["measure"] == name] for name in MEASURES}
    return {name: _in_order(its, stream) for name, its in by_name.items() if len(its)}


def _is_void(stream: Stream) -> Mask:
    """The claims of a past year, and the first in "4,600 have power again, and 800 are still without"."""
    claims = stream.statements.claims
    rows, measures = claims["row"], claims["measure"]
    # Last year may be this event's own: it can run over a new year.
    is_past = (claims["year"] > 0) & (claims["year"] < 1970 + stream.days[rows] / 365.25 - 2)
    is_firm = claims["chance"] * claims["whole"] * claims["reported"] > 0.6
    has_sequel = np.append((rows[1:] == rows[:-1]) & (measures[1:] == measures[:-1]) & is_firm[1:], False)
    ends_state = stream.statements.sides[rows, ENDED] > 0
    return np.asarray(is_past | (has_sequel & ends_state & np.isin(measures, MAY_FALL)))


def _own_names(topic: Topic) -> set[str]:
    """The words that say where the whole event is, and so name no part of it."""
    terms = topic.statements.terms
    holders = terms.by_term(np.ones(len(terms)))
    is_common = (topic.shares > 0.7) | (holders > 3)
    return set(terms.spellings[topic.is_own | (terms.is_name & is_common)])


def _in_order(reports: Records, stream: Stream) -> Records:
    """Sort one measure's reports by time, and note which repeat or correct their author's earlier ones."""
    # Where the order is unknown, a toll is taken to have grown, and then to have been corrected.
    rising = reports["size"] * (reports["measure"][0] not in MAY_FALL)
    order = np.lexsort(
        (rising, reports["corrected"] > 0.5, reports["denied"] > 0.5, stream.moments[reports["row"]])
    )
    reports = reports[order]
    given: dict[int, list[float]] = {}
    is_repeat, had_other = np.zeros((2, len(reports)), dtype=bool)
    authors, sizes = stream.authors[reports["row"]].tolist(), reports["size"].tolist()
    for at, (author, size) in enumerate(zip(authors, sizes, strict=True)):
        if earlier := given.setdefault(author, []):
            is_repeat[at], had_other[at] = size in earlier, size != earlier[-1]
        earlier.append(size)
    reports["witness"][is_repeat] *= _AGAIN
    corrects = (reports["corrected"] > 0.5) | (had_other & (reports["of_whole"] > 0.7))
    reports["corrects"] = (
        corrects & ~stream.is_repost[reports["row"]] & (reports["chance"] > _SURE_OF_MEASURE)
    )
    return reports


def with_places(reports: Records, topic: Topic) -> Records:
    """Take a place's count for a part if it stands beside another place's, or a greater count of no place.

    This is for short streams, in which the judge of scope has little to go on.
    """
    reports = reports.copy()
    has_place, is_credible = reports["place"] != "", reports["of_whole"] > 0.3
    several_places = len(set(reports["place"][has_place & is_credible].tolist())) > 1
    is_lower = reports["size"] < reports["size"][~has_place & is_credible].max(initial=0)
    moved = (has_place & (several_places | is_lower)) * reports["whole"] * (1 - topic.evidence) ** 2
    reports["whole"] -= moved
    reports["part"] += moved
    reports["of_whole"] *= 1 - moved
    return reports
