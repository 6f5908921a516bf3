"""`calls`: every call for help, once each."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar

import numpy as np

from tidings.documents import Account
from tidings.facts.call import Call
from tidings.facts.calls import calls_of
from tidings.facts.shortlist import shortlisted
from tidings.facts.situation import Situation
from tidings.facts.stream import Stream
from tidings.progress import stage
from tidings.readers.reader import read
from tidings.result import Result
from tidings.spec import signature
from tidings.summarizers.default.lines import title_of
from tidings.summarizers.default.method import described
from tidings.summarizers.pool import Screen, gather
from tidings.summarizers.volume import volume
from tidings.text.units import Units

_MOST_READ = 20_000  # of the posts whose words look most like a call's


@dataclass(frozen=True)
class Calls(Result):
    """The register of calls for help. It is for those who answer them, so nothing in it is masked."""

    report: ClassVar[str] = "calls"

    signature: str
    calls: tuple[Call, ...]
    input: Account
    title: str | None = None  # names the event
    zone: str | None = None  # in which reports show times; None for UTC
    volume: tuple[tuple[datetime, int], ...] = field(default=(), repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            "title": self.title,
            "calls": [call.to_dict() for call in self.calls],
            "input": self.input.to_dict(),
        }


def calls(source: Any, title: str | None = None, **reading: Any) -> Calls:
    """Every call for help in `source`, once each and in time order. `reading` holds the options of `read`."""
    documents, times = gather(read(source, **reading), Screen(calls=_MOST_READ))
    stage("Reading calls")
    units, found = Units.of(documents), []
    if len(units):
        stream = Stream.of(units, shortlisted(units, np.arange(len(units)), calls=_MOST_READ))
        situation = Situation(stream, np.ones(len(stream), dtype=bool), np.zeros(len(stream), dtype=bool))
        found = [call for case in situation.cases for call in calls_of(case, stream)]
        title = title or title_of(situation)
    return Calls(
        signature("calls", **described(())),
        tuple(found),
        documents.account,
        title,
        reading.get("zone"),
        volume(times),
    )
