"""The running account of one call of `read`."""

from collections import Counter
from typing import Any

import polars as pl

from tidings.documents import Account, Outage
from tidings.errors import InputError
from tidings.readers.columns import FAULT, FILE, LINE, RECORD
from tidings.readers.options import Options
from tidings.readers.schema import BAD, PRIVATE

_NAMED_IN_A_FILE, _WARNINGS = 5, 20


class Log:
    """Counts what is left out, and collects the notes. When reading is strict, a fault is an error."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.reasons: Counter[str] = Counter()
        self.formats: dict[str, dict[str, None]] = {}  # the inputs that each description fits
        self.warnings: list[str] = []
        self.first_fault: str | None = None
        self.unused = dict(options.columns)  # columns that the user named, and that no input has had
        self.columns_seen = ""
        self.may_be_empty = False
        self.down: list[Outage] = []
        self.visits: dict[str, Any] = {}  # by address: the caller's, and then ours
        self.archives: dict[str, dict[Any, str]] = {}  # what the earlier files of an archive told, by folder

    def describe(self, name: str, description: str) -> None:
        self.formats.setdefault(description, {})[name] = None

    def passed_over(self, name: str, rows: int) -> None:
        if rows:
            self.describe(name, f"{rows:,} row{'s' * (rows > 1)} above the header, taken for a title")

    def refuse(self, message: str, reason: str | None = None) -> None:
        """Something that only a strict reading stops for."""
        if self.options.strict:
            raise InputError(message)
        self.warnings.append(message)
        if reason:
            self.first_fault = self.first_fault or message
            self.reasons[reason] += 1

    def faults(self, name: str, bad: pl.DataFrame) -> None:
        """Count a file's bad records, and name the first."""
        for row in bad.head(_NAMED_IN_A_FILE).iter_rows(named=True):
            remedy = " Mend it, or read without --strict to skip it." if self.options.strict else ""
            self.refuse(f"{place(name, row)}: {row[FAULT]}.{remedy}", BAD)
        if (more := bad.height - _NAMED_IN_A_FILE) > 0:
            self.warnings.append(f"{name}: {more:,} more cannot be read.")
            self.reasons[BAD] += more

    def account(self, read: int) -> Account:
        notes = [
            f"{next(iter(names))}{f' and {len(names) - 1:,} more' * (len(names) > 1)}: {description}."
            for description, names in self.formats.items()
        ]
        notes += [*map(str, self.down), *self.warnings[:_WARNINGS]]
        if len(self.warnings) > _WARNINGS:
            notes.append(f"There are {len(self.warnings) - _WARNINGS:,} more such notes.")
        return Account(read, dict(self.reasons), tuple(notes), tuple(self.down))

    def nothing_read(self, what: str) -> InputError:
        if self.down and not self.reasons:
            return InputError(" ".join(map(str, self.down)))
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.reasons.items())
        remedy = "To read private posts, give --include-private." if self.reasons.get(PRIVATE) else None
        remedy = remedy or self.first_fault or "Give posts or articles that have text."
        return InputError(f"Nothing could be read from {what}: {reasons or 'it has no records'}. {remedy}")


def place(name: str, row: dict[str, Any]) -> str:
    """Where a record is, for a message."""
    line, record = row.get(LINE), row.get(RECORD)
    return (
        f"{row.get(FILE) or name}{f', line {line}' if line else ''}{f', record {record}' if record else ''}"
    )
