"""What an analyst has decided, with who and when. The log only grows: taking a decision back is one too."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Literal

from tidings.documents import iso_time
from tidings.summarizers.brief import Comment

Kind = Literal[
    "pin", "strike", "quote", "verify",  # a statement; `verify` also a figure's value
    "reject", "choose",  # a figure's value
    "trust", "mute",  # an account
    "close", "reopen",  # a call for help
    "keep",  # another decision, though a later post overtakes it
    "move", "note", "title", "words",
    "withdraw", "undo",  # another decision. `undo` steps back past an `undo`, and takes back a `withdraw`
]  # fmt: skip


@dataclass(frozen=True)
class Decision:
    kind: Kind
    author: str
    statement: int | None = None  # its row of the state; for a figure, a statement that gives the value
    subject: str | None = None  # a measure, an account, a section, or the words of a note or title
    value: float | None = None  # a figure's size, the budget, or the number of another decision
    lines: Sequence[int] = ()  # the statements of the section `subject`, in their new order
    number: int = 0
    time: str = ""
    latest: int = 0  # the state's last statement at that time

    @property
    def is_on_figure(self) -> bool:
        return self.kind in ("reject", "choose", "verify") and self.subject is not None


@dataclass(frozen=True)
class Decisions:
    log: tuple[Decision, ...] = ()

    @classmethod
    def stored(cls, database: sqlite3.Connection) -> "Decisions":
        rows = database.execute(
            "SELECT kind, author, statement, subject, value, lines, number, time, latest "
            "FROM decisions ORDER BY number"
        )
        log = (Decision(*row) for row in rows)
        return cls(tuple(replace(each, lines=tuple(json.loads(str(each.lines)))) for each in log))

    def add(self, database: sqlite3.Connection, decision: Decision, latest: int) -> "Decisions":
        now = iso_time(datetime.now(UTC).replace(microsecond=0))
        decision = replace(decision, number=len(self.log) + 1, time=str(now), latest=latest)
        row: list[Any] = [json.dumps(each) if isinstance(each, tuple) else each for each in astuple(decision)]
        database.execute("INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        return Decisions((*self.log, decision))

    @cached_property
    def standing(self) -> tuple[Decision, ...]:
        """Those that nobody has taken back, oldest first."""
        taken_back, standing = set[float | None](), []
        for decision in reversed(self.log):
            if decision.number not in taken_back:
                standing.append(decision)
                if decision.kind in ("withdraw", "undo"):
                    taken_back.add(decision.value)
        return tuple(reversed(standing))

    def of(self, *kinds: Kind) -> list[Decision]:
        return [decision for decision in self.standing if decision.kind in kinds]

    def last(self, kind: Kind) -> Decision | None:
        return next(reversed(self.of(kind)), None)

    def to_undo(self, author: str) -> Decision | None:
        own = (each for each in reversed(self.standing) if each.author == author and each.kind != "undo")
        return next(own, None)

    def comments(self, after: int = 0) -> tuple[Comment, ...]:
        """The notes that were written after so many decisions."""
        notes = (each for each in self.of("note") if each.number > after)
        return tuple(
            Comment(str(each.subject), each.author, datetime.fromisoformat(each.time)) for each in notes
        )

    @property
    def statements(self) -> list[int]:
        """The statements that must be read for these decisions to apply."""
        return sorted({*(each.statement for each in self.standing if each.statement is not None)})

    @cached_property
    def accounts(self) -> dict[str | None, Decision]:
        """The last word on each account."""
        return {decision.subject: decision for decision in self.of("trust", "mute")}

    @cached_property
    def values(self) -> dict[tuple[str | None, float | None], Decision]:
        """The last word on each value of a measure. A measure has one chosen value at most."""
        last = {(each.subject, each.value): each for each in self.of("reject", "choose")}
        chosen = {each.subject: each for each in self.of("choose")}
        return {key: each for key, each in last.items() if each.kind == "reject" or each is chosen[key[0]]}
