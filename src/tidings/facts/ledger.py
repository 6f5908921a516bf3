"""Every figure of a stream, filed by measure and scope, with the verdict on each."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

import polars as pl

from tidings.facts.count import Count
from tidings.facts.screening import shortlist
from tidings.facts.statement import Statement, statement_of
from tidings.facts.stream import Stream
from tidings.facts.topic import WHOLE, Topic
from tidings.facts.values import Report
from tidings.facts.verdict import Verdict
from tidings.facts.weighing import LEAP
from tidings.facts.words import LONGEST_TEXT
from tidings.text.units import Units

_MOST_TEXTS = 360
_MOST_CHARACTERS = 150_000
_MOST_COUNTS = 12  # of one text
_MOST_REPORTS = 300  # of one measure in one scope
_MOSTLY_PAST = 0.3
_DATING = 4
_OF_ONE_FIRE = ("area_burned", "containment")
_ONWARD = 1.2
_REFUTABLE = 5  # reports, past which a denial needs a source
_TELLING = 10  # two values of this size or more are seldom equal by chance


class Ledger:
    """`verdicts` is keyed by measure and scope."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        reports = list(_reports(stream))
        self._refuters = _refuters(reports)
        reports = [report for report in reports if not report.count.denied]
        self.topic = Topic(stream.texts, [report.count.setting for report in reports])
        self._past = self._past_values(reports)
        # Filing twice lets what is plainly the whole event's vouch for the same value elsewhere.
        self._whole: set[tuple[str, float]] = set()
        self._merged: set[tuple[str, str]] = set()
        filed = self._file(reports)
        self._whole = {
            (m, r.count.size) for (m, scope), found in filed.items() if scope == WHOLE for r in found
        }
        self._merged = {
            key for key in filed if self._stands_for_whole(key, filed) or _leads_up_to_whole(key, filed)
        }
        self.verdicts = {
            key: Verdict.on(found[-_MOST_REPORTS:]) for key, found in self._file(reports).items()
        }

    def agreeing(self, entry: int) -> list[int]:
        """The entries that give a current value that this one gives."""
        return [report.entry for verdict in self._held(entry).values() for report in verdict.current.reports]

    def files_together(self, entry: int, other: int) -> bool:
        """Whether one verdict covers figures of both entries."""
        return any(mine is theirs for _, mine in self._judged(entry) for _, theirs in self._judged(other))

    def contest(self, entry: int) -> tuple[list[int], list[int]]:
        """The entries whose figures replace this one's, and those whose figures it replaces."""
        judged, held = list(self._judged(entry)), self._held(entry)
        keys = [(count.measure, count.size) for count in self.stream.statement(entry).counts]
        winners = [self._refuters[key] for key in keys if self._refuters.get(key, entry) != entry]
        for count, verdict in judged:
            rank = int(self.stream.rank[entry])
            if id(verdict) not in held and verdict.outdates(count, rank, self._is_plain(count)):
                winners += [report.entry for report in verdict.current.best_first()]
        fresh = self.stream.fresh
        changed = [verdict for verdict in held.values() if entry >= fresh or not self._was_read(verdict)]
        # Of each earlier value, the report that the reader has read, or else the first.
        values = [value for verdict in changed for value in verdict.earlier]
        losers = [min(value.reports, key=lambda report: report.entry < fresh).entry for value in values]
        for verdict in changed:
            # A wild rumour is worth recalling only to a reader who has heard it.
            likely = [
                r for r in verdict.loose if r.entry >= fresh or r.count.size <= LEAP * verdict.current.size
            ]
            loose = [report for report in likely if not verdict.holds(report.count)]
            losers += [
                r.entry for r in loose[-3:] if verdict.outdates(r.count, r.rank, self._is_plain(r.count))
            ]
        return winners, [other for other in losers if other != entry]

    def _held(self, entry: int) -> dict[int, Verdict]:
        """The verdicts whose current value an entry gives, by their identity."""
        return {id(verdict): verdict for count, verdict in self._judged(entry) if verdict.holds(count)}

    def _was_read(self, verdict: Verdict) -> bool:
        """Whether the reader has had the current value since the last other one, so that it is no change."""
        since = max((value.first for value in verdict.earlier), default=-1)
        return any(r.entry >= self.stream.fresh and r.rank > since for r in verdict.current.reports)

    def _is_plain(self, count: Count) -> bool:
        """Whether a count names no place within the scope that it is filed under."""
        return all(map(self.topic.owns, count.setting.places)) or self._scope(count) != WHOLE

    def _judged(self, entry: int) -> Iterator[tuple[Count, Verdict]]:
        for count in self.stream.statement(entry).counts[:_MOST_COUNTS]:
            scope = self._scope(count)
            if scope is not None and (verdict := self.verdicts.get((count.measure, scope))):
                yield count, verdict

    def _file(self, reports: list[Report]) -> dict[tuple[str, str], list[Report]]:
        filed = defaultdict(list)
        for report in reports:
            if (scope := self._scope(report.count)) is not None:
                filed[report.count.measure, scope].append(report)
        return dict(filed)

    def _scope(self, count: Count) -> str | None:
        """Which part of the event a count is of, or None if it is of something else."""
        key, scope = (
            (count.measure, count.size),
            self.topic.scope(count.setting, count.measure in _OF_ONE_FIRE),
        )
        aftershock = count.measure == "magnitude" and count.setting.further and key not in self._whole
        if scope is None or aftershock or self._is_past(count) or key in self._past or key in self._refuters:
            return None
        scope = f"{count.group.removesuffix('s')} {scope}".strip()
        telling = count.size >= _TELLING or not (self.topic.small or count.setting.local or count.group)
        if (telling and key in self._whole and count.unit != "%") or (count.measure, scope) in self._merged:
            return WHOLE
        # In a long stream, a toll of no place that goes on from the event's is the event's too.
        placeless = count.total and not (
            self.topic.small or count.group or count.setting.places or count.setting.local
        )
        onward = (
            size < count.size <= _ONWARD * size for measure, size in self._whole if measure == count.measure
        )
        return WHOLE if scope and placeless and count.size >= _TELLING and any(onward) else scope

    @cached_property
    def _years(self) -> range:
        """The years that the event may lie in."""
        time = pl.col("time")
        first = time.quantile(0.02, "lower").dt.offset_by("-2mo").dt.year().alias("first")
        first, last = self.stream.table.select(first, time.max().dt.year()).row(0)
        if first:
            return range(first, last + 1)
        # With no times, it is the year that the texts mention most, if they keep on mentioning it.
        years = self.stream.texts.head(2000).str.extract(r"(?-u:\b)((?:19|20)[0-9]{2})(?-u:\b)").drop_nulls()
        year = max(years.mode(), default="0")
        return range(int(year), 3000) if (years == year).sum() >= _DATING else range(0)

    def _is_past(self, count: Count) -> bool:
        return count.setting.past or (
            count.setting.year is not None and count.setting.year not in self._years
        )

    def _past_values(self, reports: list[Report]) -> set[tuple[str, float]]:
        """Values that are often said to be an earlier event's, and so are when it is not said."""
        votes = defaultdict(list)
        kinds = self.stream.table["kind"].gather([report.entry for report in reports])
        for report, kind in zip(reports, kinds, strict=True):
            if kind == "post":  # an article does not leave it unsaid
                votes[report.count.measure, report.count.size].append(self._is_past(report.count))
        return {
            (measure, size)
            for (measure, size), past in votes.items()
            if sum(past) >= _MOSTLY_PAST * len(past) and (sum(past) > 1 or size >= _TELLING**2)
        }

    def _stands_for_whole(self, key: tuple[str, str], filed: dict[tuple[str, str], list[Report]]) -> bool:
        """Among a few texts that name one place, that place's toll is the event's."""
        measure, scope = key
        if not self.topic.small or [s for m, s in filed if m == measure and s != WHOLE] != [scope]:
            return False
        placed, whole = filed[key], filed.get((measure, WHOLE), [])
        if any(report.count.setting.local or report.count.group for report in placed):
            return False
        if any(report.count.setting.wide for report in whole):
            return False
        if any(report.count.setting.names for report in whole):
            named = all(any(map(self.topic.owns, report.count.setting.titles)) for report in placed)
            if not named:
                return False
        return not any(p.rank > w.rank and p.count.size < w.count.size for p in placed for w in whole)


