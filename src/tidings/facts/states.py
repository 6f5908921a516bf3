"""What a clause says is open or closed, ordered or lifted, or stands at some level."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from tidings.facts.lexicon import STATES
from tidings.facts.words import Clause, Word, keys_of, senses

LEVEL = "level"
_NOUN = "[wCnZHGl#Kdtbv]"
# States of whoever or whatever the story is about, which need not be named again.
_GENERAL = ("order", "custody")
_PARTLY = frozenset(["some", "most", "many", "several", "partial", "partially", "partly", "parts", "few"])
_ORDERING = ("issued", "issues", "in effect", "in place", "in force", "imposed", "reinstated", "again", "new", "ordered")
_OF_POWER = (
    "without power",
    "without electricity",
    "lost power",
    "no power",
    "outage",
    "outages",
    "blackout",
)


@dataclass(frozen=True, slots=True)
class State:
    """One thing's state."""

    axis: str  # a row of STATES, or LEVEL
    value: float  # 0 while the trouble lasts and 1 once it is over, or the level
    subject: frozenset[str]  # the words for the thing, or a level's unit
    words: frozenset[str]  # those, and the others that are about it
    keys: frozenset[str]  # the names and labels among them
    limit: frozenset[str] = frozenset()  # whom it holds for: "closed to lorries"
    ending: bool = False  # its word says that the other state came first: "reopened"
    firm: bool = True  # neither hearsay nor true of only some

    def is_about(self, earlier: "State") -> bool:
        """Whether both are states of one thing."""
        if self.axis != earlier.axis or (self.limit and earlier.limit and not self.limit & earlier.limit):
            return False
        mine, theirs = self.keys - earlier.words, earlier.keys - self.words
        if self.axis == LEVEL:
            shared = self.words & earlier.words
            alike = len(shared) >= max(2, 0.75 * max(len(self.words), len(earlier.words)))
            return alike and self.subject | earlier.subject <= shared and not mine and not theirs
        if (mine and theirs) or not (self.subject and earlier.subject):
            return False
        if earlier.subject <= self.words:
            if not self.subject & earlier.words:  # "traffic resumes on Mill Bridge"
                return self.ending and not self.keys & self.subject
            # "Schools are closed" still holds when one named school opens.
            return bool(earlier.keys) or not mine or self.axis == "custody"
        named = bool(self.keys) or not earlier.keys or self.axis in _GENERAL
        return named and self.subject <= earlier.words and not (earlier.keys & earlier.subject and mine)


@cache
def _state_words() -> dict[str, list[tuple[str, int]]]:
    """Each word's rows and columns in STATES."""
    table: dict[str, list[tuple[str, int]]] = {}
    for axis, columns in STATES.items():
        for column, words in enumerate(columns):
            for word in words.split():
                table.setdefault(word.replace("_", " "), []).append((axis, column))
    return table


def _is_order(word: Word) -> bool:
    return ("order", 0) in _state_words().get(word.text, ())


def find_states(clause: Clause) -> Iterator[State]:
    """The states that a clause asserts. Questions, forecasts and wishes assert none."""
    words, shape, table = clause.words, clause.shape, _state_words()
    cues = [at for at, word in enumerate(words) if word.text in table and word.kind != "g"]
    if shape.endswith("?") or not cues:
        return
    # An order is in force unless it is said to be over.
    for end in [at for at in cues if ("order", 2) in table[words[at].text]]:
        cues = [at for at in cues if not _is_order(words[at]) or _apart(shape, at, end)]
    for at in cues:
        start, end = _reach(shape, at, [cue for cue in cues if abs(cue - at) > 1])
        lead, cue = shape[start:at], words[at]
        ordered = _is_order(cue) and lead.endswith("x2")
        coming = any(word.kind == "f" and word.text != "until" for word in words[at + 1 : end + 1])
        if re.search(r"[fp]", lead) or (re.search(r"2x?$", lead) and not ordered):
            continue
        about = [word for word in words[start:end] if word.text not in table or _is_order(word)]
        implied = frozenset(["power"] if cue.text in _OF_POWER else [])
        limit = re.match(r"2[wGPH&,]+", shape[at + 1 : end])
        negated = "!" in lead[-3:] or "F" in shape
        firm = "h" not in lead and "N" not in shape[start:end].replace("Nu", "").replace("NZ", "").replace(
            "NM", ""
        )
        firm = firm and _PARTLY.isdisjoint([word.text for word in words[start:end]])
        if _is_order(cue):  # to speak of an order is not to say that it is back
            firm = firm and any(word.text in _ORDERING for word in words[max(0, start - 1) : end])
        for axis, column in table[cue.text]:
            if (
                (axis == "order") != any(map(_is_order, about))
                and (column or axis == "open")
                and "order" in dict(table[cue.text])
            ):
                continue  # a cancelled warning is over; a cancelled train is not running
            if column and coming:
                continue
            subject = (
                about if axis == "order" else [w for w in _subject(clause, start, at, end) if w in about]
            )
            yield State(
                axis,
                bool(column) != negated,
                _specific(senses(subject, _NOUN)) | implied,
                senses(about) | implied,
                keys_of(about),
                senses(words[at + 1 : at + 1 + limit.end()]) if limit else frozenset(),
                column == 2 and not negated,
                firm,
            )


