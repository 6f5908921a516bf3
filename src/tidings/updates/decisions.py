"""What an analyst has decided, with who and when. The log only grows: taking a decision back is one too."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal, get_args

from tidings.summarizers.brief import Comment

OnStatement = Literal["pin", "strike", "quote", "verify", "close", "reopen"]  # the last two on a call
OnValue = Literal["reject", "choose", "verify", "cite"]  # `cite` chooses the post that is quoted for it
OnAccount = Literal["trust", "mute"]
OnBrief = Literal["move", "note", "title", "words"]
# `keep` clears the alert on an overtaken decision. `undo` takes back its author's last, even a `withdraw`.
OnDecision = Literal["keep", "withdraw", "undo"]
Kind = Literal[OnStatement, OnValue, OnAccount, OnBrief, OnDecision]


@dataclass(frozen=True)
class Decision:
    kind: Kind
    author: str
    statement: int | None = None  # its row of the state; for a figure, a statement that gives the value
    subject: str | None = None  # a measure, an account, a section, a call's id, or a note's or title's words
    value: float | None = None  # a figure's size, the budget, another decision, or a displaced quote
    lines: Sequence[int] = ()  # the statements of the section `subject`, in their new order
    number: int = 0  # its place in the log, from 1
    time: str = ""
    latest: int = 0  # the number of the state's last row at that time

    @property
    def is_on_figure(self) -> bool:
        return self.kind in get_args(OnValue) and self.subject is not None


@dataclass(frozen=True)
class Decisions:
    log: tuple[Decision, ...]
    sent: int = 0  # how long the log was at the last handover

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

    def comments(self) -> tuple[Comment, ...]:
        """The notes, and the withdrawals of notes, that the reader has not had."""
        sent, notes = Decisions(self.log[: self.sent]).of("note"), self.of("note")
        worded = [(f"Withdrawn: {each.subject}", each) for each in sent if each not in notes]
        worded += [(str(each.subject), each) for each in notes if each not in sent]
        return tuple(Comment(text, each.author, datetime.fromisoformat(each.time)) for text, each in worded)

    @property
    def statements(self) -> list[int]:
        """The statements that must be read for these decisions to apply."""
        return sorted({each.statement for each in self.standing if each.statement is not None})

    @cached_property
    def accounts(self) -> dict[str | None, Decision]:
        """The latest decision on each account."""
        return {decision.subject: decision for decision in self.of("trust", "mute")}

    @cached_property
    def values(self) -> dict[tuple[str | None, float | None], Decision]:
        """The latest decision on each value of a measure. A measure has one chosen value at most."""
        last = {(each.subject, each.value): each for each in self.of("reject", "choose")}
        chosen = {each.subject: each for each in self.of("choose")}
        return {key: each for key, each in last.items() if each.kind == "reject" or each is chosen[key[0]]}


def authors_of(decisions: Iterable[Decision]) -> str | None:
    return ", ".join(dict.fromkeys(decision.author for decision in decisions)) or None
