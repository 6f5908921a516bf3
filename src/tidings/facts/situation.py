"""The situation: which statements are about the event, which are current, and what its figures are.

It is decided once, before any line is chosen. `summarize`, `update`, `timeline` and `calls` are views of it.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from tidings.documents import Documents
from tidings.facts import merit
from tidings.facts.call import LIKELY
from tidings.facts.calls import Case, cases_of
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
_CLOSE = 0.65  # in a long stream, nor are two that are less alike than this judged for a reversal
_NEIGHBOURS = 3
_MOST_ECHOES = 100
_MOST_UNSAID = 0.6  # the share of a line that one of its sources may leave out
_BLOCK = 512
_MOST_REPLACED = 3
_REISSUE_DAYS = 1.5  # a warning that its author gives again so much later is news again
_WIDELY_SAID = 8  # times as many as deny it


@dataclass(frozen=True, eq=False)
class Situation:
    stream: Stream
    open: Mask  # the statements that could become lines
    told: Mask  # those that the user has already had
    doubts: Mapping[str, dict[float, float]] = field(default_factory=dict)  # see `history.weigh`
    held: tuple[int, ...] = ()  # the statements that an analyst keeps as lines, which fit the budget

    @classmethod
    def of(cls, units: Units, earlier: Units | None = None, query: str | None = None) -> "Situation":
        """The situation for a user who has read `earlier`. Of many units, only a shortlist is read."""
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
        return Topic(self.stream.statements, self.stream.days, shipped().weights, self.stream.authors)

    @cached_property
    def judge(self) -> Judge:
        return Judge(self.stream.statements, shipped().weights, self.topic.is_own, self.stream.authors)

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
        return self._any_of(case.rows for case in self.cases)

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
    def replacements(self) -> tuple[Integers, Integers, Floats]:
        """Older statements, a newer one that may overturn each, and the chance that it does."""
        said, is_news = self.stream.statements, self.is_news & ~self.is_call
        is_firm = (np.maximum(said["question"], said["rumour"]) < 0.5) | ~said.is_readable
        # Among many statements some pair always looks like a reversal, so there the two must be close.
        least = _NEAR + (_CLOSE - _NEAR) * self.topic.evidence
        old, new = self._neighbours(is_news, is_news & is_firm, least, self._may_replace)
        chance = self.judge.relate(old, new)[:, REPLACES]
        # One unsourced denial does not undo what is widely said.
        denies = (said["denial"] > 0.5) | (said.sides[:, NEGATED] > 0)
        lone = np.flatnonzero(denies[new] & ~denies[old] & (said["authority"][new] < 0.2) & (chance >= SURE))
        is_alike = said.vectors[old[lone]] @ said.vectors.T > 0.6
        believers, deniers = (is_alike & ~denies).sum(axis=1), (is_alike & denies).sum(axis=1)
        chance[lone[believers > _WIDELY_SAID * np.maximum(deniers, 1)]] = 0
        closed = [(row, case.closed_by) for case in self.cases if case.closed_by for row in case.rows]
        old, new = np.vstack([np.column_stack([old, new])[chance > 0.2], *closed]).T
        return old, new, np.append(chance[chance > 0.2], np.ones(len(closed), chance.dtype))

    @cached_property
    def reversals(self) -> tuple[Integers, Integers]:
        """The older and the newer statement of each replacement that is sure."""
        old, new, chance = self.replacements
        return old[chance >= SURE], new[chance >= SURE]

    def _may_replace(self, old: Integers, new: Integers) -> Mask:
        """Which pairs are worth judging."""
        stream, said = self.stream, self.stream.statements
        old_sides, new_sides = said.sides[old], said.sides[new]
        ends = (old_sides[..., BEGUN] & new_sides[..., ENDED] & ~old_sides[..., ENDED]) > 0
        begins = (new_sides[..., BEGUN] & old_sides[..., ENDED] & ~new_sides[..., ENDED]) > 0
        # Where nothing says which came first, a reopening is taken to follow its closure.
        is_later = np.where((stream.moments[old] == stream.moments[new]) & (ends != begins), ends, new > old)
        # A rumour goes on after its denial, and only an authority can bring it back.
        denies, is_official = said["denial"] > 0.5, said["authority"] > 0.5
        is_denial, is_revival = denies[new] & ~denies[old], denies[old] & ~denies[new]
        is_later = (is_later | (is_denial & ~is_official[old])) & (~is_revival | is_official[new])
        # The figures settle their own changes.
        is_counted = self._any_of([measure.rows for measure in self.measures])
        is_settled = is_counted[old] & is_counted[new] & ~is_denial
        matters = (self.open[old] | self.open[new] | (self.told[old] & self.told[new])) & (old != new)
        return np.asarray(is_later & matters & ~is_settled & self.judge.may_reverse(old, new))

    def _neighbours(
        self, these: Mask, those: Mask, least: float, allowed: Callable[[Integers, Integers], Mask]
    ) -> Integers:
        """A column for each of `these` statements and each of the few of `those` that are most like it."""
        rows, others = np.flatnonzero(these), np.flatnonzero(those)
        vectors, pairs = self.stream.statements.vectors, [np.zeros((2, 0), dtype=np.int64)]
        for first in range(0, len(rows) if len(others) else 0, _BLOCK):
            block = rows[first : first + _BLOCK]
            likeness = (vectors[block] @ vectors[others].T).round(3)
            a, b = np.nonzero(likeness > least)
            likeness[a, b] *= allowed(block[a], others[b])
            for _ in range(_NEIGHBOURS):
                nearest = np.arange(len(block)), likeness.argmax(axis=1)
                pairs.append(np.stack([block, others[nearest[1]]])[:, likeness[nearest] > least])
                likeness[nearest] = 0
        return np.hstack(pairs)

    def _any_of(self, groups: Iterable[Integers | list[int]]) -> Mask:
        """The statements that are in some of these groups."""
        mask = np.zeros(len(self.stream), dtype=bool)
        for rows in groups:
            mask[rows] = True
        return mask

    def _highest(self, *chances: tuple[Integers, Floats]) -> Floats:
        """For each statement, the highest chance given for it in some pairs of rows and chances."""
        highest = np.zeros(len(self.stream))
        for rows, values in chances:
            np.maximum.at(highest, rows, values)
        return highest

    @cached_property
    def gives_figure(self) -> Mask:
        """The statements that give a current figure."""
        return self._any_of(measure.stating for measure in self.measures)

    @cached_property
    def old_figure(self) -> Floats:
        """The chance that each statement gives a figure that is out of date."""
        return self._highest(*((measure.rows, measure.outdated) for measure in self.measures))

    @cached_property
    def overturned(self) -> Floats:
        """The chance that another statement reverses or denies each one."""
        old, _, chance = self.replacements
        return np.where(self.is_amended, 0, self._highest((old, chance)))

    @cached_property
    def is_amended(self) -> Mask:
        """Accounts of what happened in which only a detail was corrected. A brief cannot do without them."""
        old, new = self.reversals
        amends = self.stream.statements["amends"][new] > 0
        return self._any_of([np.setdiff1d(old[amends], old[~amends])]) & (self.tells_event > 0.5)

    @cached_property
    def tells_event(self) -> Floats:
        """The chance that each statement says what happened. In a short stream, so does its first news."""
        said = self.stream.statements
        is_first = np.arange(len(said)) == np.argmax((said["useful"] > 0.5) & (said["forecast"] < 0.5))
        as_first = is_first * (1 - self.topic.evidence) * said["useful"]
        return np.asarray(np.maximum(said.kinds[:, KINDS.index("event")], as_first))

    @cached_property
    def replaced(self) -> Floats:
        """The chance that a later or better-supported statement makes each one out of date."""
        return np.maximum(self.old_figure, self.overturned)

    @cached_property
    def misleading(self) -> Floats:
        """The chance that each statement gives a figure of another event, or of several added together."""
        claims = self.stream.statements.claims
        return self._highest((claims["row"], claims["chance"] * (claims["several"] + claims["other"])))

    @cached_property
    def age(self) -> Floats:
        """From 0 to 1: how far the event has moved on since each statement, in news and in hours."""
        stream = self.stream
        news = np.bincount(stream.moments, stream.statements["printable"] * self.topic.relevance)
        later = (news.sum() - np.cumsum(news))[stream.moments]
        end = stream.days[np.searchsorted(-later, -0.02 * news.sum())]  # stragglers aside
        # It is 1 once a third of the news, and half a day, have come after.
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
        """The open statements that only repeat what the user has had."""
        stream, known = self.stream, self.told & self.open
        new, old = self._neighbours(self.open & self.is_news & ~self.is_call, self.told, _NEAR, np.not_equal)
        repeats = (self.judge.relate(old, new)[:, SAME] >= SURE) | (stream.unit[old] == stream.unit[new])
        # What was overturned is news when it holds again, and so is an order that is issued again.
        overturned, by = self.reversals
        undoes = (
            self._highest((by, overturned.astype(float) + 1)) - 1
        )  # the latest that each overturns, or -1
        is_order = stream.statements.kinds[new].argmax(axis=1) == KINDS.index("warning")
        is_reissued = (stream.authors[old] == stream.authors[new]) & (
            stream.days[new] - stream.days[old] >= _REISSUE_DAYS
        )
        known[new[repeats & (undoes[new] < old) & ~(is_order & is_reissued)]] = True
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

    def supporters(self, row: int, echoes: Integers) -> Integers:
        """The echoes that can be cited for a statement. The others add nothing to it, but say far less."""
        if self.is_call[row] or not len(echoes):
            return echoes
        pairs = self.judge.features(np.full(len(echoes), row), echoes)
        is_retold = pairs["quantity shared"] > pairs["figure agrees"]  # 74 mph, but not the toll
        return echoes.compress(
            ((pairs["share dropped"] < _MOST_UNSAID) | is_retold) & (pairs["figure dropped"] == 0)
        )

    def replaces(self, row: int) -> tuple[Quote, ...]:
        """What a statement makes out of date: first what the user was told, and the latest first."""
        olds = [int(old) for old, new in zip(*self.reversals, strict=True) if new == row]
        for measure in self.measures:
            olds += measure.replaced_by(row, self.told)
        olds = sorted(set(olds) - {row}, key=lambda old: (not self.told[old], -old))
        return tuple({quote.text: quote for quote in map(self.stream.quote, olds[:_MOST_REPLACED])}.values())

    def successor(self, row: int) -> int | None:
        """The current statement that replaces this one, following what replaced what."""
        queue = [row]
        for old in queue:
            if old != row and self.replaced[old] < SURE:
                return old
            later = [int(new) for other, new in zip(*self.reversals, strict=True) if other == old]
            later += [each.quoted for each in self.measures if each.outdated[each.rows == old].any()]
            queue += [new for new in later if new not in queue]
        return None


def latest_figures(units: Units, earlier: Units | None = None) -> tuple[Figure, ...]:
    """The current value of each measure, weighing `units` together with what the user has read."""
    return Situation.of(units, earlier).figures if len(units) or earlier else ()
