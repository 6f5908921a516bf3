"""A gold summary against its event's dated sub-events: what it covers, and in what order."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tidings.collection.judgments.records import NONE, PARTLY, WHOLE
from tidings.collection.judgments.verdicts import SubEvent, Verdicts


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


def check_coverage(gold: Sequence[str], verdicts: Verdicts) -> Coverage | None:
    """None where the event has no sub-events."""
    if not verdicts.subevents:
        return None
    rows = {post: [verdicts.coverage.get((post, sub.id)) for sub in verdicts.subevents] for post in gold}
    pairs = Counter(answer for row in rows.values() for answer in row)
    columns = {sub: {row[at] for row in rows.values()} for at, sub in enumerate(verdicts.subevents)}
    return Coverage(
        sub_events=len(columns),
        covered=sum(WHOLE in answers or PARTLY in answers for answers in columns.values()),
        missed=tuple(sub for sub, answers in columns.items() if answers <= {NONE}),
        whole=pairs[WHOLE],
        partly=pairs[PARTLY],
        not_at_all=pairs[NONE],
        unjudged_pairs=pairs[None],
        linked=tuple(post for post, row in rows.items() if WHOLE in row or PARTLY in row),
        unlinked=sum(set(row) == {NONE} for row in rows.values()),
    )


def check_cohesion(gold: Sequence[str], verdicts: Verdicts) -> Cohesion | None:
    """None where no gold post is linked to a dated sub-event."""
    seen: Counter[str] = Counter()
    in_order = out_of_order = late = 0
    for post in gold:
        links = (s for s in verdicts.subevents if verdicts.coverage.get((post, s.id)) in (WHOLE, PARTLY))
        if date := min((sub.date for sub in links if sub.date), default=None):
            later = sum(count for other, count in seen.items() if other > date)
            in_order += seen.total() - seen[date] - later
            out_of_order += later
            late += later > 0
            seen[date] += 1
    if not seen:
        return None
    scale = math.sqrt(math.comb(seen.total(), 2) * (in_order + out_of_order))
    tau = (in_order - out_of_order) / scale if scale else None
    return Cohesion(seen.total(), in_order, out_of_order, late, tau)
