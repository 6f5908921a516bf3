"""Every figure of a stream, filed by measure and scope, with the verdict on each."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from tidings.facts.counts import Count
from tidings.facts.relation import is_aftershock
from tidings.facts.screening import shortlist
from tidings.facts.series import Report, Verdict, weigh
from tidings.facts.statement import Statement
from tidings.facts.stream import Stream
from tidings.facts.topic import Topic
from tidings.text.units import Units

_MOST_TEXTS = 600
_MOST_CHARACTERS = 150_000
_MOST_REPORTS = 400  # of one measure in one scope
_MOSTLY_PAST = 0.3


class Ledger:
    """`verdicts` is keyed by measure and scope. The scope of the whole event is ""."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        rows = shortlist(stream.table.select("text")[stream.order], _MOST_TEXTS)
        chosen = stream.table[stream.order[rows]]
        chosen = chosen.filter(
            chosen["text"].str.len_chars().clip(0, 4000).cum_sum(reverse=True) <= _MOST_CHARACTERS
        )
        timed = stream.table["time"].n_unique() > 1
        reports = []
        for row in chosen.iter_rows(named=True):
            statement = stream.read(row["text"])
            for count in statement.counts:
                author = row["author"] or (row["id"] if row["kind"] == "article" else None)
                dated = timed or (row["fresh"] and stream.earlier is not None)
                rank = int(stream.rank[row["entry"]])
                witness = _wording(statement, count)
                reports.append(
                    Report(count, row["entry"], rank, witness, author, statement.attributed, dated)
                )
        self.topic = Topic(stream.texts, [report.count for report in reports]) if reports else None
        self._past = self._past_values(reports)
        filed: dict[tuple[str, str], list[Report]] = defaultdict(list)
        self._whole: set[tuple[str, float]] = set()
        self._merged: dict[str, str] = {}
        scopes = [self.scope(report.count, report.entry) for report in reports]
        self._whole = {
            (r.count.measure, r.count.size) for r, scope in zip(reports, scopes, strict=True) if scope == ""
        }
        for report in reports:
            if (scope := self.scope(report.count, report.entry)) is not None:
                filed[report.count.measure, scope].append(report)
        self._merge_lone_places(filed)
        self.reports = dict(filed)
        self.verdicts: dict[tuple[str, str], Verdict] = {
            key: weigh(found[-_MOST_REPORTS:]) for key, found in filed.items()
        }

    def scope(self, count: Count, entry: int) -> str | None:
        """Which part of the event a count is of: "" for all of it, None if it is of something else."""
        if self.topic is None or self._is_past(count, entry) or (count.measure, count.size) in self._past:
            return None
        if (
            count.measure == "magnitude"
            and is_aftershock(self.stream.statement(entry))
            and (count.measure, count.size) not in self._whole
        ):
            return None
        scope = self.topic.scope(count)
        if scope is None:
            return None
        scope = f"{count.group} {scope}".strip()
        # A value that is also given for the whole event is the whole event's, however it is placed.
        telling = count.size >= 10 or not (self.topic.small or count.local or count.group)
        if (telling and (count.measure, count.size) in self._whole) or self._merged.get(
            count.measure
        ) == scope:
            return ""
        return scope

    def _judged(self, entry: int) -> Iterator[tuple[Count, Verdict]]:
        for count in self.stream.statement(entry).counts:
            scope = self.scope(count, entry)
            if scope is not None and (verdict := self.verdicts.get((count.measure, scope))):
                yield count, verdict

    def agreeing(self, entry: int) -> list[int]:
        """The entries that give a current value that this one gives, itself among them."""
        return [
            r.entry
            for count, verdict in self._judged(entry)
            if verdict.holds(count)
            for r in verdict.current.reports
        ]

    def files_together(self, entry: int, other: int) -> bool:
        return any(mine is theirs for _, mine in self._judged(entry) for _, theirs in self._judged(other))

    def contest(self, entry: int) -> tuple[list[int], list[int]]:
        """The entries whose figures replace this one's, and those whose figures it replaces."""
        judged = list(self._judged(entry))
        held = [verdict for count, verdict in judged if verdict.holds(count)]
        rank = int(self.stream.rank[entry])
        winners, losers = [], []
        for count, verdict in judged:
            if not any(verdict is other for other in held):
                plain = self.topic is not None and all(map(self.topic.owns, count.places))
                if verdict.outdates(count, rank, plain):
                    winners += [report.entry for report in verdict.current.reports]
            elif verdict.holds(count):
                for value in verdict.earlier:
                    read = (report for report in value.reports if report.entry >= self.stream.fresh)
                    losers.append(next(read, value.reports[0]).entry)
        return winners, [other for other in losers if other != entry]

    def _is_past(self, count: Count, entry: int) -> bool:
        if count.year is None:
            return count.past
        time = self.stream.table["time"][entry]
        return (
            count.past
            or time is None
            or (time.year - count.year) * 12 + time.month > 14
            or count.year > time.year
        )

    def _past_values(self, reports: list[Report]) -> set[tuple[str, float]]:
        """Values that are often said to be an earlier event's, and so are when it is not said."""
        votes = defaultdict(list)
        for report in reports:
            votes[report.count.measure, report.count.size].append(self._is_past(report.count, report.entry))
        return {
            key
            for key, past in votes.items()
            if sum(past) >= max(_MOSTLY_PAST * len(past), 2 * (key[1] < 20))
        }

    def _merge_lone_places(self, filed: dict[tuple[str, str], list[Report]]) -> None:
        """In a few texts that name one place, a toll that names none is that place's too."""
        for measure in {measure for measure, _ in filed}:
            scopes = [scope for name, scope in filed if name == measure and scope]
            if len(scopes) != 1 or self.topic is None or not self.topic.small:
                continue
            placed, whole = filed[measure, scopes[0]], filed.get((measure, ""), [])
            if any(r.count.local or r.count.group for r in placed) or any(
                r.count.wide or r.count.names for r in whole
            ):
                continue
            if any(p.rank > w.rank and p.count.size < w.count.size for p in placed for w in whole):
                continue
            self._merged[measure] = scopes[0]
            filed[measure, ""] = sorted(
                whole + filed.pop((measure, scopes[0])), key=lambda report: report.rank
            )


def _wording(statement: Statement, count: Count) -> str:
    """The words around a count. A headline with another ending is a copy of it, and no new witness."""
    words = [word for word in statement.words if word.kind not in ".,:?@g"]
    at = next(at for at, word in enumerate(words) if word.end > count.start)
    return " ".join([word.text for word in words[max(0, at - 4) : at + 6]])


@lru_cache(maxsize=1)
def ledger_of(units: Units, earlier: Units | None) -> Ledger:
    """A brief's lines and its figures draw on one ledger."""
    return Ledger(Stream(units, earlier))
