"""`gold audit`: section 4.2 of Dusart, Pinel-Sauvagnat and Hubert (2020), on any collection."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import accumulate, combinations
from os import PathLike
from typing import Any

import polars as pl

from tidings.collection.events import GOLD, Collection, Event
from tidings.collection.folder import read_folder
from tidings.collection.judgments.records import NONE, PARTLY, WHOLE
from tidings.collection.judgments.verdicts import SubEvent, Verdicts, read_verdicts, settle
from tidings.collection.stages import gold_ids, judged
from tidings.errors import InputError
from tidings.gold.readability import (
    FormulaCorrelation,
    GradeContrast,
    TextCounts,
    compare_readability,
    count_text,
)
from tidings.gold.redundancy import NAME_ONLY, REVISED_FIGURE, STILL_ALIKE, Redundancy, check_redundancy
from tidings.progress import track
from tidings.result import Result
from tidings.spec import signature
from tidings.text.languages import guess_language

_SUMMED = (
    *("gold", "disputed", "outdated_rulings", "filtered_out", "judged_out", "unjudged_posts", "remaining"),
    *("questionable", "orphaned", "revised_figure", "name_only", "sub_events", "covered", "missed", "whole"),
    *("partly", "not_at_all", "unjudged_pairs", "linked", "unlinked", "in_order", "out_of_order", "late"),
)


@dataclass(frozen=True)
class Coverage:
    sub_events: int
    covered: int  # by some gold post, wholly or partly
    missed: tuple[SubEvent, ...]  # by every gold post, each of which was judged against it
    whole: int  # pairs of a gold post and a sub-event
    partly: int
    not_at_all: int
    unjudged_pairs: int
    linked: tuple[str, ...]  # the posts about some sub-event: the topic-cohesive subset
    unlinked: int  # the posts judged to be about none


@dataclass(frozen=True)
class Cohesion:
    """Over the linked posts, each dated by the earliest sub-event that it reports."""

    dated_posts: int
    in_order: int  # pairs of posts of different dates
    out_of_order: int
    late: int  # posts that follow one about a later date
    tau: float | None  # Kendall's tau-b between position and date


@dataclass(frozen=True)
class EventAudit:
    id: str
    gold: int  # posts, or the lines of references that were written by hand
    disputed: int  # judgments on which the annotators differ
    outdated_rulings: int  # against which the annotators have since agreed
    language: str
    redundancy: Redundancy
    coverage: Coverage | None
    cohesion: Cohesion | None
    all_text: TextCounts
    gold_text: TextCounts

    @property
    def graded(self) -> bool:
        """Whether its grades can be trusted, and so count in means and tests."""
        return self.language == "en" and not (self.gold_text.short or self.all_text.short)

    @property
    def findings(self) -> dict[str, Any]:
        """The fields of its redundancy, coverage and cohesion, with each list as its length."""
        parts = [vars(part) for part in (self.redundancy, self.coverage, self.cohesion) if part]
        return {name: len(v) if isinstance(v, tuple) else v for part in parts for name, v in part.items()}

    def to_dict(self) -> dict[str, Any]:
        fields = asdict(self)
        del fields["all_text"], fields["gold_text"]
        texts = {"all": self.all_text.to_dict(), "gold": self.gold_text.to_dict()}
        return fields | {"readability": texts | {"in_tests": self.graded}}


@dataclass(frozen=True, repr=False)
class Audit(Result):
    report = "gold_audit"

    name: str
    events: tuple[EventAudit, ...]
    without_summary: tuple[str, ...]  # the ids of events that have nothing to audit
    correlations: tuple[FormulaCorrelation, ...]
    contrasts: tuple[GradeContrast, ...]
    notes: tuple[str, ...]
    signature: str

    @property
    def totals(self) -> dict[str, int]:
        rows = [vars(event) | event.findings for event in self.events]
        totals = {name: sum(row.get(name, 0) for row in rows) for name in _SUMMED}
        reasons = [pair.reason for event in self.events for pair in event.redundancy.questionable]
        totals |= {"revised_figure": reasons.count(REVISED_FIGURE), "name_only": reasons.count(NAME_ONLY)}
        return {"events": len(self.events), **totals}

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            "totals": self.totals,
            "events": [event.to_dict() for event in self.events],
            "without_summary": list(self.without_summary),
            "correlations": [asdict(correlation) for correlation in self.correlations],
            "t_tests": [asdict(contrast) for contrast in self.contrasts],
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return f"Audit({self.name!r}, events={len(self.events)})"


def audit(collection: str | PathLike[str] | Collection) -> Audit:
    """Check a collection's gold summaries for redundancy, coverage, cohesion and readability."""
    if not isinstance(collection, Collection):
        collection = read_folder(collection)
    verdicts = read_verdicts(collection.path) if collection.path else settle([])
    events = [judged(event, verdicts[event.id]) if event.id in verdicts else event for event in collection]
    summarized = [event for event in events if any(event.references.values())]
    if not summarized:
        raise InputError(
            f"{collection.path or collection.name} has no references to audit. "
            "Build it with a wider --type or --priority, or add references."
        )
    audits = [_audit(event, verdicts[event.id]) for event in track(summarized, "Auditing", len(summarized))]
    return Audit(
        collection.name,
        tuple(audits),
        tuple(event.id for event in events if event not in summarized),
        *compare_readability([(event.all_text, event.gold_text) for event in audits if event.graded]),
        notes=collection.notes,
        signature=signature("gold audit", alike=STILL_ALIKE, syllables="cmudict", spache=1974),
    )


