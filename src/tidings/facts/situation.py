"""The situation: which statements are about the event, which are current, and what its figures are.

It is decided once, before any line is chosen. `summarize`, `update`, `timeline` and `calls` are views of it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from tidings.documents import Documents
from tidings.facts import merit
from tidings.facts.calls import LIKELY, Case, cases_of
from tidings.facts.figure import Figure
from tidings.facts.heads import KINDS
from tidings.facts.measures import Measure, measures_of
from tidings.facts.network import Vectors
from tidings.facts.opposites import BEGUN, ENDED, NEGATED
from tidings.facts.pairs import REPLACES, SAME
from tidings.facts.reader import shipped
from tidings.facts.relations import Judge
from tidings.facts.shortlist import shortlisted
from tidings.facts.stream import Stream
from tidings.facts.topic import Topic
from tidings.text.index import Floats, Integers, Mask
from tidings.text.units import Quote, Units

SURE = 0.6  # a judge's chance from which a statement is taken to repeat another, or to replace it
_NEAR = 0.35  # statements that are less alike than this are not compared
_NEIGHBOURS = 3
_MOST_ECHOES = 100
_BLOCK = 512
_MOST_REPLACED = 3
_REISSUE_DAYS = 1.5  # a warning that its author gives again so much later is news again
_WIDELY_SAID = 8  # one unsourced denial does not undo what so many more say


@dataclass(frozen=True, eq=False)
class Situation:
    stream: Stream
    open: Mask  # the statements that could become lines
    told: Mask  # those that the reader has had
    doubts: Mapping[str, dict[float, float]] = field(default_factory=dict)  # see `history.weigh`
    held: tuple[int, ...] = ()  # the statements that an analyst keeps as lines, which fit the budget

    @classmethod
    def of(cls, units: Units, earlier: Units | None = None, query: str | None = None) -> "Situation":
        """The situation for a reader who has read `earlier`. Of many units, only a shortlist is read."""
        is_old = np.zeros(len(units.documents), dtype=bool)
        if earlier is not None:
            is_old = np.append(is_old, np.ones(len(earlier.documents), dtype=bool))
            both = pl.concat([units.documents.table, earlier.documents.table])
            units = Units.of(Documents(both, units.documents.account))
        is_read = units.holders(is_old) > 0
        parts = [np.flatnonzero(~is_read), np.flatnonzero(is_read)]
        stream = Stream.of(units, np.concatenate([shortlisted(units, part, query) for part in parts]))
        is_new = stream.first_seen_in(~is_old)
        return cls(stream, is_new, ~is_new)

    @cached_property
    def topic(self) -> Topic:
        return Topic(self.stream.statements, self.stream.days, shipped().weights)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.stream.statements, shipped().weights, self.topic.is_own)

    @cached_property
    def measures(self) -> list[Measure]:
        if not self.topic.is_one_event:
            return []
        return measures_of(self.stream, self.topic, self.doubts)

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        return tuple(measure.figure() for measure in self.measures)

    @cached_property
    def cases(self) -> list[Case]:
        return cases_of(self.stream, self.topic)

    @cached_property
    def is_call(self) -> Mask:
        """The statements that call for help. One call never repeats or replaces another."""
        is_call = np.zeros(len(self.stream), dtype=bool)
        is_call[[row for case in self.cases for row in case.rows]] = True
        return is_call

    @cached_property
    def sorts(self) -> list[str | None]:
        """What makes each statement worth recalling later: its first measure, "call", "news" or nothing."""
        said = self.stream.statements
        sorts = np.where(self.is_news, "news", None)  # type: ignore[call-overload]
        sorts[self.is_call | (said["closes"] >= LIKELY)] = "call"
        rows, firsts = np.unique(said.claims["row"], return_index=True)
        sorts[rows] = said.claims["measure"][firsts].tolist()
        return list(sorts)

    @cached_property
    def is_news(self) -> Mask:
        """The statements that are worth comparing. Nothing says what is not, in an unknown language."""
        said = self.stream.statements
        return np.asarray(
            ((said["printable"] >= 0.25) & (self.topic.relevance >= 0.25)) | ~said.is_readable | self.told
        )

    @cached_property
    def replacements(self) -> pl.DataFrame:
        """Each `old` statement, a `new` one that may overturn it, and the `chance` that it does."""
        said = self.stream.statements
        is_sober = np.maximum(said["question"], said["rumour"]) < 0.5
        is_news = self.is_news & ~self.is_call
        olds, news = np.flatnonzero(is_news), np.flatnonzero(is_news & (is_sober | ~said.is_readable))
        old, new = self._neighbours(olds, news, self._may_replace)
        chance = self.judge.relate(old, new)[:, REPLACES]
        denies = (said["denial"] > 0.5) | (said.sides[:, NEGATED] > 0)
        denials = np.flatnonzero(
            denies[new] & ~denies[old] & (said["authority"][new] < 0.5) & (chance >= SURE)
        )
        is_alike = said.vectors[old[denials]] @ said.vectors.T > 0.6
        chance[denials[is_alike @ (1 * ~denies) > _WIDELY_SAID * np.maximum(is_alike @ (1 * denies), 1)]] = 0
        found = pl.DataFrame({"old": old, "new": new, "chance": chance}).filter(pl.col("chance") > 0.2)
        closed = [(row, case.closed_by, 1) for case in self.cases if case.closed_by for row in case.rows]
        return pl.concat([found, pl.DataFrame(closed, found.schema, orient="row")])

    def _may_replace(self, old: Integers, new: Integers) -> Mask:
        stream, said = self.stream, self.stream.statements
        ends = (said.sides[old, BEGUN] & said.sides[new, ENDED] & ~said.sides[old, ENDED]) > 0
        begins = (said.sides[new, BEGUN] & said.sides[old, ENDED] & ~said.sides[new, ENDED]) > 0
        # Where nothing says which came first, a reopening is taken to follow its closure.
        is_later = np.where((stream.moments[old] == stream.moments[new]) & (ends != begins), ends, new > old)
        # A rumour goes on after its denial, and only an authority can bring it back.
        denies, is_official = said["denial"] > 0.5, said["authority"] > 0.5
        is_later = np.where(
            denies[old] != denies[new],
            np.where(denies[new], is_later | ~is_official[old], is_later & is_official[new]),
            is_later,
        )
        # The figures settle their own changes.
        has_figure = said.has_claim
        is_asked = (self.open[old] | self.open[new] | (len(stream) < _BLOCK)) & ~(
            has_figure[old] & has_figure[new] & (denies[old] | ~denies[new])
        )
        return np.asarray(is_later & is_asked & (old != new) & self.judge.may_reverse(old, new))

    def _neighbours(
        self, rows: Integers, others: Integers, allowed: Callable[[Integers, Integers], Mask] = np.not_equal
    ) -> tuple[Integers, Integers]:
        """Pairs of each row and the few others that are most like it."""
        vectors = self.stream.statements.vectors
        pairs: list[Integers] = [np.zeros((2, 0), dtype=np.int64)]
        for first in range(0, len(rows), _BLOCK):
            likeness = vectors[rows[first : first + _BLOCK]] @ vectors[others].T
            a, b = np.nonzero(likeness > _NEAR)
            near = np.stack([rows[first + a], others[b]])
            kept = allowed(near[0], near[1])
            near, a = near[:, kept], a[kept]
            order = np.argsort(a - likeness[a, b[kept]].round(3).astype(float) / 2, kind="stable")
            pairs.append(near[:, order[np.arange(len(a)) - np.searchsorted(a, a) < _NEIGHBOURS]])
        a, b = np.hstack(pairs)
        return a, b

    @cached_property
    def gives_figure(self) -> Mask:
        """The statements that give a current figure."""
        gives = np.zeros(len(self.stream), dtype=bool)
        for measure in self.measures:
            gives[measure.stating] = True
        return gives

    @cached_property
    def old_figure(self) -> Floats:
        """The chance that each statement gives a figure that is out of date."""
        chances = np.zeros(len(self.stream))
        for measure in self.measures:
            np.maximum.at(chances, measure.rows, measure.outdated)
        return chances

    @cached_property
    def overturned(self) -> Floats:
        """The chance that another statement reverses or denies each one."""
        chances = np.zeros(len(self.stream))
        np.maximum.at(chances, self.replacements["old"].to_numpy(), self.replacements["chance"].to_numpy())
        return chances

    @cached_property
    def replaced(self) -> Floats:
        """The chance that a later or better-supported statement makes each one out of date."""
        return np.maximum(self.old_figure, self.overturned)

    @cached_property
    def misleading(self) -> Floats:
        """The chance that each statement gives a figure of another event, or of several added together."""
        claims, chances = self.stream.statements.claims, np.zeros(len(self.stream))
        np.maximum.at(chances, claims["row"], claims["chance"] * (claims["several"] + claims["other"]))
        return chances

    @cached_property
    def age(self) -> Floats:
        """From 0 to 1: how far the event has moved on since each statement, in news and in hours."""
        stream = self.stream
        news = np.bincount(stream.moments, stream.statements["printable"] * self.topic.relevance)
        later = (news.sum() - np.cumsum(news))[stream.moments]
        end = stream.days[np.searchsorted(-later, -0.02 * news.sum())]
        return np.asarray(
            np.minimum(3 * later / (news.sum() + 10), 1) * np.clip((end - stream.days) * 2, 0, 1)
        )

    @cached_property
    def neighbourhood(self) -> dict[str, Floats]:
        return merit.neighbourhood(self)

    @cached_property
    def merits(self) -> Vectors:
        """See `merit.MERITS`. A forecast goes stale as the event moves on, though nothing denies it."""
        return merit.merits(self)

    @cached_property
    def known(self) -> Mask:
        """The open statements that only repeat what the reader has had."""
        stream, known = self.stream, self.told & self.open
        new, old = self._neighbours(
            np.flatnonzero(self.open & self.is_news & ~self.is_call), np.flatnonzero(self.told)
        )
        repeats = (self.judge.relate(old, new)[:, SAME] >= SURE) | (stream.unit[old] == stream.unit[new])
        # What was overturned is news when it holds again, and so is an order that is issued again.
        overturned = (
            self.replacements.filter(pl.col("chance") >= SURE).group_by("new").agg(pl.col("old").max())
        )
        last_overturned = np.full(len(stream), -1)
        last_overturned[overturned["new"]] = overturned["old"].to_numpy()
        is_order = stream.statements.kinds[new].argmax(axis=1) == KINDS.index("warning")
        lapse = (stream.authors[old] == stream.authors[new]) & (
            stream.days[new] - stream.days[old] >= _REISSUE_DAYS
        )
        known[new[repeats & (last_overturned[new] < old) & ~(is_order & lapse)]] = True
        for case in self.cases:
            known[case.rows] |= self.told[case.rows].any()
        return known

    def echoes(self, row: int, among: Mask) -> Integers:
        """The statements that say the same as this one, in any wording."""
        if self.is_call[row]:
            return np.setdiff1d(next(case.rows for case in self.cases if row in case.rows), [row])
        said, among = self.stream.statements, among & ~self.is_call
        likeness = (said.vectors @ said.vectors[row]).round(3)
        near = np.flatnonzero(among & (likeness > _NEAR) & (np.arange(len(said)) != row))
        near = np.sort(near[np.argsort(-likeness[near], kind="stable")[:_MOST_ECHOES]])
        return near[self.judge.relate(np.full(len(near), row), near)[:, SAME] >= SURE]

    def replaces(self, row: int) -> tuple[Quote, ...]:
        """What a statement makes out of date: first what the reader was told, and the latest first."""
        olds = self.replacements.filter(pl.col("new") == row, pl.col("chance") >= SURE)["old"].to_list()
        for measure in self.measures:
            olds += measure.replaced_by(row, self.told)
        olds = sorted(set(olds), key=lambda old: (not self.told[old], -old))
        return tuple({quote.text: quote for quote in map(self.stream.quote, olds[:_MOST_REPLACED])}.values())

    def successor(self, row: int) -> int | None:
        """The current statement that replaces this one, following what replaced what."""
        queue = [row]
        for old in queue:
            if old != row and self.replaced[old] < SURE:
                return old
            later = self.replacements.filter(pl.col("old") == old, pl.col("chance") >= SURE)["new"].to_list()
            later += [measure.quoted for measure in self.measures if old in measure.rows[~measure.agrees]]
            queue += [new for new in later if new not in queue]
        return None


def latest_figures(units: Units, earlier: Units | None = None) -> tuple[Figure, ...]:
    """The current value of each measure, weighing `units` together with what the reader has read."""
    return Situation.of(units, earlier).figures if len(units) or earlier else ()
