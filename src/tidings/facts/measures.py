"""From a situation's claims to its figures, and to the statements that those figures overtake."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from tidings.facts.figure import Claim, Figure
from tidings.facts.heads import MEASURES
from tidings.facts.history import CREDIBLE, MAY_FALL, Account, Reports, weigh
from tidings.facts.scope import whole_event
from tidings.facts.stream import Stream
from tidings.facts.topic import Topic
from tidings.facts.words import plain, word_lists
from tidings.text.index import Floats, Integers, Mask

_SHARPNESS = 0.7  # amid much news, a doubtful report counts for less than its chance
_AUTHORITY, _COPIES = 0.9, 0.12  # what a report gains by naming one, and by each factor of e in these
_EDITED = 2.0  # the worth of a report in an article, against one in a post
_AGAIN = 0.55  # the worth of an author's further reports of one value
_MOST_REPORTS = 1500
_MOST_EARLIER, _MOST_CONFLICTS, _MOST_PARTS, _MOST_QUOTES = 100, 3, 3, 25
_CLOSE_CALL = 2.0  # a rival whose account costs only so much more is a conflict
_SURE_OF_MEASURE = 0.7  # a correction may be of any number, so it must be clear that it is of this one
_MOST_FALLS = 2
_OLD_HOURS = 48
_FEW = 30  # statements; among so few, one report of a part is worth showing
# How far above and below its value a qualified report reaches.
_REACH = {
    "more than": (1, 1.45),
    "at least": (1, 1),
    "nearly": (0.9, 1),
    "about": (0.92, 1.08),
    "up to": (0.8, 1),
    "many": (0.5, 8),
}
_FIRE = re.compile(r"(?!The )([A-Z]\w+(?: [A-Z]\w+)?) (?:Wild)?[Ff]ire\b")
_PLACE = re.compile(r"\b(?:in|en|em) (?:the )?#?((?:[A-ZÀ-Þ][\w'’-]+)(?: [A-ZÀ-Þ][\w'’-]+){0,2})")


@dataclass(frozen=True, eq=False)
class Measure:
    """One measure's claims, of the whole event or of one place, and the best account of them."""

    name: str
    scope: str | None
    claims: pl.DataFrame  # in time order, with each one's `weight`
    account: Account
    stream: Stream

    @cached_property
    def sizes(self) -> Floats:
        return self.claims["size"].to_numpy()

    @cached_property
    def rows(self) -> Integers:
        return self.claims["row"].to_numpy()

    @cached_property
    def weights(self) -> Floats:
        return self.claims["weight"].to_numpy()

    @property
    def size(self) -> float:
        return float(self.account.values[self.account.path[-1]])

    @cached_property
    def changes(self) -> Integers:
        """The reports at which the value changed."""
        path = self.account.path
        return np.flatnonzero((path >= 0) & (path != np.append(-1, path[:-1])))

    @cached_property
    def agrees(self) -> Mask:
        """The reports that are fair to the current value."""
        return (
            self.claims.select((pl.col("lowest") <= self.size) & (self.size <= pl.col("highest")))
            .to_series()
            .to_numpy()
        )

    @cached_property
    def stating(self) -> Integers:
        """The statements whose quoted words give the current value."""
        is_quoted = self.claims["end"].to_numpy() <= self.stream.statements["end"][self.rows]
        return self.rows.compress(
            (self.sizes == self.size)
            & is_quoted
            & (self.claims["firm"] > 0.45).to_numpy()
            & (self.claims["whole" if self.scope is None else "part"] > 0.4).to_numpy()
        )

    @property
    def quoted(self) -> int:
        """The statement that the figure quotes."""
        return int(self.rows[self._best(np.flatnonzero(self.sizes == self.size))])

    def outdated(self) -> tuple[Integers, Floats]:
        """Statements, and the chance that each gives a value other than the current one."""
        whole, part, of_whole, denied, chance = (
            self.claims[name].to_numpy() for name in ("whole", "part", "of_whole", "denied", "chance")
        )
        # A fear or a rumour of the whole is overtaken too, though it is no report of it.
        own = chance * (1 - denied) * (whole + part if self.scope else whole)
        if self.name == "magnitude":
            own *= self.sizes > self.size - 0.6
        # A later, higher toll that was not believed may yet be right, so it is only doubted.
        is_ahead = (
            (np.arange(len(own)) > self.changes[-1]) & (self.sizes > self.size) & (self.sizes < 2 * self.size)
        )
        return self.rows, np.maximum(own * 0.9, of_whole) * ~self.agrees * np.where(is_ahead, 0.5, 1)

    def replaced_by(self, row: int, told: Mask) -> list[int]:
        """The statements of other values that this one replaces, the first time that it is told."""
        if row not in self.stating or told[self.rows[self.agrees]].any():
            return []
        rows, chances = self.outdated()
        earlier = self.changes[:-1][~self.agrees[self.changes[:-1]]]
        return [*rows[told[rows] & (chances > 0.5)].tolist(), *rows[earlier].tolist()]

    def figure(self) -> Figure:
        stating = np.flatnonzero(self.sizes == self.size)
        quoted = self.claims.row(best := self._best(stating), named=True)
        current = self._claim(best, stating, quoted)
        earlier = [
            self._claim(at, np.flatnonzero(self.sizes == self.sizes[at]), quoted)
            for at in self.changes[:-1][-_MOST_EARLIER:].tolist()
        ]
        conflicts = [self._claim(self._best(places), places, quoted) for places in self._rivals()]
        age = 24 * (self.stream.days[-1] - self.stream.days[self.rows[stating[-1]]])
        is_old = age > _OLD_HOURS and self.name in (*MAY_FALL, "evacuated", "containment")
        status = (
            "disputed"
            if conflicts
            else "old"
            if is_old
            else "firm"
            if current.sources[1:]
            else "single-source"
        )
        return Figure(
            self.name,
            current,
            quoted["unit"],
            quoted["qualifier"],
            self.scope,
            tuple(earlier),
            tuple(conflicts),
            status,
        )

    def _rivals(self) -> list[Integers]:
        """The reports of each other value that is still being given, and could as well be right."""
        costs, since = self.account.costs, np.arange(len(self.sizes)) > self.changes[-1]
        recent = (
            since
            & (self.weights >= 2 * CREDIBLE)
            & ~self.agrees
            & ~np.isin(self.sizes, self.sizes[self.changes])
        )
        places = np.unique(np.searchsorted(self.account.values, self.sizes[recent]))
        close = places[np.argsort(costs[places], kind="stable")][
            : (costs[places] < costs.min() + _CLOSE_CALL).sum()
        ]
        return [np.flatnonzero(self.sizes == self.account.values[place]) for place in close[:_MOST_CONFLICTS]]

    def _best(self, places: Integers) -> int:
        """The most recent authority among some reports, or else the clearest."""
        said, rows = self.stream.statements, self.rows[places]
        whole = self.claims["end"].to_numpy()[places] <= said["end"][rows]
        merit = (
            self.weights[places] ** 0.4
            * said["printable"][rows]
            * said.language_weights[rows] ** 2
            * (0.3 + 0.7 * whole)
        )
        merit *= np.where(self.stream.trust[rows] > 0, 1, 1e-6)  # a struck line is the last resort
        return int(
            places[np.argmax(merit * (1 + said["authority"][rows] / 2) * np.linspace(0.7, 1, len(rows)))]
        )

    def _claim(self, best: int, places: Integers, like: Mapping[str, float]) -> Claim:
        """A value with its witnesses, in the unit of the claim `like`."""
        credible = places[self.weights[places] >= CREDIBLE]
        rows = self.stream.independent(self.rows[np.append(best, credible)])
        value, unit, end = (self.claims[name][best] for name in ("value", "unit", "end"))
        if unit != like["unit"] and like["size"]:
            value = float(f"{self.sizes[best] * like['value'] / like['size']:.3g}")
        quotes = [self.stream.quote(rows[0], through=end), *map(self.stream.quote, rows[1:_MOST_QUOTES])]
        return Claim(value, quotes[0], tuple(self.stream.ids(rows)), tuple(quotes))