def _specific(subject: frozenset[str]) -> frozenset[str]:
    """An "evacuation order" is an "evacuation", but a warning is not an order."""
    return subject - {"order"} or subject


def _apart(shape: str, first: int, second: int) -> bool:
    """Whether two words are in different phrases. The commas of a list of names part nothing."""
    return bool(re.search(r"[,:&](?![&C])|c", shape[min(first, second) : max(first, second) + 1]))


def _reach(shape: str, at: int, others: list[int]) -> tuple[int, int]:
    """The words that go with one state: not its cause, its source or the clause's other states."""
    previous = max((other for other in others if other < at), default=at)
    following = min((other for other in others if other > at), default=at)
    start = 1 + max(
        shape.rfind("c", 0, max(at - 2, 0)),
        shape.rfind("S", 0, max(at - 1, 0)),
        *(shape.rfind(mark, previous, at) for mark in ",&:"),
    )
    end = min(at + found if (found := shape[at:].find(mark)) > 0 else len(shape) for mark in "cSf")
    cut = max(shape.rfind(mark, at, following) for mark in ",&:")
    return start, min(end, cut) if cut > 0 else end


def _subject(clause: Clause, start: int, at: int, end: int) -> list[Word]:
    """The noun phrase that a state word is about: the one before it if there is one, else the one after."""
    start += clause.shape[start:at].rstrip(":xe").rfind(":") + 1
    # Of "the bridge at the mill", the thing is the bridge.
    runs = list(re.finditer(rf"(?<![io<2Ty])(?<![io<2Ty]a)(?<!{_NOUN}){_NOUN}+", clause.shape[start:at]))
    if runs:
        return clause.words[start + runs[-1].start() : start + runs[-1].end()]
    run = re.search(f"{_NOUN}+", clause.shape[at + 1 : end])
    return clause.words[at + 1 + run.start() : at + 1 + run.end()] if run else []


def find_levels(clause: Clause, taken: set[int]) -> Iterator[State]:
    """Quantities that are no figure of the event: a river's height, a number of cases, a sum raised."""
    words, shape = clause.words, clause.shape
    quantities = [at for at, kind in enumerate(shape) if kind == "N"]
    for at in quantities[:8]:
        number = words[at].number
        left = clause.kind(at - 1) == "<" and "2" in shape[at:]  # from 4 m to 3 m
        if (
            not number
            or number.vague
            or number.start in taken
            or left
            or "f" in shape[:at]
            or shape[-1] == "?"
        ):
            continue
        unit = [words[at - 1]] if clause.kind(at - 1) == "$" else words[at + 1 : at + 2]
        unit = [word for word in unit if word.kind in "$uw%HGPA"]
        if unit or re.search(r"[rR][2i]?q*$", shape[:at]):
            start, end = _reach(shape, at, [other for other in quantities if other != at])
            about = [word for word in words[start:end] if word.kind != "N"]
            measured = frozenset(word.sense for word in unit)
            keys = keys_of([word for word in about if not word.clock])
            about = [word for word in about if not word.clock]
            yield State(LEVEL, number.value, measured, senses(about) | measured, keys)
