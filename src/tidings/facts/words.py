"""A text as words of known kinds.

Beside the lexicon's kinds: `N` a quantity, `n` a number that names something (a road, a time, an age),
`Y` a year, `C` a name, `K` a state, `w` any other word, `y` a function word, `@` a mention, `g` a closing hashtag,
and `.?,:` the marks.
"""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from tidings.facts.lexicon import HAZARDS, entries, synonyms
from tidings.facts.numbers import Number, find_numbers, lowered
from tidings.text.languages import stems

LONGEST_TEXT = 4000  # characters; the rest of a longer post is not interpreted
CONTENT = "wCnNYZHGzudvbtMAl#mKO"  # the kinds of word that carry a fact

_DIRECTIONS = frozenset(
    [side + end for side in ("north", "south", "east", "west") for end in ("", "bound")] + ["upper", "lower"]
)
_TOKEN = (
    r"https?://\S+|@\w+|\0\x01*|[ap]\.m\.|(?:[a-z]\.){2,}|(?:st|mt|dr|mr|mrs|hwy|rd|ave|sq|gov|approx)\.|[\u3040-\u9fff]"
    r"|#?[^\W\u3040-\u9fff][^\s\0-&(-/:-@\[-^`{-\xb1\xbb\u2000-\u9fff\ufe0f\U0001f000-\U0001faff]*"
    r"|(?<= )[-–—]+(?= )|[.!?]+|[,:;|(%$£€₹¥&<>~—•…。，]"
)
_MARKS = dict.fromkeys(".!;|•…。", ".") | dict.fromkeys(",(，", ",") | dict.fromkeys(":-–—", ":")
# What, right after a number or right before it, shows that it counts nothing.
_NAMING_AFTER = (
    r"(?:st|nd|rd|th|s|er|e|h\d*)\b|[:/]\d| ?(?:[ap]\.?m\b|o'clock|uhr\b|[号號路线線月日年时時点])"
    r"|[ -](?:years?|yrs?|months?)[ -]olds?\b|-\d+-\d"
)
_NAMING_BEFORE = r"(?:\d[:/]|\d-\d+-|\bno\. ?|\b[a-z]{1,2}-|\b[a-z]{3,}-(?=\d)|第|\s-)$"
_CLOCK = r"\d:\d\d|\d ?[ap]\.?m\b"
_STREET = r"(?:\S+ ){1,2}(?:street|st|road|rd|avenue|ave|lane|drive|way)\b"
_DIALLING = ("call", "dial", "text", "tel", "phone", "hotline", "helpline")
_COMMON_ENDINGS = ("ed", "ing", "ful", "ous", "ive", "gest", "phic", "tion", "ates", "news", "ers")
_COPULAS = frozenset(["ist", "est", "está", "esta", "è", "je", "jest", "är", "er"])
_YEARS = range(1700, 2100)
_COUNTED = "PGHAdtz%u"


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


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    hazard = "|".join(sorted({w for words in HAZARDS.values() for w in words.split()[:12] if len(w) > 3}))
    parts = rf"(?i:{hazard})\b|[A-Z]?[a-z]+?(?=(?:{hazard})\b)|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_]+"
    return tuple(map(re.compile, (_TOKEN, _NAMING_AFTER, _NAMING_BEFORE, parts)))


@cache
def _phrase_openings() -> frozenset[str]:
    return frozenset(phrase.partition(" ")[0] for phrase in entries() if " " in phrase)


@lru_cache(maxsize=50_000)
def _look_up(word: str) -> tuple[str, str]:
    if word[0] in ".!?":
        return "?" if "?" in word else ".", ""
    if word[0] == "@" or word.startswith(("http:", "https:")):
        return "@", word
    if word[0] in _MARKS:
        return _MARKS[word[0]], ""
    kind, meaning = entries().get(word, ("w", ""))
    stem = stems([word], "en")[0]
    return kind, meaning or synonyms().get(stem, stem)


def read_words(text: str) -> list[Word]:
    """The words of a text, each with its kind."""
    text = text[:LONGEST_TEXT].replace("’", "'").replace("\0", " ")
    lower = lowered(text)
    numbers = {number.start: number for number in find_numbers(text)}
    pieces, done = [], 0
    for number in numbers.values():
        pieces += [lower[done : number.start], "\0".ljust(number.end - number.start, "\1")]
        done = number.end
    token, _, _, tag_part = _patterns()
    words = []
    for match in token.finditer("".join(pieces) + lower[done:]):
        word, (start, end) = match[0], match.span()
        if word[0] == "\0":
            number = numbers[start]
            words.append(Word(lower[start:end], "N", f"{number.value:.12g}", start, end, number))
        elif word[0] == "#":
            for part in tag_part.finditer(text, start, end):
                word = lower[part.start() : part.end()]
                words.append(Word(word, *_look_up(word), *part.span(), tag=True))
        else:
            word = word.removesuffix("'s").rstrip("'.") or word
            words.append(Word(word, *_look_up(word), start, end))
    words = _join_phrases(words)
    _mark_names(words, text)
    _mark_numbers(words, lower)
    _mark_closing_tags(words, text)
    return _with_lost_breaks(words, text)


