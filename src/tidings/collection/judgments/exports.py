"""Judgments as tables that `files` reads back: our own, and the four of the tweet paper."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tidings.collection.judgments import records as r
from tidings.collection.judgments.store import VERSION
from tidings.collection.judgments.verdicts import Settled
from tidings.result import Result

# Each column, and the field that it holds.
_COLUMNS = {
    "task": "task",
    "event": "event",
    "id": "post",
    "subevent": "subevent",
    "judgment": "value",
    **{name: name for name in ("annotator", "ruling", "repeats", "text", "date", "start", "end")},
    "judged_at": "time",
}


@dataclass(frozen=True)
class Exported(Result):
    report = "judgments"

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def to_dict(self) -> dict[str, Any]:
        return {"judgments": [dict(zip(self.columns, row, strict=True)) for row in self.rows]}


def own_table(history: Sequence[r.Judgment], *, whole_history: bool = False) -> Exported:
    """Each annotator's last word on each item, withdrawals included so that a merge learns of them."""
    chosen = r.mergeable(history) if whole_history else r.latest(history).values()
    cells = (one._replace(ruling=bool(one.ruling))._asdict() for one in chosen)
    rows = [
        [*(None if cell[name] == "" else cell[name] for name in _COLUMNS.values()), VERSION] for cell in cells
    ]
    return Exported([*_COLUMNS, "format_version"], rows)


def paper_tables(events: Mapping[str, Settled]) -> tuple[dict[str, Exported], dict[str, int]]:
    """The verdicts by file name; and what those files cannot say, by reason."""
    verdicts: dict[str, set[bool]] = defaultdict(set)
    texts: list[tuple[str, str]] = []
    coverage, places = [], []
    unfinished = 0
    for id, event in events.items():
        for post in event.new | event.known.keys():
            verdicts[post].add(post in event.new)
        # The paper's ids are unique across events; ours need only be within one.
        taken = {row[0] for row in texts}
        names = {one.id: f"{id}-{one.id}" if one.id in taken else one.id for one in event.subevents}
        texts += [(names[one.id], one.text) for one in event.subevents]
        places += [(names[one.id], id, one.date) for one in event.subevents]
        for post in _in_order({post for post, _ in event.coverage}):
            answers = {name: event.coverage.get((post, subevent)) for subevent, name in names.items()}
            if None in answers.values():  # a row would claim "not at all" for these
                unfinished += 1
                continue
            links = ([name for name in answers if answers[name] == value] for value in (r.PARTLY, r.WHOLE))
            coverage.append((post, id, *map(str, links)))
    redundancy = [(post, str(*verdicts[post])) for post in _in_order(verdicts) if len(verdicts[post]) == 1]
    tables = {
        "annotations_redundancy.txt": Exported(("id", "new"), redundancy),
        "annotations_coverage.txt": Exported(("id", "content.event", "Partly", "TheWhole"), coverage),
        "subevents.csv": Exported(("id", "text"), texts),
        "subevent_events.csv": Exported(("id", "event", "date"), places),
    }
    left_out = {
        "posts whose coverage is unfinished": unfinished,
        "posts that are new in one event and known in another": len(verdicts) - len(redundancy),
        "restorations": sum(len(event.restored) for event in events.values()),
        "disagreements": sum(len(event.disputed) for event in events.values()),
    }
    return tables, {reason: count for reason, count in left_out.items() if count}


def _in_order(ids: Iterable[str]) -> list[str]:
    return sorted(ids, key=lambda id: (len(id), id))
