"""From the reports of a measure to its figure, and to the statements that this figure overtakes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tidings.facts.claims import Records
from tidings.facts.figure import Claim, Figure
from tidings.facts.heads import MAY_FALL
from tidings.facts.history import CREDIBLE, ValuePath, weigh
from tidings.facts.stream import Stream
from tidings.facts.topic import Topic
from tidings.facts.witnesses import reports_by_measure, with_places
from tidings.text.index import Floats, Integers, Mask

_SHARPNESS = 0.7  # amid much news, a doubtful report counts for less than its chance
_MOST_REPORTS = 1500
_MOST_EARLIER, _MOST_CONFLICTS, _MOST_PARTS, _MOST_QUOTES = 100, 3, 3, 25
_CLOSE_CALL = 2.0  # a rival whose path costs only so much more is a conflict
_BEHIND = (4, 1.08)  # a vague count, and a rounded one, is out of date once the value is so many times it
_LATELY = 0.7  # of the current value
_MOST_FALLS = 2
_OLD_HOURS = 48
_PASSING = (*MAY_FALL, "evacuated", "containment")  # the measures that grow old if nobody gives them again
_FEW = 30  # statements; among so few, one report of a part is worth showing


@dataclass(frozen=True, eq=False)
class Measure:
    """One measure's reports, of the whole event or of one place, and the cheapest path through them."""

    name: str
    scope: str | None
    reports: Records  # in time order
    history: ValuePath
    stream: Stream

    @property
    def sizes(self) -> Floats:
        return self.reports["size"]

    @property
    def rows(self) -> Integers:
        """Each report's statement."""
        return self.reports["row"]

    @property
    def size(self) -> float:
        """The current value."""
        return float(self.history.values[self.history.path[-1]])

    @cached_property
    def changes(self) -> Integers:
        """The reports at which the value changed."""
        path = self.history.path
        return np.flatnonzero((path >= 0) & (path != np.append(-1, path[:-1])))

    @cached_property
    def agrees(self) -> Mask:
        """The reports that are fair to the current value."""
        return np.asarray((self.reports["lowest"] <= self.size) & (self.size <= self.reports["highest"]))

    @cached_property
    def _is_in_quote(self) -> Mask:
        return np.asarray(self.reports["end"] <= self.stream.statements["end"][self.rows])

    @cached_property
    def stating(self) -> Integers:
        """The statements whose quoted words give the current value."""
        is_firm = (self.reports["firm"] > 0.45) & (self.reports["part" if self.scope else "whole"] > 0.4)
        return self.rows.compress((self.sizes == self.size) & self._is_in_quote & is_firm)

    @property
    def quoted(self) -> int:
        """The statement that the figure quotes."""
        return int(self.rows[self._best(self.size)])

    @cached_property
    def outdated(self) -> Floats:
        """For each report, the chance that it gives this measure a value other than the current one."""
        reports = self.reports
        # A fear or a rumour of the whole is overtaken too, though it is no report of it.
        in_scope = reports["whole"] + reports["part"] * bool(self.scope)
        own = reports["chance"] * (1 - reports["denied"]) * in_scope
        if self.name == "magnitude":
            own *= self.sizes > self.size - 0.6  # anything weaker is an aftershock
        else:
            # A part seldom has the very count that the whole lately had.
            was_whole = np.isin(self.sizes, self.sizes[self.changes]) & (self.sizes >= _LATELY * self.size)
            own = np.where(
                was_whole & (reports["place"] == ""), reports["chance"] * (1 - reports["denied"]), own
            )
        # "More than 700" is still true of 1,000, but is not what an editor would print beside it.
        is_behind = self.size > self.sizes * np.where(reports["qualifier"] == "many", *_BEHIND)
        # A later, higher toll that was not believed may yet be right, so it is only doubted.
        is_later = np.arange(len(own)) > self.changes[-1]
        is_ahead = is_later & (self.sizes > self.size) & (self.sizes < 2 * self.size)
        chances = np.maximum(own * 0.9, reports["of_whole"]) * np.where(is_ahead, 0.5, 1)
        return np.asarray(chances * (~self.agrees | is_behind))

    def replaced_by(self, row: int, told: Mask) -> list[int]:
        """The statements of other values that this one replaces, the first time that it is told."""
        if row not in self.stating or told[self.rows[self.agrees]].any():
            return []
        earlier = self.changes[:-1][~self.agrees[self.changes[:-1]]]
        return [*self.rows[told[self.rows] & (self.outdated > 0.5)].tolist(), *self.rows[earlier].tolist()]

    def figure(self) -> Figure:
        quoted = self._best(self.size)
        current = self._claim(quoted, quoted)
        earlier = tuple(self._claim(at, quoted) for at in self.changes[:-1][-_MOST_EARLIER:])
        conflicts = tuple(self._claim(self._best(size), quoted) for size in self._rivals())
        silence = 24 * self.stream.days[-1] - self.reports["hours"][self.sizes == self.size][-1]
        if conflicts:
            status = "disputed"
        elif silence > _OLD_HOURS and self.name in _PASSING:
            status = "old"
        else:
            status = "firm" if len(current.sources) > 1 else "single-source"
        unit, qualifier = (str(self.reports[name][quoted]) for name in ("unit", "qualifier"))
        return Figure(self.name, current, unit, qualifier, self.scope, earlier, conflicts, status)

    def _rivals(self) -> Floats:
        """The other values that are still being given, and could as well be right."""
        values, costs = self.history.values, self.history.costs
        is_given = (np.arange(len(self.sizes)) > self.changes[-1]) & (self.reports["weight"] >= 2 * CREDIBLE)
        is_rival = np.isin(
            values, np.setdiff1d(self.sizes[is_given & ~self.agrees], self.sizes[self.changes])
        )
        is_rival &= costs[:-1] < costs.min() + _CLOSE_CALL
        return np.asarray(values[is_rival][np.argsort(costs[:-1][is_rival], kind="stable")][:_MOST_CONFLICTS])

    def _best(self, size: float) -> int:
        """The report of a value that is best to quote: the most recent authority, or else the clearest."""
        said, places = self.stream.statements, np.flatnonzero(self.sizes == size)
        rows = self.rows[places]
        merit = self.reports["weight"][places] ** 0.4 * (0.3 + 0.7 * self._is_in_quote[places])
        merit *= (
            said["printable"][rows] * said.language_weights[rows] ** 2 * (1 + said["authority"][rows] / 2)
        )
        merit *= np.where(self.stream.trust[rows] > 0, 1, 1e-6)  # a struck line is the last resort
        return int(places[np.argmax(merit * np.linspace(0.7, 1, len(rows)))])

    def _claim(self, at: int, like: int) -> Claim:
        """A report's value with its witnesses, in the unit of the report `like`."""
        report, other = self.reports[at], self.reports[like]
        is_witness = (self.sizes == report["size"]) & (self.reports["weight"] >= CREDIBLE)
        rows = self.stream.independent(np.append(report["row"], self.rows[is_witness]))
        value = float(report["value"])
        if report["unit"] != other["unit"] and other["size"]:
            value = float(f"{report['size'] * other['value'] / other['size']:.3g}")
        quotes = self.stream.quote(rows[0], through=report["end"]), *self.stream.quotes[rows[1:_MOST_QUOTES]]
        return Claim(value, quotes[0], tuple(self.stream.ids(rows)), quotes)


