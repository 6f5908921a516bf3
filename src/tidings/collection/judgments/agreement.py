"""How far a collection's annotators agree. Rulings take no part: they are not independent answers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from tidings.collection.judgments.records import ANSWERS, COVERAGE, Judgment, standing
from tidings.collection.judgments.verdicts import Votes, votes_by_item
from tidings.result import Result
from tidings.spec import signature
from tidings.stats.agreement import cohen_kappa, krippendorff_alpha


@dataclass(frozen=True)
class PairAgreement:
    first: str
    second: str
    items: int
    agreed: int
    kappa: float


@dataclass(frozen=True)
class TaskAgreement:
    task: str
    items: int  # with two answers or more
    agreed: int
    disputed: int  # not agreed, and not yet settled
    alpha: float
    ordinal_alpha: float | None  # for coverage, where "partly" lies between the other answers
    pairs: Sequence[PairAgreement]


@dataclass(frozen=True)
class Agreement(Result):
    report = "judgments"

    tasks: Sequence[TaskAgreement]
    signature: str


def measure_agreement(history: Iterable[Judgment], event: str | None = None) -> Agreement:
    """Agreement on each task. `event` names the judgments' event in the signature."""
    shared = [votes for votes in votes_by_item(standing(history)).values() if len(votes.answers) > 1]
    by_task = {task: [votes for votes in shared if votes.answers[0].task == task] for task in ANSWERS}
    tasks = [_task(task, items) for task, items in by_task.items() if items]
    return Agreement(tasks, signature("agreement", event=event or "all"))


def _task(task: str, items: Sequence[Votes]) -> TaskAgreement:
    values = [[answer.value for answer in votes.answers] for votes in items]
    by_pair = defaultdict(list)
    for votes in items:
        for one, other in combinations(sorted(votes.answers, key=lambda answer: answer.annotator), 2):
            by_pair[one.annotator, other.annotator].append((one.value, other.value))
    return TaskAgreement(
        task,
        items=len(items),
        agreed=sum(not votes.divided for votes in items),
        disputed=sum(votes.verdict is None for votes in items),
        alpha=krippendorff_alpha(values, ANSWERS[task]),
        ordinal_alpha=krippendorff_alpha(values, ANSWERS[task], ordinal=True) if task == COVERAGE else None,
        pairs=[
            PairAgreement(*names, len(both), sum(one == other for one, other in both), cohen_kappa(both))
            for names, both in sorted(by_pair.items())
        ],
    )
