"""`calls`: every call for help, once each."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar

from tidings.documents import Account
from tidings.facts.call import Call
from tidings.result import Result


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
