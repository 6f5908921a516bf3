"""The ways in which a later statement makes an earlier one out of date, from their words alone."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from tidings.facts.denials import denied
from tidings.facts.lexicon import WEEKDAYS
from tidings.facts.recounts import recounts, renumbers
from tidings.facts.statement import Statement
from tidings.facts.states import LEVEL, State
from tidings.facts.words import keys_of

_LIKE_WORDING = 0.5
_SAME_WORDING = 0.7


class Change(NamedTuple):
    """One contradiction."""

    kind: Literal["figure", "quantity", "state", "denial"]
    final: bool = False  # its words show that it is the later one, whatever the clock says


def changes(old: Statement, new: Statement) -> Iterator[Change]:
    """Every way in which `new` would replace `old`."""
    if old.text == new.text:
        return
    apart = _of_other_days(old, new)
    if not apart and recounts(old, new):
        yield Change("figure")
    apart = apart or (old.casual and new.casual)  # what I gave is not what you gave
    if not apart and renumbers(old, new):
        yield Change("quantity")
    if new.casual and old.overlap(new) < _LIKE_WORDING:
        return
    for before in old.states:
        # An order that is lifted for one of three places still holds for the others.
        if (apart and before.axis == LEVEL) or before.members > before.members & new.content > set():
            continue
        about = [state for state in new.states if state.is_about(before)]
        # Either text may tell of both states: "closed at noon, open again now".
        retold = any(other.value == s.value and other.is_about(s) for s in about for other in old.states)
        if not retold and all(state.value != before.value for state in about):
            firm = [state for state in about if state.firm and _same_place(state, before, new, old)]
            yield from (Change("state", state.ending) for state in firm)
    if denied(new, old):
        yield Change("denial", final=new.debunks or "h" in old.shape)
    elif "h" not in new.shape and (not old.debunks or new.attributed or new.has("now")):
        affirmed = denied(old, new)
        whole = any(len(affirmed) >= _SAME_WORDING * len(clause.content) > 0 for clause in new.clauses)
        if whole and not old.casual and (new.attributed or old.overlap(new) >= _LIKE_WORDING):
            yield Change("state")


def _of_other_days(old: Statement, new: Statement) -> bool:
    """Whether each tells what happened on its own day, as against the day on which a total was given."""

    def days(statement: Statement) -> set[str]:
        if re.search(r"[rRtT]", statement.shape) or statement.has("now", "so far", "since"):
            return set()
        dated = pairwise(statement.words[: (statement.shape + "S").find("S", statement.shape.find("N"))])
        return {day.text for on, day in dated if on.text == "on" and day.text in WEEKDAYS}

    mine, theirs = days(new), days(old)
    return bool(mine and theirs) and mine.isdisjoint(theirs)


def _same_place(state: State, before: State, new: Statement, old: Statement) -> bool:
    """States that share no name may be placed by the rest of their texts."""
    if state.axis == LEVEL:
        if any(count.measure == "magnitude" for count in new.counts):
            return False  # the depth of another shock
        needed = _LIKE_WORDING if state.value > before.value else _SAME_WORDING
        if not (state.gauged and state.keys) and old.overlap(new) < needed:
            return False
    if state.keys & before.keys or state.axis == "custody":
        return True
    keys = keys_of(new.words)
    mine, theirs = keys - old.content, keys_of(old.words) - new.content
    return not mine or (not theirs and (mine != keys or old.overlap(new) >= _LIKE_WORDING))
