"""A collection in memory: events, each with its documents and what a summary of them is judged against."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl

from tidings.collection.key_facts import KeyFact
from tidings.documents import Account, Documents
from tidings.errors import InputError, unknown

GOLD = "gold"  # the name of the reference that `gold build` makes
UNNAMED = "event"  # the id of the only event, where the labels name none
PRIORITIES = ("Low", "Medium", "High", "Critical")

# One row a labelled document. Its priority may be null; its types are not, and have TREC-IS's 2019 names.
LABELS = pl.Schema({"id": pl.String(), "priority": pl.String(), "types": pl.List(pl.String())})

FILTER, JUDGMENT = "filter", "judgment"
# One row a candidate for the gold reference, in time order.
STAGES = pl.Schema(
    {
        "id": pl.String(),
        "stage": pl.String(),  # what dropped it, FILTER or JUDGMENT; null for a post of the reference
        "repeats": pl.String(),  # the id of the earlier post that it repeats, where that is known
        "overlap": pl.Float64(),  # the ROUGE-2 F1 at which the filter dropped it; it stays if restored
    }
)


@dataclass(frozen=True, eq=False)
class Event:
    id: str
    documents: Documents
    references: Mapping[str, str] = field(default_factory=dict)  # by name; one sentence or post a line
    title: str | None = None
    category: str | None = None
    after: str | None = None  # the id of the event that the reader has already read
    words: int | None = None  # the budget that the references were written to
    labels: pl.DataFrame | None = None
    stages: pl.DataFrame | None = None
    systems: Mapping[str, str] = field(default_factory=dict)  # other systems' summaries, by name
    language: str | None = None
    key_facts: Sequence[KeyFact] = ()

    @property
    def candidates(self) -> pl.DataFrame:
        """Its stages, or an empty table of them if `gold build` did not make it."""
        return STAGES.to_frame() if self.stages is None else self.stages


def folded(name: str) -> str:
    """A name without what typing varies: letter case and width, spacing, and a closing full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(". ")


def documents_of(rows: Sequence[Mapping[str, Any]], kind: str, language: str = "en") -> Documents:
    """From rows of `id`, `text`, and perhaps `title` and the day as `time`. Blank ones are counted."""
    kept = [{**row, "kind": kind, "language": language} for row in rows if row["text"].strip()]
    documents = Documents.of(pl.DataFrame(kept or {"text": []}, infer_schema_length=None))
    reasons = {"with no text": len(rows) - len(kept)} if len(kept) < len(rows) else {}
    return replace(documents, account=Account(len(kept), reasons))


def skipped(events: Iterable[Event]) -> tuple[str, ...]:
    """Notes on the documents that reading left out."""
    return tuple(
        f"{event.id}: skipped {count:,} ({reason})."
        for event in events
        for reason, count in event.documents.account.reasons.items()
    )


@dataclass(frozen=True, eq=False)
class Collection:
    name: str
    events: Sequence[Event]
    settings: Mapping[str, Any] = field(default_factory=dict)  # how it was built, as JSON values
    path: Path | None = None  # the folder that it was read from, which also holds its judgments
    notes: tuple[str, ...] = ()  # sentences for standard error: what reading left out

    def __post_init__(self) -> None:
        ids = Counter(event.id for event in self.events)
        where = self.path or self.name
        for event in self.events:
            if ids[event.id] > 1:
                raise InputError(f"{where}: two events have the id {event.id!r}. Give each its own.")
            if event.after is not None and (event.after not in ids or event.after == event.id):
                raise InputError(
                    f"{where}: event {event.id!r} comes after {event.after!r}, which is no other event's id."
                )

    def __len__(self) -> int:
        return len(self.events)

    def __iter__(self) -> Iterator[Event]:
        return iter(self.events)

    def __getitem__(self, id: str) -> Event:
        for event in self.events:
            if event.id == id:
                return event
        raise unknown("event", id, (event.id for event in self.events))

    def __repr__(self) -> str:
        return f"Collection({self.name!r}, events={len(self)})"
