"""Whether a later statement gives another number for the same thing."""

import re

from tidings.facts.count import CUMULATIVE, SAME_SHOCK, Count
from tidings.facts.statement import Statement
from tidings.facts.words import Word, senses, shape_of

_SAME_WORDING = 0.75  # shares of words in common
_LIKE_WORDING = 0.4
_FAR = 30  # times the other value, past which unlike wordings are of a part and of the whole


def recounts(old: Statement, new: Statement) -> bool:
    """Whether `new` revises a figure of `old`."""
    return any(
        _is_another_value(count, before, new, old) and _is_of_the_same(count, before, new, old)
        for count in new.counts[:20]
        for before in old.counts[:20]
        if count.measure == before.measure
    )


def _is_another_value(count: Count, before: Count, new: Statement, old: Statement) -> bool:
    if any(count.restates(other) for other in old.counts if count.vague >= other.vague):
        return False
    if not count.revised and any(other.size == before.size for other in new.counts if other is not count):
        return False
    if count.hedged > before.hedged or count.vague > before.vague:
        return False
    alike = old.overlap(new)
    if count.measure == "magnitude":  # another magnitude is another shock, unless it is close
        times = [_other_numbers(statement) for statement in (old, new)]
        close = abs(count.value - before.value) <= SAME_SHOCK and not (
            times[0] - times[1] and times[1] - times[0]
        )
        return count.revised or (close and alike >= _LIKE_WORDING / 2)
    if count.size < before.size and count.measure in CUMULATIVE:
        return (
            count.revised
            or alike >= _SAME_WORDING
            or (new.attributed and (before.hedged or alike >= _LIKE_WORDING))
        )
    return count.total or alike >= _LIKE_WORDING or count.size <= _FAR * max(before.size, 5)


def _other_numbers(statement: Statement) -> set[str]:
    """The times, depths and distances that tell one shock from another."""
    counted = {count.start for count in statement.counts}
    return {word.sense for word in statement.words if word.number and word.start not in counted}


def _is_of_the_same(count: Count, before: Count, new: Statement, old: Statement) -> bool:
    here, there = count.setting, before.setting
    if here.past or there.past or here.further != there.further or _other_years(count, before, new, old):
        return False
    if here.hazards and there.hazards and not here.hazards & there.hazards:
        return False
    if count.group != before.group and (count.group or before.group != "bodies"):
        return False
    mine, theirs = old.lacks(here.names), new.lacks(there.names)
    shared = len(mine) < len(here.names) or len(theirs) < len(there.names)
    my_places, their_places = mine & here.places, theirs & there.places
    if (my_places and their_places) or (mine and theirs and not shared) or _rival_names(old, new):
        return False
    if (here.local and (mine or not there.local)) or (there.local and (theirs or not here.local)):
        return False
    if count.size < before.size and not count.revised:
        return not my_places and not (before.total and here.places and not count.total and not shared)
    # Where only one of them names a place, it may be a part of the other's.
    if their_places and not shared:
        return count.total and not here.wide
    return not (my_places and there.wide)


def _other_years(count: Count, before: Count, new: Statement, old: Statement) -> bool:
    """A year that only one statement gives dates another event, unless it is part of a full date."""
    dated = count.setting.year is None or before.setting.year is None
    return count.setting.year != before.setting.year and not (dated and "mn,Y" in new.shape + old.shape)


def _rival_names(old: Statement, new: Statement) -> bool:
    """Whether one word comes with different names or labels: North Ward and South Ward, Ward 3 and Ward 4."""

    def qualified(statement: Statement) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for match in re.finditer(r"(?=(C[C#l]|[#lC]n|ZC))", statement.shape):
            first, second = statement.words[match.start() : match.start() + 2]
            head, name = (second, first) if first.kind == "C" and second.kind != "n" else (first, second)
            if not name.clock:
                found.setdefault(head.sense, set()).add(name.sense)
        return found

    mine, theirs = qualified(new), qualified(old)
    return any(not (mine[head] & old.content or theirs[head] & new.content) for head in mine.keys() & theirs)


def renumbers(old: Statement, new: Statement) -> bool:
    """Whether `new` has the wording of `old`, or of one of its sentences, with another quantity.

    This needs no knowledge of the language. A word is its first letters, since numbers inflect nouns.
    """
    if "N" not in old.shape or "N" not in new.shape or (old.counts and new.counts):
        return False
    if senses(new.words, "C") - old.content and senses(old.words, "C") - new.content:
        return False  # one form, filled in for two places
    mine, theirs = _frames(new), _frames(old)
    return any(mine[frame] != theirs[frame] for frame in mine.keys() & theirs)


def _frames(statement: Statement) -> dict[tuple[str, ...], list[str]]:
    def said(words: list[Word]) -> list[Word]:
        return [word for word in words if word.kind not in ".,:@eq" and not word.clock]

    sentences = [said(clause.words) for clause in statement.clauses if "N" in clause.shape]
    # On its own, a short sentence may be about anything that the rest of the text names.
    parts = [said(statement.words), *(words for words in sentences if len(words) > 5)]
    return {
        tuple("" if word.kind == "N" else _opening(word) for word in words): [
            word.sense for word in words if word.kind == "N"
        ]
        for words in parts
        if re.search(r"N[^N]|[^N]{2}", shape_of(words))  # more than a label and its number
    }


def _opening(word: Word) -> str:
    return word.sense if word.kind in "CngY" else word.sense[:6]
