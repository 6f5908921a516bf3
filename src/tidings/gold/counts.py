"""What `gold build` reports: the cells of the tweet paper's Tables 2 and 3."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

import polars as pl

from tidings.collection.events import GOLD, LABELS, PRIORITIES, STAGES, Collection, Event
from tidings.documents import Account
from tidings.result import Result

_STEPS = ("posts", "candidates", "filtered", "gold")


@dataclass(frozen=True)
class EventCounts:
    id: str
    posts: int  # assessed
    candidates: int  # left after the label rule
    filtered: int  # left after the automatic filter
    gold: int  # left after the judgments
    restored: int  # dropped by the filter, and put back by a judgment
    of_type: int  # posts with a type that the rule asks for
    priorities: Mapping[str, int]
    characters: tuple[int, int] | None  # of the shortest and longest gold post
    words: tuple[int, int] | None

    @classmethod
    def of(cls, event: Event, of_type: pl.Expr) -> "EventCounts":
        labels = LABELS.to_frame() if event.labels is None else event.labels
        stages = STAGES.to_frame() if event.stages is None else event.stages
        priorities = Counter(labels["priority"].fill_null("Unknown"))
        lines = [line for line in event.references.get(GOLD, "").split("\n") if line]
        characters, words = sorted(map(len, lines)), sorted(len(line.split()) for line in lines)
        return cls(
            event.id,
            posts=len(event.documents),
            candidates=stages.height,
            filtered=stages["overlap"].null_count(),
            gold=stages["stage"].null_count(),
            restored=stages.drop_nulls("overlap")["stage"].null_count(),
            of_type=labels.filter(of_type).height,
            priorities={name: priorities[name] for name in (*PRIORITIES, "Unknown")},
            characters=(characters[0], characters[-1]) if lines else None,
            words=(words[0], words[-1]) if lines else None,
        )


@dataclass(frozen=True, repr=False)
class Build(Result):
    report: ClassVar[str] = "gold_build"

    collection: Collection
    events: tuple[EventCounts, ...]
    set_aside: Mapping[str, int]  # labels and posts that were not used, by cause
    account: Account  # of reading the posts
    notes: tuple[str, ...]
    signature: str

    @property
    def totals(self) -> dict[str, int]:
        totals = {step: sum(getattr(event, step) for event in self.events) for step in _STEPS}
        return totals | {"events": len(self.events), "summaries": sum(e.gold > 0 for e in self.events)}

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            "totals": self.totals,
            "events": [asdict(event) for event in self.events],
            "set_aside": dict(self.set_aside),
            "input": self.account.to_dict(),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return f"Build({', '.join(f'{name}={count}' for name, count in self.totals.items())})"
