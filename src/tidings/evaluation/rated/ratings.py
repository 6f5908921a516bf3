"""Rated summaries in memory, and the outside scores that are joined to them."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, TypeAlias

from tidings.collection.events import folded
from tidings.errors import InputError

NO_MODELS, ALL_PEERS = "no-models", "all-peers"
CASES = (NO_MODELS, ALL_PEERS)

Topic: TypeAlias = tuple[str, str]  # the set, which may be "", and the topic's id
References: TypeAlias = dict[Topic, dict[str, str]]  # each topic's, by name


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A name however it was typed. pandas writes the topic 7 as 7.0 in a column that has a gap."""
    return folded(re.sub(r"^(\d+)\.0$", r"\1", name))


@dataclass
class Rated:
    """One summary, with people's scores and those of outside metrics."""

    topic: Topic
    system: str
    text: str | None = None
    values: dict[Any, float] = field(default_factory=dict)  # by name; or for one case alone, by name and case
    is_model: bool = False  # written by a person, and among the topic's references under the system's name
    units: str | None = None  # the content units that people found in it, one a line

    def value(self, name: str, case: str) -> float:
        return self.values.get((name, case), self.values.get(name, math.nan))


@dataclass(frozen=True, eq=False)
class Ratings:
    name: str
    summaries: Sequence[Rated]
    references: Mapping[Topic, Mapping[str, str]]
    measures: Sequence[str]  # the values that are people's
    columns: Sequence[str] = ()  # the values of outside metrics, judged by default
    more_columns: Sequence[str] = ()  # and those judged on request
    units: Mapping[Topic, Mapping[str, str]] = field(default_factory=dict)  # each reference's, one a line
    combine: str = "pooled"  # how ROUGE is usually run on this data
    stem: bool = True
    sentences: str = "auto"  # or "lines", where the data has a sentence on each
    notes: Sequence[str] = ()  # sentences on what reading left out or decided
    sources: Mapping[Topic, str] = field(default_factory=dict)  # the documents that were summarized

    def joined(self, source: str, columns: Sequence[str], rows: Sequence[tuple[str, Rated]]) -> "Ratings":
        """These ratings with more columns, whose scores are in the `rows`. Each row comes after its place."""
        if taken := [name for name in columns if name in (*self.measures, *self.columns, *self.more_columns)]:
            raise InputError(f"{source}: there are already scores named {taken[0]!r}. Rename these.")
        known, strays = defaultdict(list), 0
        for rated in self.summaries:
            known[name_key(rated.topic[1]), name_key(rated.system)].append(rated)
        for place, row in rows:
            subset, topic, system = map(name_key, (*row.topic, row.system))
            found = [
                each for each in known[topic, system] if not subset or name_key(each.topic[0]) in (subset, "")
            ]
            if len(found) > 1 or (found and found[0].values.keys() & row.values.keys()):
                fault = "is in several sets. Add a set column" if found[1:] else "is scored twice. Keep one"
                raise InputError(f"{place}: {row.system} on {row.topic[1]} {fault}.")
            strays += not found
            for rated in found:
                rated.values |= row.values
        if strays == len(rows):
            example = self.summaries[0]
            raise InputError(
                f"No row of {source} names a summary of {self.name}. "
                f"Its topics are named like {example.topic[1]!r}, and its systems like {example.system!r}."
            )
        notes = [f"Rows of {source} that name no rated summary: {strays:,}."] if strays else []
        return replace(self, columns=[*self.columns, *columns], notes=(*self.notes, *notes))