def measures_of(stream: Stream, topic: Topic, doubts: Mapping[str, dict[float, float]]) -> list[Measure]:
    """Each measure that has a current value: the whole event's, then its places'."""
    found = claims_by_measure(stream, topic).items()
    return [
        each for name, claims in found for each in measure_of(claims, stream, topic, doubts.get(name, {}))
    ]


def claims_by_measure(stream: Stream, topic: Topic) -> dict[str, pl.DataFrame]:
    if stream.statements.claims.is_empty():
        return {}
    by_name = _weighed(stream, topic).partition_by("measure", as_dict=True)
    return {name: by_name[name,] for name in MEASURES if (name,) in by_name}


def measure_of(
    claims: pl.DataFrame, stream: Stream, topic: Topic, doubts: dict[float, float]
) -> list[Measure]:
    """From one measure's claims, of which there are some."""
    name, claims = claims["measure"][0], _with_places(claims, stream, topic)
    weighed = claims.with_columns(
        weight=pl.col("witness")
        * (pl.col("of_whole") * pl.col("whole")) ** (1.1 + _SHARPNESS * topic.evidence)
    )
    whole = _measure(name, None, weighed, stream, doubts)
    weighed = claims.with_columns(weight=pl.col("witness") * pl.col("firm"))
    parts = _parts(name, weighed, whole, stream) if name != "magnitude" else ()
    return [*filter(None, [whole]), *parts]


