"""A text, read for what it states."""

import re
from functools import cached_property, lru_cache

from tidings.facts.count import Count
from tidings.facts.counts import find_counts
from tidings.facts.states import State, find_levels, find_states
from tidings.facts.tokenizing import read_words
from tidings.facts.words import CONTENT, LONGEST_TEXT, Clause, senses, shape_of

# An outlet's name after a headline or before it.
_CREDIT = r"(?<=[:.])[Cw&ae]{0,3}O[CwOe]{0,2}(?=[.g@]*$)|^[Cwe]{0,2}O+(?=:)"
_CASUAL = frozenset(["i", "i'm", "my", "me", "lol", "lmao", "haha", "jk", "bet", "gonna", "literally"])


class Statement:
    """Each part is worked out when it is first needed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.whole = len(text) <= LONGEST_TEXT
        self.words = read_words(text)
        self.shape = shape_of(self.words)
        for credit in re.finditer(_CREDIT, self.shape) if "O" in self.shape else ():
            for word in self.words[credit.start() : credit.end()]:
                word.kind = "S"
            self.shape = shape_of(self.words)
        self.clauses = [
            Clause(text, self.words[match.start() : match.end()], match[0])
            for match in re.finditer(r"[^.?;]{1,120}\??", self.shape)
        ]

    @cached_property
    def content(self) -> frozenset[str]:
        return senses(self.words)

    @cached_property
    def counts(self) -> tuple[Count, ...]:
        return tuple(count for count in self.mentioned if not count.denied)

    @cached_property
    def mentioned(self) -> tuple[Count, ...]:
        """The counts that it gives and those that it denies."""
        counts = [count for clause in self.clauses for count in find_counts(clause, self.words)]
        # An area in a second unit is a conversion or a comparison.
        unit = next((count.unit for count in counts if count.measure == "area_burned"), "")
        return tuple(count for count in counts if count.measure != "area_burned" or count.unit == unit)

    @cached_property
    def states(self) -> tuple[State, ...]:
        taken = {count.start for count in self.mentioned}
        found = ((*find_states(clause), *find_levels(clause, taken)) for clause in self.clauses)
        return tuple(dict.fromkeys(state for states in found for state in states))[:30]

    @property
    def attributed(self) -> bool:
        """Whether it says who says so."""
        return "S" in self.shape or self.has("said", "confirm", "confirms", "confirmed")

    @property
    def casual(self) -> bool:
        """Whether it reads as chat, and not as a report."""
        reply = self.shape.startswith("@") and not self.attributed
        chatty = any(word.text in _CASUAL and word.kind != "#" for word in self.words)
        return reply or chatty or "😂" in self.text or "🤣" in self.text

    @property
    def debunks(self) -> bool:
        """Whether it speaks of a falsehood or a rumour."""
        return "F" in self.shape or self.has("rumour", "rumours", "rumor", "rumors")

    def has(self, *words: str) -> bool:
        return any(word.text in words for word in self.words)

    def lacks(self, names: frozenset[str]) -> set[str]:
        """The names that it does not hold. "Italy" and "Italian" are one name."""
        text = self.text[:LONGEST_TEXT].lower()
        return {
            name for name in names if (name if " " in name else name[: max(4, len(name) - 3)]) not in text
        }

    def overlap(self, other: "Statement") -> float:
        """The share of their words, numbers aside, that two statements have in common."""
        mine, theirs = (senses(statement.words, CONTENT.replace("N", "")) for statement in (self, other))
        return len(mine & theirs) / max(len(mine | theirs), 1)


@lru_cache(maxsize=4096)
def statement_of(text: str) -> Statement:
    """Each period of a timeline weighs much the same texts as the one before, so they are read once."""
    return Statement(text)