def measures_of(stream: Stream, topic: Topic, doubts: Mapping[str, dict[float, float]]) -> list[Measure]:
    """Each measure that has a current value: the whole event's, then its places'."""
    found = reports_by_measure(stream, topic).items()
    return [each for name, its in found for each in measure_of(its, stream, topic, doubts.get(name, {}))]


def measure_of(reports: Records, stream: Stream, topic: Topic, doubts: dict[float, float]) -> list[Measure]:
    """The whole event's value and its places' values, from one measure's reports, of which there are some."""
    reports = with_places(reports, topic)
    chances = (reports["of_whole"] * reports["whole"]) ** (1.1 + _SHARPNESS * topic.evidence)
    whole = _measure(None, reports, chances, stream, doubts)
    parts = _parts(reports, whole, stream) if reports["measure"][0] != "magnitude" else ()
    return [*filter(None, [whole]), *parts]


def _measure(
    scope: str | None, reports: Records, chances: Floats, stream: Stream, doubts: dict[float, float]
) -> Measure | None:
    """`chances` says how likely each report is to be a firm one of this scope."""
    name, reports = str(reports["measure"][0]), reports[-_MOST_REPORTS:].copy()
    reports["weight"] = reports["witness"] * chances[-_MOST_REPORTS:]
    history = weigh(name, reports, (stream.statements["printable"] > 0.5).sum(), doubts)
    if history.path[-1] < 0:
        return None
    measure = Measure(name, scope, reports, history, stream)
    # Where articles' toll keeps falling, they tell of separate incidents, as in a war.
    falls = (np.diff(measure.sizes[measure.changes]) < 0).sum()
    if name in ("dead", "injured") and falls > _MOST_FALLS and stream.is_article[measure.rows].mean() > 0.5:
        return None
    # "No injuries" is a figure only where it ends a count.
    return measure if measure.size or len(measure.changes) > 1 else None


def _parts(reports: Records, whole: Measure | None, stream: Stream) -> list[Measure]:
    """The few places with the greatest figures of their own."""
    few = len(stream) < _FEW
    reports = reports[(reports["place"] != "") & (reports["part"] > 0.6)]
    if whole and whole.name != "containment":
        reports = reports[reports["size"] < whole.size]
    if whole and not few:
        # A place's figure that stopped before the whole's last changes is out of date.
        reports = reports[reports["row"] >= whole.rows[whole.changes[-2:][0]]]
    parts = []
    for place in dict.fromkeys(reports["place"].tolist()):
        its = reports[reports["place"] == place]
        if its["witness"] @ its["firm"] >= (0.4 if few else 1.8):
            parts.append(_measure(place, its, its["firm"], stream, {}))
    return sorted(filter(None, parts), key=lambda part: -part.size)[:_MOST_PARTS]
