"""A text, read for what it states."""

import re
from dataclasses import dataclass
from functools import cached_property

from tidings.facts.counts import Count, find_counts
from tidings.facts.states import State, find_levels, find_states, senses
from tidings.facts.words import LONGEST_TEXT, Word, read_words

# A repost's prefix, an outlet's name after a headline, and who passed it on.
_CREDIT = (
    r"(?<=:)[CwOe&a]{0,3}O[CwOe]{0,2}(?=[.g@]*$)|(?<=\.)[CO]{0,3}O[CO]{0,2}(?=[.g@]*$)|^[Cwe]{0,2}O+(?=:)"
)


@dataclass(frozen=True)
class Clause:
    """A sentence, or the part of one up to a "but"."""

    words: list[Word]
    shape: str

    @cached_property
    def content(self) -> frozenset[str]:
        return senses(self.words)


class Statement:
    """Each part is worked out when it is first needed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.whole = len(text) <= LONGEST_TEXT
        self.words = read_words(text)
        for credit in re.finditer(_CREDIT, "".join([word.kind for word in self.words])):
            for word in self.words[credit.start() : credit.end()]:
                word.kind = "S"
        self.shape = "".join([word.kind for word in self.words])
        self.clauses = [
            Clause(self.words[match.start() : match.end()], match[0])
            for match in re.finditer(r"[^.?;]+\??", self.shape)
        ]

    @cached_property
    def content(self) -> frozenset[str]:
        return senses(self.words)

    @cached_property
    def counts(self) -> tuple[Count, ...]:
        return tuple(
            count for clause in self.clauses for count in find_counts(self.text, clause.words, self.words)
        )

    @cached_property
    def states(self) -> tuple[State, ...]:
        taken = {count.start for count in self.counts}
        return tuple(
            state
            for clause in self.clauses
            for state in (*find_states(clause.words), *find_levels(clause.words, taken))
        )

    @property
    def attributed(self) -> bool:
        """Whether it says who says so."""
        return "S" in self.shape or any(word.text.startswith("confirm") for word in self.words)
