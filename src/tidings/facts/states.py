"""What a clause says is open or closed, ordered or lifted, or stands at some level."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from tidings.facts.lexicon import STATES, WEEKDAYS
from tidings.facts.words import Clause, Word, keys_of, senses, shape_of

LEVEL = "level"
_NOUN = "[wCnZHGl#Kdtbv]"
_ONLY_AFTER_A_VERB = ("safe", "running", "operating", "located", "online", "cut", "caught", "contained")
# Distances and durations say where and when.
_NO_LEVELS = (
    "km",
    "kilom",
    "mile",
    "block",
    "sec",
    "min",
    "hour",
    "hr",
    "day",
    "week",
    "month",
    "year",
    "time",
)
_PARTLY = frozenset(
    ["some", "most", "many", "several", "partial", "partially", "partly", "parts", "few", "only"]
)
_ORDERING = (
    "issued",
    "issues",
    "in effect",
    "in place",
    "in force",
    "imposed",
    "reinstated",
    "again",
    "new",
    "ordered",
)
_SERVICES = ("trains", "service", "services", "flights", "traffic", "lane", "lanes", "operations")
_WISHING = ("pray", "hope", "hoping", "wish")
# After these, a state is asked for or waited for.
_AWAITING = (
    r"demand\w*|urg(?:e[sd]?|ing)|wants?|ask\w*|try|trying|work(?:ing)? to|calls? for|wait\w*"
    r"|refus\w*|whether|when|once"
)
# What a cue is about, where it says so itself.
_IMPLIED = {
    "power": "without power|without electricity|lost power|no power|outages?|power outages|blackout",
    "evacuated": "can return|allowed to return|free to return",
    "leak": "leaking",
}
# Only a supply is "out", "down" or "back".
_SUPPLIES = (
    r"power|water|gas|suppl|internet|network|phone|mobil|cell|signal|servic|line|light|grid|communic|web"
    r"|site|system"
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
    members: frozenset[str] = frozenset()  # the first word of each name, if it holds for a list of places
    compounds: frozenset[tuple[str, str]] = frozenset()  # "bridge cafe", "Quill's car"
    ending: bool = False  # its word says that the other state came first: "reopened"
    gauged: bool = False  # a level in a physical unit, which may well fall
    firm: bool = True  # neither hearsay nor true of only some

    def is_about(self, earlier: "State") -> bool:
        """Whether both are states of one thing."""
        if self.axis != earlier.axis or (self.limit and earlier.limit and not self.limit & earlier.limit):
            return False
        mine, theirs = self.keys - earlier.words, earlier.keys - self.words
        if self.axis == LEVEL:
            shared = self.words & earlier.words
            if "need" in self.words ^ earlier.words:
                return False
            alike = len(shared) >= max(2, 0.75 * max(len(self.words), len(earlier.words)))
            alike = alike and not (self.subject and earlier.subject and self.subject != earlier.subject)
            return alike and self.subject | earlier.subject <= shared and not mine and not theirs
        if (mine and theirs) or not (self.subject and earlier.subject):
            return False
        if any(owner in earlier.words and thing not in earlier.words for owner, thing in self.compounds):
            return False  # the cafe by the bridge, or the missing woman's car
        if self.axis == "custody":  # there is one suspect, named or not
            return bool(self.subject & earlier.words or earlier.subject & self.words)
        if self.axis == "found":  # there are many missing
            return self.subject <= earlier.subject or bool(self.subject & earlier.subject & self.keys)
        if mine & self.subject and (self.axis != "order" or not earlier.keys or theirs):
            return False  # "schools are closed" still holds when one named school opens
        if earlier.subject <= self.words:
            # "Traffic resumes on Mill Bridge" is about the bridge; "a shelter opens at the school" is not.
            return bool(self.subject & earlier.words or self.ending) and bool(earlier.keys or not mine)
        named = bool(self.keys & earlier.keys) or not earlier.keys or self.axis == "order"
        return (
            named
            and self.subject <= earlier.words
            and not (self.axis != "order" and theirs & earlier.subject and not self.keys & self.subject)
        )


@cache
def _state_words() -> dict[str, list[tuple[str, int]]]:
    """Each word's rows and columns in STATES."""
    table: dict[str, list[tuple[str, int]]] = {}
    for axis, columns in STATES.items():
        for column, words in enumerate(columns):
            for word in words.split():
                table.setdefault(word.replace("_", " "), []).append((axis, column))
    return table


def is_order(word: Word) -> bool:
    return ("order", 0) in _state_words().get(word.text, ())