def _weighed(stream: Stream, topic: Topic) -> pl.DataFrame:
    """The exact claims in time order, with what each is worth as a `witness`, whatever it is a claim of."""
    said = stream.statements
    claims = said.claims.with_columns(of_whole=whole_event(topic, stream.is_article))
    rows = claims["row"].to_numpy()
    sober = (1 - 0.5 * said["rumour"]) * (1 - 0.5 * said["question"]) * (0.2 + 0.8 * said["printable"])
    trust = (
        sober * (1 + _AUTHORITY * said["authority"]) * (1 + _COPIES * np.log(stream.copies)) * stream.trust
    )
    reach = [
        pl.col("qualifier").replace_strict(
            {word: float(ends[end]) for word, ends in _REACH.items()}, default=1.0
        )
        for end in (0, 1)
    ]
    claims = claims.with_columns(
        trust=np.where(stream.is_article, _EDITED * trust, trust)[rows],
        relevance=topic.relevance[rows],
        denies=said["denial"][rows],
        hours=24 * stream.days[rows],
        moment=stream.moments[rows],
        author=stream.authors[rows],
        is_repost=stream.is_repost[rows],
        lowest=pl.col("size") * reach[0],
        highest=pl.col("size") * reach[1],
    )
    # Where the order is unknown, a toll is taken to have grown, and then to have been corrected.
    rising = pl.when(~pl.col("measure").is_in(MAY_FALL)).then("size")
    claims = claims.sort("moment", pl.col("denied") > 0.5, pl.col("corrected") > 0.5, rising, "row", "start")
    is_first = pl.int_range(pl.len()).over("measure", "size", "author") == 0
    had_other = (pl.col("size") != pl.col("size").shift()).over("measure", "author").fill_null(False)
    return claims.with_columns(
        witness=pl.col("trust")
        * ~pl.col("vague")
        * (1 + pl.col("corrected") / 2)
        * pl.when(is_first).then(1).otherwise(_AGAIN),
        firm=pl.col("chance") * (pl.col("reported") + pl.col("corrected")) * pl.col("relevance"),
        denial=pl.col("chance")
        * pl.max_horizontal(
            pl.col("denied") * pl.col("denies") - 0.25, pl.col("feared") * (pl.col("denies") > 0.5), 0
        )
        * pl.col("trust")
        * pl.col("relevance"),
        corrects=~pl.col("is_repost")
        & (pl.col("chance") > _SURE_OF_MEASURE)
        & ((pl.col("corrected") > 0.5) | (had_other & (pl.col("of_whole") > 0.7))),
    )