def _with_lost_breaks(words: list[Word], text: str) -> list[Word]:
    """A post's line breaks are gone, but "The" before a lower-case verb still opens a sentence."""
    for at in range(len(words) - 2, 0, -1):
        word = words[at]
        if word.kind == "a" and words[at - 1].kind not in ".?:,io" and text[word.start : word.end].istitle():
            if any(w.kind in "xrR" and text[w.start].islower() for w in words[at + 1 : at + 6]):
                words.insert(at, Word("", ".", "", word.start, word.start))
    return words


def _join_phrases(words: list[Word]) -> list[Word]:
    openings, known = _phrase_openings(), entries()
    for first in [at for at, word in enumerate(words) if word.text in openings][::-1]:
        for length in (4, 3, 2):
            parts = words[first : first + length]
            phrase = " ".join([word.text for word in parts])
            if len(parts) == length and phrase in known:
                words[first : first + length] = [
                    Word(phrase, *_look_up(phrase), parts[0].start, parts[-1].end)
                ]
                break
    return words


def _mark_names(words: list[Word], text: str) -> None:
    """A capital makes a name. Where every word has one, only a word's place can: so it is at the start of a sentence."""
    plain = [word for word in words if word.kind not in ".?,:@Nyaio2&<" and not word.tag]
    known = [word for word in plain[1:] if word.kind not in "wOm#l"]
    headline = sum(text[word.start].isupper() for word in known) > max(1, len(known) / 2)
    uncased = not any(text[word.start].isupper() for word in plain[1:])
    kinds = f".{shape_of(words)}.."
    for at, word in enumerate(words):
        before, after = kinds[at], kinds[at + 2]
        if word.text == "may" and (before in "Ni" or after == "N"):
            word.kind = "m"
        elif word.kind == "w" and uncased and words[at - 1].text in ("in", "near") and after in ".,:g":
            word.kind = "C"
        elif word.kind == "w" and (word.tag or text[word.start].isupper()):
            if word.tag:
                named = True
            elif headline:
                after_place = before in "iT<C" or (before in "ae" and kinds[at - 1] in "iT<Z")
                named = after_place or before == "Z" or after in "Z#lt"
            elif before in ".?:":
                named = after in "Z#lt:xS" or (after == "w" and text[words[at + 1].start].isupper())
                named = (
                    named
                    and not (after in "xS" and word.text.endswith("s"))
                    and word.sense not in ("power", "water")
                )
            else:
                named = True
            if (
                named
                and (
                    word.tag
                    or before not in ".?:"
                    and not headline
                    or not word.text.endswith(_COMMON_ENDINGS)
                )
                and len(word.text) > 1
            ):
                word.kind = "C"


def _mark_closing_tags(words: list[Word], text: str) -> None:
    """The hashtags after a text's last words file it under a topic, unless the sentence needs the first."""
    first = len(words)
    while first and (words[first - 1].tag or words[first - 1].kind in "@."):
        first -= 1
    needed = first == 0 or words[first - 1].kind in "ioTa<2Zr&"
    for at, word in enumerate(words[first:]):
        needed = needed and not (at and text[word.start - 1] == "#")
        if word.tag and not needed and first:
            word.kind = "g"


def _mark_numbers(words: list[Word], lower: str) -> None:
    _, naming_after, naming_before, _ = _patterns()
    edge = Word("", ".", "", 0, 0)
    for before, word, after in zip([edge, *words], words, [*words[1:], edge], strict=False):
        if word.number is None:
            continue
        counted = after.kind in _COUNTED or after.kind == "M"
        adjacent = lower[before.end : word.start] in ("", " ", " #", "-")
        if len(word.text) == 4 and word.text.isdecimal() and word.number.value in _YEARS:
            dated = before.text in ("in", "since", "during") or before.kind == "m"
            dated = dated or (before.text == "of" and after.kind not in "PGHA")
            if dated or not (counted or before.kind in "qvb2r" or after.kind in "bx"):
                word.kind = "Y"
                continue
        if (
            naming_after.match(lower, word.end)
            or (word.text[0].isdigit() and naming_before.search(lower[max(0, word.start - 8) : word.start]))
            or (before.kind in "#m" and adjacent and word.text[0].isdigit() and after.kind not in "PGHA")
            or (before.kind == "#" and adjacent and not counted)
            or (before.kind == "C" and adjacent and not counted and after.kind not in "bZw")
            or (before.kind == "C" and adjacent and after.text.endswith("ed") and after.kind == "w")
            or after.kind == "m"
            or (word.text.isdigit() and _is_label(before, word, after, lower))
            or after.text in _COPULAS
            or (before.kind == after.kind == "," and word.number.value < 100 and word.text.isdigit())
            or (word.text == "one" and before.text in ("no", "the", "this", "that", "any", "every"))
        ):
            word.kind = "n"
            word.clock = bool(re.search(_CLOCK, lower[max(0, word.start - 3) : word.end + 4]))


def _is_label(before: Word, word: Word, after: Word, lower: str) -> bool:
    """ "Shelter 2 is full", "12 Quay Street", and a telephone number."""
    subject = before.kind in "wH" and after.text in ("is", "has", "was", "will")
    address = (
        after.kind == "C"
        and before.kind in "i:2"
        and re.match(_STREET, lower[after.start : after.start + 40])
    )
    return bool(
        subject or address or before.text in _DIALLING or (word.text[0] == "0" and len(word.text) > 1)
    )