def _audit(event: Event, verdicts: Verdicts) -> EventAudit:
    names = [GOLD] if event.stages is not None and GOLD in event.references else event.references
    lines = [line for name in names for line in event.references[name].split("\n") if line.strip()]
    texts, gold = event.documents.table["text"], gold_ids(event.stages)
    words = texts.str.to_lowercase().str.extract_all(r"\w+").explode().drop_nulls()
    language = event.language or guess_language(dict(words.value_counts().sort(words.name).iter_rows()))
    return EventAudit(
        event.id,
        gold=len(gold) or len(lines),
        disputed=len(verdicts.disputed),
        outdated_rulings=len(verdicts.outdated),
        language=language,
        redundancy=check_redundancy(event, language, verdicts),
        coverage=check_coverage(gold, verdicts) if gold and verdicts.subevents else None,
        cohesion=check_cohesion(gold, verdicts),
        all_text=count_text(texts),
        gold_text=count_text(pl.Series(lines, dtype=pl.String)),
    )


def check_coverage(gold: Sequence[str], verdicts: Verdicts) -> Coverage:
    answer, subevents = verdicts.coverage.get, verdicts.subevents
    pairs = Counter(answer((post, sub.id)) for post in gold for sub in subevents)
    return Coverage(
        sub_events=len(subevents),
        covered=len({sub for post in gold for sub in verdicts.reported(post)}),
        missed=tuple(sub for sub in subevents if all(answer((post, sub.id)) == NONE for post in gold)),
        whole=pairs[WHOLE],
        partly=pairs[PARTLY],
        not_at_all=pairs[NONE],
        unjudged_pairs=pairs[None],
        linked=tuple(filter(verdicts.reported, gold)),
        unlinked=sum(all(answer((post, sub.id)) == NONE for sub in subevents) for post in gold),
    )


def check_cohesion(gold: Sequence[str], verdicts: Verdicts) -> Cohesion | None:
    """None where no gold post is linked to a dated sub-event."""
    reported = ([sub.date for sub in verdicts.reported(post) if sub.date] for post in gold)
    if not (dates := [min(each) for each in reported if each]):
        return None
    in_order = sum(first < second for first, second in combinations(dates, 2))
    out_of_order = sum(first > second for first, second in combinations(dates, 2))
    late = sum(date < latest for date, latest in zip(dates, accumulate(dates, max), strict=True))
    scale = math.sqrt(math.comb(len(dates), 2) * (in_order + out_of_order))
    tau = (in_order - out_of_order) / scale if scale else None
    return Cohesion(len(dates), in_order, out_of_order, late, tau)