def _measure(
    name: str, scope: str | None, claims: pl.DataFrame, stream: Stream, doubts: dict[float, float]
) -> Measure | None:
    claims = claims.tail(_MOST_REPORTS)
    columns = claims.select(
        "lowest", "highest", "corrects", sizes="size", weights="weight", denials="denial", hours="hours"
    )
    reports = Reports(**{column.name: column.to_numpy() for column in columns})
    account = weigh(name, reports, (stream.statements["printable"] > 0.5).sum(), doubts)
    if account.path[-1] < 0:
        return None
    measure = Measure(name, scope, claims, account, stream)
    # Where articles' toll keeps falling, they tell of separate incidents, as in a war.
    falls = (np.diff(measure.sizes[measure.changes]) < 0).sum()
    if name in ("dead", "injured") and falls > _MOST_FALLS and stream.is_article[measure.rows].mean() > 0.5:
        return None
    # "No injuries" is a figure only where it ends a count.
    return measure if measure.size or len(measure.changes) > 1 else None


def _with_places(claims: pl.DataFrame, stream: Stream, topic: Topic) -> pl.DataFrame:
    """Each claim's `place`, if it names one that is not the event's own.

    Among few statements the judge of scope has little to go on, so a place that stands beside another, or
    beside a greater count of no place, is taken for a part.
    """
    texts, terms = stream.statements.table["text"], stream.statements.terms
    hazards = tuple(word_lists()["hazards"].split())  # "in the Ondle flood" names the event
    names = topic.shares * terms.is_name
    is_own = topic.is_own | ((names > 0.7) | (terms.is_name & (terms.by_term(np.ones(len(terms))) > 3)))
    own, places = {terms.spellings[term] for term in np.flatnonzero(is_own)}, []
    for row, end, measure in claims.select("row", "end", "measure").iter_rows():
        found = _PLACE.search(text := texts[row], end, end + 60)
        if measure in ("area_burned", "containment"):
            found = _FIRE.search(text)
        elif found and (
            re.search(r"[.,;:\d]", text[end : found.start()])
            or text[found.end() :].lstrip().startswith(hazards)
        ):
            found = None
        places.append(found[1] if found and not own & set(plain(found[1]).split()) else None)
    place, is_report = pl.col("place"), pl.col("of_whole") > 0.3
    is_beside = (place.filter(is_report).drop_nulls().n_unique() > 1) | (
        pl.col("size") < pl.col("size").filter(is_report, place.is_null()).max()
    )
    moved = (
        pl.when(place.is_not_null(), is_beside).then(pl.col("whole") * (1 - topic.evidence) ** 2).otherwise(0)
    )
    return claims.with_columns(place=pl.Series(places, dtype=pl.String)).with_columns(
        whole=pl.col("whole") - moved, part=pl.col("part") + moved, of_whole=pl.col("of_whole") * (1 - moved)
    )


def _parts(name: str, claims: pl.DataFrame, whole: Measure | None, stream: Stream) -> list[Measure]:
    """The few places with the greatest figures of their own."""
    few = len(stream) < _FEW
    claims = claims.filter(pl.col("place").is_not_null(), pl.col("part") > 0.6)
    if whole and name != "containment":
        claims = claims.filter(pl.col("size") < whole.size)
    if whole and not few:
        # A place's figure that stopped before the whole's last changes is out of date.
        claims = claims.filter(pl.col("row") >= whole.rows[whole.changes[-2:][0]])
    claims = claims.filter(pl.col("weight").sum().over("place") >= (0.4 if few else 1.8))
    parts = (
        _measure(name, place, its, stream, {})
        for (place,), its in claims.partition_by("place", as_dict=True).items()
    )
    return sorted(filter(None, parts), key=lambda part: -part.size)[:_MOST_PARTS]