def find_states(clause: Clause) -> Iterator[State]:
    """The states that a clause asserts. Questions, forecasts and wishes assert none."""
    words, shape, table = clause.words, clause.shape, _state_words()
    cues = [at for at, word in enumerate(words) if word.text in table and _is_cue(clause, at)]
    if not cues or shape.endswith("?") or any(word.text.startswith(_WISHING) for word in words[: cues[0]]):
        return
    # An order is in force unless it is said to be over.
    ends = [at for at in cues if ("order", 2) in table[words[at].text]]
    cues = [at for at in cues if not is_order(words[at]) or not ends or _stays(clause, at, ends)]
    for at in cues[:8]:
        start, end = _reach(shape, at, [cue for cue in cues if abs(cue - at) > 1])
        lead = shape[start:at]
        infinitive = re.search(r"2x?$", lead) and not (is_order(words[at]) and lead.endswith("x2"))
        phrase = words[max(shape.rfind(mark, 0, at) for mark in ",:") + 1 : at]
        awaited = re.search(rf"\b(?:{_AWAITING})\b", " ".join(word.text for word in phrase))
        if "f" not in lead and "p" not in lead and not infinitive and not awaited:
            yield from _states_at(clause, start, at, end)


def _is_cue(clause: Clause, at: int) -> bool:
    """Whether a word that can name a state does so here."""
    word, before, after = clause.words[at], clause.kind(at - 1), clause.kind(at + 1)
    if is_order(word) or word.text.startswith("closure"):  # not "evacuation centre", nor "ALERT:"
        modifier = after in "wC#" and not clause.words[at + 1].text.endswith(("ed", "ing", "ns"))
        return word.kind != "g" and not modifier and not (at == 0 and after == ":")
    if word.text == "reopening":
        return before == "x"
    if word.text == "close":
        return before not in "xay"
    if word.text == "found":
        return before == "x" or any(
            w.text in ("safe", "alive", "dead") for w in clause.words[at + 1 : at + 2]
        )
    if word.text in _ONLY_AFTER_A_VERB:
        return before in "x!" and clause.words[at - 1].text not in ("be", "get", "stay")
    return word.kind != "g"


def _states_at(clause: Clause, start: int, at: int, end: int) -> Iterator[State]:
    words, shape, table = clause.words, clause.shape, _state_words()
    cue, said = words[at], {word.text for word in words[max(0, start - 1) : end]}
    about = [word for word in words[start:end] if word.text not in table or is_order(word)]
    implied = frozenset(sense for sense, cues in _IMPLIED.items() if re.fullmatch(cues, cue.text))
    limit = re.match(r"2[wGPH&,]+", shape[at + 1 : end])
    negated = "!" in shape[max(start, at - 3) : at] or "xF" in shape
    if re.search(r"!\+", shape[start:at]):
        return  # "no new closures" ends none
    # "Two roads are open" says nothing of a third, but a road with one lane open is no longer closed.
    counted = re.search(r"N(?![uZM])", shape[start:end]) and said.isdisjoint(["lane", "lanes"])
    firm = "h" not in shape[start:at] and not counted and said.isdisjoint(_PARTLY)
    # To speak of an order is not to say that it is back.
    firm = firm and not (is_order(cue) and said.isdisjoint(_ORDERING))
    rows = dict(table[cue.text])
    if "order" in rows:  # a cancelled warning is over; a cancelled train is not running
        own = re.search(r":[wC]+x*$", shape[start:at])  # "Flood warning: markets cancelled"
        ordered = bool(implied) or any(map(is_order, words[start + own.start() : end] if own else about))
        rows = {axis: column for axis, column in rows.items() if (axis == "order") == ordered}
    if not (implied or any(re.match(_SUPPLIES, word.sense) for word in about)):
        rows.pop("supply", None)
    for axis, column in rows.items():
        subject = about if axis == "order" else [w for w in _subject(clause, start, at, end) if w in about]
        if axis == "open" and len(senses(about, _NOUN)) > 1:  # trains on the Red Line are the Red Line
            subject = [w for w in subject if w.text not in _SERVICES] or [
                w for w in about if w.text not in _SERVICES
            ]
        if not (column and _is_of_another_time(clause, at, end)) and not (
            axis == "found" and (counted or "Z" in shape[start:at])
        ):
            yield State(
                axis,
                bool(column) != negated,
                _specific(senses(subject, _NOUN)) | implied,
                senses(about) | implied,
                keys_of(about),
                senses(words[at + 1 : at + 1 + limit.end()]) if limit else frozenset(),
                _members(words[start:end]),
                _compounds(words[start:end]),
                ending=column == 2 and not negated,
                firm=firm and (bool(column) or axis not in ("custody", "found")),  # these end for good
            )


def _is_of_another_time(clause: Clause, at: int, end: int) -> bool:
    """Such as "reopened soon", "reopens on Friday", "ends at 6am" and "opened in 1932"."""
    rest = clause.words[at + 1 : end + 1]
    if clause.shape.startswith("iY", at + 1) or any(w.kind == "f" and w.text != "until" for w in rest):
        return True
    timetabled = any(word.clock or word.text in (*WEEKDAYS, "next") for word in rest[:2])
    return timetabled and clause.words[at].text.endswith("s")


