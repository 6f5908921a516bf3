"""What an import did, or would do."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any, NamedTuple

from tidings.result import Result

_RUNS_IN_A_SUMMARY = 5


class SkippedRow(NamedTuple):
    file: str
    row: int  # as a spreadsheet numbers it; 0 in a store, which no one reads by row
    reason: str


class ChangedAnswer(NamedTuple):
    annotator: str
    event: str
    post: str
    subevent: str
    before: str
    after: str


@dataclass(frozen=True)
class AnnotatorCounts:
    name: str
    is_new: bool
    added: int
    changed: int


@dataclass(frozen=True)
class Imported(Result):
    """Counted in answers, flags and sub-events."""

    report = "judgments"

    added: int
    changed: int  # replaced by a later word of the same annotator
    unchanged: int
    superseded: int  # the store had a later word, which stays
    disputed: int  # disagreements that now wait to be settled
    annotators: Sequence[AnnotatorCounts]
    changes: Sequence[ChangedAnswer]
    skipped_rows: Sequence[SkippedRow]
    superseded_rows: Sequence[SkippedRow]
    new_but_removed: int  # answers of New on posts that the filter removed, which do not restore them
    preview: bool = False  # nothing was written

    @property
    def skipped(self) -> Mapping[str, int]:
        """Rows left out, by reason."""
        return dict(Counter(row.reason for row in self.skipped_rows))

    def to_dict(self) -> dict[str, Any]:
        fields = asdict(self) | {"skipped": self.skipped}
        for name in ("changes", "skipped_rows", "superseded_rows"):
            fields[name] = [row._asdict() for row in getattr(self, name)]
        return fields

    @property
    def summary(self) -> str:
        return " ".join(self.sentences(_RUNS_IN_A_SUMMARY))

    def sentences(self, most_runs: int | None = None) -> list[str]:
        counts = {"added": self.added, "changed": self.changed, "already there": self.unchanged}
        counts["older than the store's"] = self.superseded
        done = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count or what == "added")
        lines = [f"{'Not yet imported' if self.preview else 'Judgments'}: {done}."]
        for one in self.annotators:
            whose = f"{one.name}, a new annotator" if one.is_new else f"{one.name}'s answers"
            lines.append(f"{whose}: {one.added:,} added, {one.changed:,} changed.")
        groups = defaultdict(list)
        for file, row, reason in (*self.skipped_rows, *self.superseded_rows):
            groups[file, reason].append(row)
        for (file, reason), rows in groups.items():
            lines.append(f"Skipped {len(rows):,} {reason}: {_place(file, rows, most_runs)}.")
        if self.new_but_removed:
            lines.append(
                f"Marked New, but removed by the filter: {self.new_but_removed:,}. "
                "To put such a post in the gold, say so in a column named restored."
            )
        if self.disputed:
            lines.append(f"Disagreements to settle: {self.disputed:,}.")
        return lines


def _place(file: str, rows: Sequence[int], most_runs: int | None) -> str:
    """Such as `Ann.csv, rows 3, 7–9`."""
    if not all(rows):
        return "in another copy's store"
    runs = []
    for _, run in groupby(enumerate(sorted(rows)), key=lambda pair: pair[1] - pair[0]):
        first, *others = (row for _, row in run)
        runs.append(f"{first}–{others[-1]}" if others else str(first))
    more = " and more" if runs[:most_runs] != runs else ""
    return f"{file}, {'rows' if len(rows) > 1 else 'row'} {', '.join(runs[:most_runs])}{more}"
