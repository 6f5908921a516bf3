"""The ways in which a later statement makes an earlier one out of date, from their words alone."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from tidings.facts.denials import denies
from tidings.facts.recounts import recounts, renumbers
from tidings.facts.statement import Statement


class Change(NamedTuple):
    """One contradiction."""

    kind: Literal["figure", "quantity", "state", "denial"]
    final: bool = False  # its words show that it is the later one, whatever the clock says


def changes(old: Statement, new: Statement) -> Iterator[Change]:
    """Every way in which `new` would replace `old`."""
    if old.text == new.text:
        return
    if recounts(old, new):
        yield Change("figure")
    if renumbers(old, new):
        yield Change("quantity")
    for before in old.states:
        about = [state for state in new.states if state.is_about(before)]
        # Either text may tell of both states: "closed at noon, open again now".
        retold = any(
            other.value == state.value and other.is_about(state) for state in about for other in old.states
        )
        if not retold and all(state.value != before.value for state in about):
            yield from (Change("state", state.ending) for state in about if state.firm)
    if denies(new, old):
        yield Change("denial", final=new.debunks or "h" in old.shape)
    elif denies(old, new) and "h" not in new.shape and (not old.debunks or new.attributed or new.has("now")):
        yield Change("state")
