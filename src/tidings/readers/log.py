"""One call of `read`: its options, and its running account of what was read and left out."""

import codecs
from collections import Counter
from dataclasses import dataclass, fields
from typing import Any

from tidings.documents import Account, Outage
from tidings.errors import InputError, UsageError, unknown
from tidings.readers.columns import normal
from tidings.readers.drafts import KINDS, PRIVATE
from tidings.readers.times import time_zone
from tidings.readers.usual_columns import ALL_NAMES, TEXT_NAMES

_MOST_WARNINGS = 20


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `read`, which describes them."""

    strict: bool = False
    text_column: str | None = None
    id_column: str | None = None
    time_column: str | None = None
    author_column: str | None = None
    url_column: str | None = None
    day_first: bool | None = None
    zone: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    kind: str | None = None
    include_private: bool = False

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """The options, once their names and values have been checked."""
        valid = [field.name for field in fields(cls)]
        for name in sorted(given.keys() - valid):
            raise unknown("reading option", name, valid)
        options = cls(**given)
        if options.kind is not None and options.kind not in KINDS:
            raise unknown("kind", options.kind, KINDS)
        time_zone(options.zone)
        try:
            codecs.lookup(options.encoding or "utf-8")
        except LookupError:
            raise UsageError(f"Unknown encoding {options.encoding!r}. Use a name like cp1251.") from None
        return options

    @property
    def columns(self) -> dict[str, str]:
        """The column that the user named for each field."""
        named = {name.removesuffix("_column"): it for name, it in vars(self).items() if "_column" in name}
        return {field: column for field, column in named.items() if column}


class Log:
    """Counts what is left out, and collects the notes for standard error."""

    def __init__(self, options: Options, visits: dict[str, Any]) -> None:
        self.options = options
        self.visits = visits  # how far each address has been read
        # The normal names of every column that could be read, and of those that could be the text.
        self.names = ALL_NAMES | set(map(normal, options.columns.values()))
        self.text_names = TEXT_NAMES | {normal(options.text_column or "text")}
        self.reasons: Counter[str] = Counter()
        self.formats: dict[str, dict[str, None]] = {}  # the inputs that each description fits
        self.warnings: list[str] = []
        self.down: list[Outage] = []
        self.first_fault: str | None = None
        self.unused_columns = options.columns  # those that the user named, and that no input has had yet
        self.columns_seen = ""  # a sentence on the first input that lacked one of them
        self.may_be_empty = False  # whether having no documents is a normal result
        self.archives: dict[str, dict[Any, str]] = {}  # what the earlier files of an archive told, by folder

    def describe(self, name: str, description: str) -> None:
        """Note how an input was read. Inputs with the same description share a line."""
        self.formats.setdefault(description, {})[name] = None

    def refuse(self, message: str, reason: str | None = None) -> None:
        """Stop if reading is strict. Otherwise warn, and count one record under `reason`."""
        if self.options.strict:
            raise InputError(message)
        self.warnings.append(message)
        if reason:
            self.first_fault = self.first_fault or message
            self.reasons[reason] += 1

    def account(self, read: int) -> Account:
        notes = [
            f"{next(iter(names))}{f' and {len(names) - 1:,} more' * (len(names) > 1)}: {description}."
            for description, names in self.formats.items()
        ]
        notes += [*map(str, self.down), *self.warnings[:_MOST_WARNINGS]]
        if len(self.warnings) > _MOST_WARNINGS:
            notes.append(f"There are {len(self.warnings) - _MOST_WARNINGS:,} more such notes.")
        return Account(read, dict(self.reasons), tuple(notes), tuple(self.down))

    def nothing_read(self, what: str) -> InputError:
        """The error for a call that gave no documents, with the likeliest remedy."""
        if self.down and not self.reasons:
            return InputError(" ".join(map(str, self.down)))
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.reasons.items())
        remedy = "To read private posts, give --include-private." if self.reasons[PRIVATE] else None
        remedy = remedy or self.first_fault or "Give posts or articles that have text."
        return InputError(f"Nothing could be read from {what}: {reasons or 'it has no records'}. {remedy}")
