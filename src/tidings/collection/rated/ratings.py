"""Rated summaries in memory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

NO_MODELS, ALL_PEERS = "no-models", "all-peers"
CASES = (NO_MODELS, ALL_PEERS)

Topic: TypeAlias = tuple[str, str]  # the set, which may be "", and the topic's id


@dataclass
class Rated:
    """One summary, with people's scores and those of outside metrics."""

    topic: Topic
    system: str
    text: str | None = None
    values: dict[str, float] = field(default_factory=dict)
    is_model: bool = False  # written by a person, and among the topic's references under the system's name
    units: str | None = None  # the content units that people found in it, one a line
    in_case: dict[tuple[str, str], float] = field(default_factory=dict)  # values for one case alone

    def value(self, name: str, case: str) -> float:
        return self.in_case.get((name, case), self.values.get(name, float("nan")))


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
