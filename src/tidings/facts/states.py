"""What a clause says is open or closed, ordered or lifted, so or not so, or stands at some level."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from tidings.facts.lexicon import STATES
from tidings.facts.words import Word

CONTENT = "wCnNYZHGzudvbtMAl#mKO"  # the kinds of word that carry a fact
_KEYS = "Cnm"
_DIRECTIONS = frozenset("north south east west northbound southbound eastbound westbound upper lower".split())  # noqa: SIM905
# Nouns that stand for whoever or whatever the story is about, so that a name need not come with them.
_GENERAL = frozenset(["order", "custody"])


@dataclass(frozen=True, slots=True)
class State:
    """One thing's state."""

    axis: str  # a row of STATES, or the unit of a level
    value: float  # 0 while the trouble lasts and 1 once it is over, or the level
    subject: frozenset[str]  # the words for the thing
    words: frozenset[str]  # those, and the others that are about it
    keys: frozenset[str]  # the names and labels among them
    limit: frozenset[str] = frozenset()  # whom it holds for: "closed to lorries"
    ending: bool = False  # the word itself says that the other state came first: "reopened"
    hedged: bool = False

    def is_about(self, earlier: "State") -> bool:
        """Whether both are states of one thing."""
        if self.axis != earlier.axis or not (self.subject and earlier.subject):
            return False
        if self.limit and earlier.limit and not self.limit & earlier.limit:
            return False
        mine, theirs = self.keys - earlier.words, earlier.keys - self.words
        if self.axis not in STATES:
            shared = len(self.words & earlier.words)
            return (
                not mine and not theirs and shared >= max(1, 0.75 * max(len(self.words), len(earlier.words)))
            )
        if mine and theirs:
            return False
        if earlier.subject <= self.words:
            # "Schools are closed" still holds when one named school opens.
            return not (self.keys & self.subject) - earlier.words or bool(earlier.keys)
        named = bool(self.keys) or not earlier.keys or self.axis in _GENERAL
        return named and self.subject <= earlier.words and not (earlier.keys & earlier.subject and mine)


@cache
def _state_words() -> dict[str, list[tuple[str, int, bool]]]:
    table: dict[str, list[tuple[str, int, bool]]] = {}
    for axis, columns in STATES.items():
        for column, words in enumerate(columns):
            for word in words.split():
                table.setdefault(word.replace("_", " "), []).append((axis, min(column, 1), column == 2))
    return table


def senses(words: list[Word], kinds: str = CONTENT) -> frozenset[str]:
    return frozenset([word.sense for word in words if word.kind in kinds])


def keys_of(words: list[Word]) -> frozenset[str]:
    return frozenset([word.sense for word in words if word.kind in _KEYS or word.text in _DIRECTIONS])


def find_states(words: list[Word]) -> Iterator[State]:
    """The states that a clause asserts. Questions, forecasts and wishes assert none."""
    shape = "".join([word.kind for word in words])
    if shape.endswith("?"):
        return
    table = _state_words()
    cues = [at for at, word in enumerate(words) if word.text in table and word.kind not in "gC"]
    # An order is in force unless the clause says that it is over.
    if any(axis == "order" and value for at in cues for axis, value, _ in table[words[at].text]):
        cues = [at for at in cues if table[words[at].text][0][:2] != ("order", 0) or "," in shape]
    for at in cues:
        start, end = _reach(shape, at, [cue for cue in cues if abs(cue - at) > 1])
        lead = shape[start:at]
        if (
            "f" in lead
            or lead.endswith(("2", "2x"))
            or "p" in lead
            or "f"
            in shape[at + 1 : at + 3].replace("f", "f" * (words[min(at + 1, len(words) - 1)].text != "until"))
        ):
            continue
        for axis, value, ending in table[words[at].text]:
            about = [
                w for w in words[start:end] if w.text not in table or table[w.text][0][:2] == ("order", 0)
            ]
            about = [w for w in about if w.text not in ("issued", "declared", "imposed")]
            if axis == "order" and not any(w.text in table for w in about):
                continue
            before = [w for w in about if w.start < words[at].start and w.kind in CONTENT]
            subject = about if axis == "order" else _phrase(words, shape, start, at, end, bool(before))
            limit = re.match(r"2[wGPH&,]+", shape[at + 1 : end])
            negated = "!" in lead[-3:] or "F" in shape
            yield State(
                axis,
                value != negated,
                senses([w for w in subject if w in about], "wCnZHGl#Kt"),
                senses(about),
                keys_of(about),
                senses(words[at + 1 : at + 1 + limit.end()]) if limit else frozenset(),
                ending and not negated,
                "h" in lead,
            )


def _reach(shape: str, at: int, cues: list[int]) -> tuple[int, int]:
    """The words that go with one state: not its cause, and not those of the clause's other states."""
    previous = max((cue for cue in cues if cue < at), default=None)
    following = min((cue for cue in cues if cue > at), default=None)
    start = max(shape.rfind("c", 0, max(at - 2, 0)), shape.rfind("S", 0, max(at - 1, 0))) + 1
    if previous is not None:
        start = max(start, *(shape.rfind(mark, previous, at) + 1 for mark in ",&:"))
    end = at + re.search(r"[cS]|f|$", shape[at:]).start()  # type: ignore[union-attr]
    if following is not None and (cut := max(shape.rfind(mark, at, following) for mark in ",&:")) > 0:
        end = min(end, cut)
    return start, end


def _phrase(words: list[Word], shape: str, start: int, at: int, end: int, before: bool) -> list[Word]:
    """The noun phrase that a state word is about: the one before it if there is one, else the one after."""
    noun = "[wCnZHGl#Kdt]+"
    if before:
        start += max(shape[start:at].rstrip(":xe").rfind(":") + 1, 0)
        # Of "the bridge at the mill", the thing is the bridge.
        runs = list(re.finditer(rf"(?<![io<2Ty])(?<![io<2Ty]a)(?<!{noun[:-1]}){noun}", shape[start:at]))
        if runs:
            return words[start + runs[-1].start() : start + runs[-1].end()]
    run = re.search(noun, shape[at + 1 : end])
    return words[at + 1 + run.start() : at + 1 + run.end()] if run else []


def find_levels(words: list[Word], taken: set[int]) -> Iterator[State]:
    """Quantities with a unit or a noun that are no figure of the event: a river's height, a wind's speed."""
    shape = "".join([word.kind for word in words])
    for match in re.finditer(r"(?<=\$)N|N(?=[uw%HGPA])", shape):
        at = match.start()
        number = words[at].number
        if number is None or number.vague or number.start in taken or "f" in shape[:at] or shape[-1] == "?":
            continue
        if shape[at - 1 : at] == "<" and "2" in shape[at:]:
            continue  # the level that it has left
        unit = words[at - 1 if shape[at - 1 : at] == "$" else at + 1]
        start, end = _reach(shape, at, [m.start() for m in re.finditer("N", shape) if m.start() != at])
        about = [word for word in words[start:end] if word.kind != "N" and word.sense != unit.sense]
        yield State(f"in {unit.sense}", number.value, senses(about), senses(about), keys_of(about))
