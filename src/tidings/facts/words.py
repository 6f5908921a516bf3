"""A text as words of known kinds.

Beside the lexicon's kinds: `N` a quantity, `n` a number that names something (a road, a time, an age),
`Y` a year, `C` a name, `w` any other word, `@` a mention, `g` a closing hashtag, and `.?,:` the marks.
"""

from dataclasses import dataclass
from functools import cached_property

from tidings.facts.numbers import Number

LONGEST_TEXT = 4000  # characters; the rest of a longer post is not interpreted
CONTENT = "wCnNYZHGzudvbtMAl#mKO"  # the kinds of word that carry a fact

_DIRECTIONS = frozenset(
    [side + end for side in ("north", "south", "east", "west") for end in ("", "bound")] + ["upper", "lower"]
)


@dataclass(slots=True)
class Word:
    """A word, phrase, number or mark."""

    text: str  # in lower case
    kind: str
    sense: str  # its stem, or what it shares with its synonyms
    start: int
    end: int
    number: Number | None = None
    tag: bool = False  # it is a hashtag, or part of one
    clock: bool = False  # it is part of a time of day


@dataclass(frozen=True)
class Clause:
    """A sentence, or the part of one up to a "but"."""

    text: str  # the whole text, which the words' spans refer to
    words: list[Word]
    shape: str

    def kind(self, at: int) -> str:
        return self.shape[at] if 0 <= at < len(self.shape) else "."

    @cached_property
    def content(self) -> frozenset[str]:
        return senses(self.words)


def shape_of(words: list[Word]) -> str:
    return "".join([word.kind for word in words])


def senses(words: list[Word], kinds: str = CONTENT) -> frozenset[str]:
    return frozenset([word.sense for word in words if word.kind in kinds])


def keys_of(words: list[Word]) -> frozenset[str]:
    """The names, labels and directions, which tell one thing from another of its sort."""
    return frozenset([word.sense for word in words if word.kind in "Cnm" or word.text in _DIRECTIONS])