def _compounds(words: list[Word]) -> frozenset[tuple[str, str]]:
    pairs = (
        words[found.start() : found.end()] for found in re.finditer("[CwGZ][wG](?![CwG#l])", shape_of(words))
    )
    return frozenset(
        (owner.sense, thing.sense)
        for owner, thing in pairs
        if not thing.text.endswith(("ly", "ed", "ing")) and thing.text not in _SERVICES
    )


def _members(words: list[Word]) -> frozenset[str]:
    name = r"[Cw#l]{0,2}[Cn][#l]?"
    listed = re.search(rf"(?:{name},)*{name},?&a?{name}", shape_of(words))
    if not listed or any(word.text == "between" for word in words[: listed.start()]):
        return frozenset()
    keys = re.finditer(r"([Cn])[^,&]*", listed[0])
    return frozenset(words[listed.start() + key.start()].sense for key in keys)


def _specific(subject: frozenset[str]) -> frozenset[str]:
    """An "evacuation order" is an "evacuation", but a warning is not an order."""
    return subject - {"order"} or subject


def _stays(clause: Clause, at: int, ends: list[int]) -> bool:
    """Whether an order is said to be in force in a clause that also ends one."""
    apart = all(re.search(r"[,:&](?![&C])", clause.shape[min(at, end) : max(at, end) + 1]) for end in ends)
    return apart and any(word.text in _ORDERING for word in clause.words[max(0, at - 3) : at + 4])


def _reach(shape: str, at: int, others: list[int]) -> tuple[int, int]:
    """The words that go with one state: not its cause, its source or the clause's other states."""
    previous = max((other for other in others if other < at), default=at)
    following = min((other for other in others if other > at), default=at)
    start = 1 + max(
        shape.rfind("c", 0, max(at - 2, 0)),
        shape.rfind("S", 0, max(at - 1, 0)),
        *(shape.rfind(mark, previous, at) for mark in ",&:"),
    )
    end = min(at + found if (found := shape[at:].find(mark)) > 0 else len(shape) for mark in (*"cSf", ",&"))
    cut = max(shape.rfind(mark, at, following) for mark in ",&:")
    return start, min(end, cut) if cut > 0 else end


def _subject(clause: Clause, start: int, at: int, end: int) -> list[Word]:
    """The noun phrase that a state word is about: its object, or the one before it, or the one after."""
    start += clause.shape[start:at].rstrip(":xe").rfind(":") + 1
    # Of "the bridge at the mill", the thing is the bridge.
    runs = list(re.finditer(rf"(?<![io<2Ty])(?<![io<2Ty]a)(?<!{_NOUN}){_NOUN}+", clause.shape[start:at]))
    runs = [run for run in runs if run[0] != "n"]  # an age between commas
    if runs and not re.match(
        f"a{_NOUN}", clause.shape[at + 1 : end]
    ):  # not "a landslide has blocked the road"
        return clause.words[start + runs[-1].start() : start + runs[-1].end()]
    run = re.match(f"[oa:ex]*({_NOUN}+)", clause.shape[at + 1 : end])
    return clause.words[at + 1 + run.start(1) : at + 1 + run.end()] if run else []


def find_levels(clause: Clause, taken: set[int]) -> Iterator[State]:
    """Quantities that are no figure of the event: a river's height, a number of cases, a sum raised."""
    words, shape = clause.words, clause.shape
    quantities = [at for at, kind in enumerate(shape) if kind == "N"]
    for at in quantities[:8] if not shape.endswith("?") else ():
        number = words[at].number
        # The first number of "from 4 m to 3 m", and the second of "one of two".
        former = (clause.kind(at - 1) == "<" and "2" in shape[at:]) or shape[:at].endswith("No")
        if not number or number.vague or number.start in taken or former or re.search("[fp]", shape[:at]):
            continue
        unit = [words[at - 1]] if clause.kind(at - 1) == "$" else words[at + 1 : at + 2]
        unit = [
            word for word in unit if word.kind in "$u%HGP" or (word.kind == "w" and word.text.endswith("s"))
        ]
        if any(word.text.startswith(_NO_LEVELS) for word in unit) or not (
            unit or re.search(r"[rR][2i]?q*$", shape[:at])
        ):
            continue
        start, end = _reach(shape, at, [other for other in quantities if other != at])
        about = [word for word in words[start:end] if word.kind != "N" and not word.clock]
        measured = frozenset(word.sense for word in unit)
        firm = not re.search("[hf]", shape[start : end + 1])
        yield State(
            LEVEL,
            number.value,
            measured,
            senses(about) | measured,
            keys_of(about),
            gauged=clause.kind(at + 1) in "u%",
            firm=firm,
        )