def _leads_up_to_whole(key: tuple[str, str], filed: dict[tuple[str, str], list[Report]]) -> bool:
    """An event's first tolls often say where it is. The later ones, a little higher, need not."""
    whole = filed.get((key[0], WHOLE), [])
    return bool(whole) and all(
        count.total
        and count.setting.hazards
        and not (count.setting.local or count.setting.titles or count.group)
        and rank < whole[0].rank
        and count.size <= whole[0].count.size <= LEAP * count.size
        for count, rank in ((report.count, report.rank) for report in filed[key])
    )


@lru_cache(maxsize=1)
def ledger_of(units: Units, earlier: Units | None) -> Ledger:
    """A brief's lines and its figures draw on one ledger."""
    return Ledger(Stream(units, earlier))


def _reports(stream: Stream) -> Iterator[Report]:
    rows = stream.table[stream.order[shortlist(stream.texts.gather(stream.order), _MOST_TEXTS)]]
    length = pl.col("text").str.len_chars().clip(0, LONGEST_TEXT)
    timed = stream.table["time"].n_unique() > 1
    for row in rows.filter(length.cum_sum(reverse=True) <= _MOST_CHARACTERS).iter_rows(named=True):
        statement = statement_of(row["text"])
        for count in statement.mentioned[:_MOST_COUNTS]:
            yield Report(
                count,
                row["entry"],
                int(stream.rank[row["entry"]]),
                _wording(statement, count),
                row["author"] or (row["id"] if row["kind"] == "article" else None),
                statement.attributed,
                statement.casual,
                tidy=statement.shape.count("@") + statement.shape.count("g") < 3
                and "…" not in row["text"]
                and "..." not in row["text"],
                current=not row["repost"] and (timed or (row["fresh"] and stream.earlier is not None)),
            )


def _refuters(reports: list[Report]) -> dict[tuple[str, float], int]:
    """Values that were called false and not confirmed since, each with the entry that denies it."""
    refuters = {}
    for denial in (report for report in reports if report.count.denied and not report.casual):
        key = denial.count.measure, denial.count.size
        claims = [r for r in reports if (r.count.measure, r.count.size) == key and not r.count.denied]
        confirmed = any(
            claim.attributed and (claim.rank > denial.rank or not denial.attributed) for claim in claims
        )
        if not confirmed and (denial.attributed or len(claims) <= _REFUTABLE):
            refuters[key] = denial.entry
    return refuters


def _wording(statement: Statement, count: Count) -> str:
    """The words around a count."""
    words = [word for word in statement.words if word.kind not in ".,:?@g"]
    at = next((at for at, word in enumerate(words) if word.end > count.start), 0)
    return " ".join([word.text for word in words[max(0, at - 4) : at + 6]])
