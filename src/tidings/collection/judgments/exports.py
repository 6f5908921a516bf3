"""Judgments as tables that can be imported again: our own, and the four of the tweet paper."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tidings.collection.judgments import records as r
from tidings.collection.judgments.store import VERSION
from tidings.collection.judgments.verdicts import Verdicts
from tidings.result import Result

# A judgment's fields up to `time`, in their order.
_COLUMNS = ["task", "event", "id", "subevent", "judgment", "annotator", "ruling", "repeats", "text", "date"]
_COLUMNS += ["start", "end", "judged_at"]


@dataclass(frozen=True)
class Exported(Result):
    report = "judgments"

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def to_dict(self) -> dict[str, Any]:
        return {"judgments": [dict(zip(self.columns, row, strict=True)) for row in self.rows]}


def own_table(judgments: Iterable[r.Judgment]) -> Exported:
    """One row a judgment, with None for what is empty."""
    cells = (one._replace(ruling=bool(one.ruling))[: len(_COLUMNS)] for one in judgments)
    rows = [[*(None if cell == "" else cell for cell in row), VERSION] for row in cells]
    return Exported([*_COLUMNS, "format_version"], rows)


def paper_tables(events: Mapping[str, Verdicts]) -> tuple[dict[str, Exported], dict[str, int]]:
    """The verdicts as tables, by file name; and how many those tables cannot hold, by kind."""
    is_new: dict[str, set[bool]] = defaultdict(set)
    texts: dict[str, str] = {}
    coverage, places = [], []
    unfinished = 0
    for id, event in events.items():
        for post in event.new | event.known.keys():
            is_new[post].add(post in event.new)
        # The paper's ids are unique across events; ours need only be within one.
        names = {one.id: f"{id}-{one.id}" if one.id in texts else one.id for one in event.subevents}
        texts |= {names[one.id]: one.text for one in event.subevents}
        places += [(names[one.id], id, one.date) for one in event.subevents]
        for post in _in_order({post for post, _ in event.coverage}):
            answers = {name: event.coverage.get((post, subevent)) for subevent, name in names.items()}
            if None in answers.values():  # a row would claim "not at all" for these
                unfinished += 1
                continue
            links = ([name for name in answers if answers[name] == value] for value in (r.PARTLY, r.WHOLE))
            coverage.append((post, id, *map(str, links)))
    redundancy = [(post, str(*is_new[post])) for post in _in_order(is_new) if len(is_new[post]) == 1]
    tables = {
        "annotations_redundancy.txt": Exported(("id", "new"), redundancy),
        "annotations_coverage.txt": Exported(("id", "content.event", "Partly", "TheWhole"), coverage),
        "subevents.csv": Exported(("id", "text"), list(texts.items())),
        "subevent_events.csv": Exported(("id", "event", "date"), places),
    }
    return tables, {
        "posts whose coverage is unfinished": unfinished,
        "posts that are new in one event and known in another": len(is_new) - len(redundancy),
        "restorations": sum(len(event.restored) for event in events.values()),
        "disagreements": sum(len(event.disputed) for event in events.values()),
    }


def _in_order(ids: Iterable[str]) -> list[str]:
    return sorted(ids, key=lambda id: (len(id), id))
