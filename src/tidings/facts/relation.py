"""Whether one statement repeats, replaces or adds to another, from their words alone."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tidings.facts.counts import CUMULATIVE, Count
from tidings.facts.lexicon import STATES
from tidings.facts.statement import Clause, Statement
from tidings.facts.states import CONTENT, find_states, keys_of, senses


class Change(NamedTuple):
    """One way in which a later statement contradicts an earlier one."""

    kind: str  # "count", "number", "state" or "denial"
    final: bool = False  # its words show that it is the later one, whatever the clock says


def changes(old: Statement, new: Statement) -> Iterator[Change]:
    """Every way in which `new` would make `old` out of date."""
    if any(revises(count, before, new, old) for count in new.counts for before in old.counts):
        yield Change("count")
    if _renumbers(old, new):
        yield Change("number")
    for before in old.states:
        about = [state for state in new.states if state.is_about(before) and not state.hedged]
        unchanged = any(state.value == before.value for state in about)
        if not unchanged and not any(
            other.value == state.value and other.is_about(state) for state in about for other in old.states
        ):
            yield from (
                Change("state" if state.axis in STATES else "number", state.ending) for state in about
            )
    if _denies(new, old):
        yield Change("denial", final=is_debunk(new) or "h" in old.shape)
    elif _denies(old, new) and "h" not in new.shape and not any(c.shape.endswith("?") for c in new.clauses):
        if not is_debunk(old) or new.attributed or any(word.text == "now" for word in new.words):
            yield Change("state")


def is_debunk(statement: Statement) -> bool:
    """Whether it speaks of a falsehood or a rumour."""
    return "F" in statement.shape or any(word.text.startswith("rumo") for word in statement.words)


def overlap(old: Statement, new: Statement) -> float:
    """The share of their words, numbers aside, that two statements have in common."""
    first, second = (senses(s.words, CONTENT.replace("N", "")) for s in (old, new))
    return len(first & second) / max(len(first | second), 1)


def revises(count: Count, before: Count, new: Statement, old: Statement) -> bool:
    """Whether a count is another value for what an earlier one counted."""
    if count.measure != before.measure or count.restates(before) or before.restates(count):
        return False
    if any(c.measure == count.measure and c.restates(before) for c in new.counts) and not count.revised:
        return False
    if any(c.measure == count.measure and c.restates(count) for c in old.counts):
        return False
    alike = overlap(old, new)
    if count.past or before.past or count.year != before.year or not _same_scope(count, before, new, old):
        return False
    if count.vague and not (before.vague and count.value > before.value):
        return False
    if count.hedged and not before.hedged:
        return False
    if count.measure == "magnitude":  # another magnitude is another shock, unless it is close
        close = abs(count.value - before.value) <= 0.55
        return count.revised or (close and alike >= 0.4 and not any(map(is_aftershock, (old, new))))
    if count.size < before.size and count.measure in CUMULATIVE:
        return count.revised or before.hedged or alike >= 0.75 or (new.attributed and alike >= 0.4)
    return True


def is_aftershock(statement: Statement) -> bool:
    words = {word.text for word in statement.words}
    return not words.isdisjoint(("aftershock", "aftershocks", "another", "second", "new", "fresh", "réplica"))


def _same_scope(count: Count, before: Count, new: Statement, old: Statement) -> bool:
    if count.hazards and before.hazards and not count.hazards & before.hazards:
        return False
    if count.group != before.group and (count.group or before.group != "bodies"):
        return False
    mine, theirs = _unmentioned(count.names, old), _unmentioned(before.names, new)
    shared = len(mine) < len(count.names) or len(theirs) < len(before.names)
    if mine & count.places and theirs & before.places:
        return False
    if (mine and theirs and not shared) or _rival_names(old, new):
        return False
    if (count.local and (mine or not before.local)) or (before.local and (theirs or not count.local)):
        return False
    if count.size < before.size and not count.revised:
        return not mine & count.places and count.total >= (before.total and bool(count.places))
    # Where only one of them names a place, it may be a part of the other's.
    if theirs & before.places and not shared:
        return count.total and not count.wide
    return not (mine & count.places and before.wide)


def _unmentioned(names: frozenset[str], statement: Statement) -> set[str]:
    """The names that a text lacks. "Italy" and "Italian" are one name."""
    text = statement.text.lower()
    return {name for name in names if name[: max(4, len(name) - 3)] not in text}


def _rival_names(old: Statement, new: Statement) -> bool:
    """Whether one word comes with different names or labels: North Ward and South Ward, Ward 3 and Ward 4."""

    def pairs(statement: Statement) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for match in re.finditer(r"(?=(C[C#l]|[#lC]n|ZC))", statement.shape):
            first, second = statement.words[match.start() : match.start() + 2]
            head, name = (second, first) if first.kind == "C" and second.kind != "n" else (first, second)
            found.setdefault(head.sense, set()).add(name.sense)
        return found

    first, second = pairs(old), pairs(new)
    return any(
        not (first[head] & new.content or second[head] & old.content) for head in first.keys() & second.keys()
    )


def _renumbers(old: Statement, new: Statement) -> bool:
    """The same wording with another quantity, in any language."""

    def frames(statement: Statement) -> dict[tuple[str, ...], list[str]]:
        said = [word for word in statement.words if word.kind not in ".,:@geq"]
        parts = [said] + [
            [word for word in clause.words if word in said] for clause in statement.clauses[:20]
        ]
        return {
            tuple(
                "" if word.kind == "N" else word.sense[:6]
                for word in words
                if word.kind != "n" or not _is_time(word.text, statement, word.start, word.end)
            ): [w.sense for w in words if w.kind == "N"]
            for words in (parts if len(parts) > 2 else parts[:1])
            if sum(word.kind != "N" for word in words) >= (1 if words is said else 4)
        }

    if "N" not in old.shape or "N" not in new.shape or (old.counts and new.counts):
        return False
    first, second = frames(old), frames(new)
    return any(first[frame] != second[frame] for frame in first.keys() & second.keys())


def _is_time(_: str, statement: Statement, start: int, end: int) -> bool:
    """Whether a number is part of the time of day at which a reading was taken."""
    return bool(re.search(r"\d:\d\d|\d ?[ap]\.?m\b", statement.text[max(0, start - 3) : end + 4].lower()))


def _denies(denial: Statement, claim: Statement) -> bool:
    """Whether one statement says that what the other asserts is not so."""
    for clause in denial.clauses:
        for denied, core in _denied(clause, denial):
            for asserted in claim.clauses:
                if re.search(r"[!F?f]", asserted.shape) or not core <= asserted.content:
                    continue
                keys = keys_of(clause.words) & denied
                rivals = keys_of(asserted.words) - denial.content
                shared = denied & asserted.content
                covers = len(shared) >= 0.6 * len(denied) and (
                    keys or len(shared) >= 0.5 * len(asserted.content)
                )
                if len(shared) >= 2 and covers and keys <= claim.content and not (rivals and not keys):
                    return True
    return False


def _denied(clause: Clause, statement: Statement) -> Iterator[tuple[frozenset[str], frozenset[str]]]:
    """What a clause denies: all its words, and the ones that a claim must hold."""
    shape, words = clause.shape, clause.words
    if shape.endswith("?") or any(word.text in ("i", "we", "you", "my") for word in words[:3]):
        return
    if "F" in shape and "!" not in shape:
        if clause.content:
            yield clause.content, frozenset()
        elif not re.search("[!]", statement.shape):  # "The dam has burst? False."
            yield statement.content, frozenset()
    for match in re.finditer(rf"![xyaSeho]{{0,4}}([{CONTENT}])", shape):
        start = max(shape.rfind(mark, 0, match.start()) for mark in ",:c") + 1
        end = match.end() + re.search(r"[,:c&]|$", shape[match.end() :]).start()  # type: ignore[union-attr]
        if "f" not in shape[start:end] and not words[match.start()].text.startswith(("don", "can")):
            subject = senses(words[start : match.start()][-3:])
            yield senses(words[start:end]), subject | {words[match.start(1)].sense}


def repeats(new: Statement, read: Sequence[Statement]) -> bool:
    """Whether every clause of `new` says only what one of the statements in `read` has said."""
    if any(old.text == new.text for old in read):
        return True
    clauses = [clause for clause in new.clauses if clause.content]
    return (
        bool(clauses)
        and new.whole
        and all(any(_covers(old, clause, new) for old in read) for clause in clauses)
    )


def _covers(old: Statement, clause: Clause, new: Statement) -> bool:
    start, end = clause.words[0].start, clause.words[-1].end
    counts = [count for count in new.counts if start <= count.start < end]
    for count in counts:
        if not any(
            c.measure == count.measure and count.restates(c) and c.hedged <= count.hedged for c in old.counts
        ):
            return False
    told = {word.sense for word in old.words}
    spans = {count.start for count in counts}
    fresh = [w for w in clause.words if w.kind in CONTENT and w.sense not in told and w.start not in spans]
    states = list(find_states(clause.words)) if fresh or "K" in clause.shape else []
    agreed = [any(s.value == o.value and s.is_about(o) for o in old.states) for s in states]
    if states and all(agreed):
        fresh = [word for word in fresh if word.kind != "K"]
    if counts:
        # A toll is told in many words. Naming its event, or one loose word, adds nothing to it.
        scoped = any(c.names or c.local for c in old.counts) or any(c.local for c in counts)
        fresh = [
            w
            for w in fresh
            if w.kind not in "dvbtMA" + "Z" * all(not c.hazards for c in old.counts) + "C" * (not scoped)
            or (w.kind in "dvbt" and all(c.measure != w.sense for c in counts))
        ]
        fresh = [w for w in fresh if not (w.kind == "C" and not _unmentioned(frozenset([w.text]), old))]
        if len(fresh) == 1 and fresh[0].kind == "w":
            fresh = []
    if fresh:
        return False
    closest = max(old.clauses, key=lambda other: len(other.content & clause.content), default=clause)
    if counts:
        return ("!" in clause.shape) <= ("!" in old.shape)
    # The same words may be denied, doubted, forecast or put in another order.
    mood = [{kind for kind in c.shape if kind in "!Ff?"} for c in (closest, clause)]
    numbers = [
        [word.sense for word in c.words if word.kind in "Nn" and word.sense in clause.content]
        for c in (closest, clause)
    ]
    return (
        (mood[0] == mood[1] or (bool(states) and all(agreed)))
        and ("h" in closest.shape) <= ("h" in clause.shape)
        and (numbers[0] == numbers[1] or sorted(numbers[0]) != sorted(numbers[1]))
        and len(clause.content & closest.content) >= 0.5 * len(clause.content)
    )
