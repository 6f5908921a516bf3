"""People's names, told from places by the words around them."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from tidings.privacy.patterns import compiled, follows, has, precedes, reads_as_english

_WORD = r"(?<![\w#@\[/])[^\W\d_]+(?:[-'’](?!s\b)[^\W\d_]+)*(?![\w@])"
_BETWEEN = r" (?:(?:de|del|dela|de la|da|dos|van|von|bin|al|el|[A-Z]\.) )?"
_LANGUAGES = ("en", "es", "pt", "fr", "it", "de", "tl")
_NO_NAME = r"$common|$distress|$counted|$date|$relative|$title|$before_name|$plea"
_PLACE_WORD = r"$place|$street|$street_if_capital|$street_first|$street_ending|$organization"
_BEFORE_PLACE = r"(?:$before_place(?: the)?|\[number\]) "

_INTRODUCTION = r"(?:$title\.?|$relative[,:]?|$before_name ?[,:-]?) \(?"
_INTRODUCTION_IN_LOWER_CASE = (
    r"(?:$title\.?|(?i:name is|name:|named|know where|where is|anyone seen|missing[,:])|(?i:my) $relative)"
)
_AGE = r"(?:, | \(|, aged? )\d{1,2}(?:[,)]|s\b| ?(?:years?|yrs?|y/?o|años|anos|ans|anni|Jahre)\b)"
_VERB = r"(?i:is|are|was|were|has|have|been|now|still|just|both|also|è|stat[ao]|a été|fue|foi|-)"
_FATE = rf"(?:{_AGE}[^.]{{0,30}}?)?(?:['’]s)?(?: {_VERB}){{0,3}} $found_or_lost"
# "Found guilty", "is home to", "rescued a dog"
_NO_FATE = rf"{_FATE} (?:to|that|guilty|not|dead|an?|the|\d+)\b| (?i:found|rescued|located|traced)"
_FAMILY = r"(?:['’]s)? (?i:family|& family|and family|household)\b"
_DOING = (
    r"(?:(?:['’]s| is) (?:back|with|been)|['’]s $relative| and (?:his|her)| has| says| rang| came home"
    r"|(?: just)? (?:call|phon|text)ed| est| fue| foi| hat sich| ha)\b"
)
_MID_SENTENCE = r"[a-z][,:]? (?<!\bto )(?<!\bof )(?<!\bthe )(?<!\bfrom )"
_AND = r" (?:and|&|y|e|et|und) "


class Name(NamedTuple):
    start: int
    end: int
    is_sure: bool  # the words around it say that it is a person's, and not only its capitals


def names_in_call(text: str) -> list[Name]:
    """Whatever may be a name, in a call whose numbers are masked already."""
    found, runs, is_english = {}, list(_capitalized(text)), reads_as_english(text)
    for start, end in runs:
        run = text[start:end]
        is_titled = precedes(r"$title\.? ", text, start)
        if compiled("$grammar").fullmatch(run) or (" " not in run and precedes(r"\d ", text, start)):
            continue
        if is_titled or _is_introduced(text, start, end) or _is_described(text, start, end):
            found[start] = Name(start, end, is_titled or (" " in run and not _is_in_address(text, start)))
        elif not _is_place(text, start, end) and not _is_in_address(text, start):
            # Capitals tell nothing where all is shouted, but a name often comes just before its address.
            is_full = " " in run and (not run.isupper() or follows(r"[ ,.]*#?\[number", text, end))
            is_proper = is_english and precedes(_MID_SENTENCE, text, start)
            is_family = run.endswith("s") and precedes(r"\b[Tt]he ", text, start)
            if is_full or (run.istitle() and (is_proper or is_family or follows(_DOING, text, end))):
                found[start] = Name(start, end, False)
    for first, second in pairwise(runs):
        if compiled(_AND).fullmatch(text, first[1], second[0]) and found.keys() & {first[0], second[0]}:
            found = {start: Name(start, end, False) for start, end in (first, second)} | found
    return [*found.values(), *_in_lower_case(text)]


def names_someone(text: str) -> bool:
    """Whether it names a person as a caller does: "my aunt Ann Lee", "Ann Lee has been rescued"."""
    for start, end in _capitalized(text):
        is_full = " " in text[start:end] and not text[start:end].isupper()
        has_fate = follows(rf"(?! $found_or_lost){_FATE}", text, end) and not follows(_NO_FATE, text, end)
        if _is_place(text, start, end) and not (has_fate and follows(_AGE, text, end)):
            continue
        if has_fate and (is_full or follows(" has been found", text, end)):
            return True
        if _is_introduced(text, start, end) and (is_full or follows(_AGE, text, end)):
            return True
    return False


def places(text: str) -> set[tuple[str, ...]]:
    """The words of each name that follows a word such as "in"."""
    found = compiled(r"$before_place (?=((?:[A-ZÀ-Þ]\w+ ?){2,4})(?!\w|['’]s))").findall(text)
    return {tuple(name.casefold().split()) for name in found}


def is_organization(account: str) -> bool:
    """Whether an author or a handle, such as HarlanCoSheriff, has a word that names an organization."""
    return has("$organization", re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_", " ", account))


def _is_introduced(text: str, start: int, end: int) -> bool:
    return precedes(_INTRODUCTION, text, start) and not has(_PLACE_WORD, text[start:end].split()[0])


def _is_described(text: str, start: int, end: int) -> bool:
    """Whether what follows is said of people. Hill and Park are surnames too, so an age outweighs them."""
    if follows(rf"{_AGE}|{_FAMILY}", text, end) and not precedes("$before_place ", text, start):
        return True
    if precedes(_BEFORE_PLACE, text, start):
        return False
    if follows(r"(?: is| has been| was) (?:missing|found|rescued)", text, end):
        return True
    is_contact = follows(r"[ ,:(-]*\[phone", text, end) and not _is_in_address(text, start)
    return not has(_PLACE_WORD, text[start:end]) and (is_contact or follows(_FATE, text, end))


def _is_place(text: str, start: int, end: int) -> bool:
    is_called_one = has(_PLACE_WORD, text[start:end]) or follows(" (?:$place|$street|$venue)", text, end)
    is_official = precedes("$organization ", text, start)
    is_called_one |= " " not in text[start:end] and precedes("$place ", text, start)
    return is_called_one or is_official or precedes(_BEFORE_PLACE, text, start)


def _is_in_address(text: str, start: int) -> bool:
    return precedes(
        r"(?:$street|(?=[A-Z])(?:$street_if_capital|$place)|\[number\])\.?, |$street ", text, start
    )


def _capitalized(text: str) -> Iterator[tuple[int, int]]:
    """Each run of capitalized words that are not everyday ones."""
    start = end = 0
    stop_words = _stop_words("en" if reads_as_english(text) else None)
    for word in compiled(_WORD).finditer(text):
        if not word[0][0].isupper() or len(word[0]) < 2:
            continue
        is_joined = bool(end) and bool(compiled(_BETWEEN).fullmatch(text, end, word.start()))
        # Many names are also words, such as Will and Young, but a word has no capital in mid-sentence.
        is_inside = word[0].istitle() and (is_joined or precedes(r"[a-z,] |$title\. ", text, word.start()))
        is_word = word[0].lower() in stop_words and not is_inside
        if is_word or (compiled(_NO_NAME).fullmatch(word[0]) and not (is_joined and _is_surname(word[0]))):
            continue
        if end and not is_joined:
            yield start, end
        start, end = start if is_joined else word.start(), word.end()
    if end:
        yield start, end


def _is_surname(word: str) -> bool:
    return word in ("White", "Black", "Green", "Day", "May", "Lane", "Way")


def _in_lower_case(text: str) -> Iterator[Name]:
    for found in compiled(rf"{_INTRODUCTION_IN_LOWER_CASE} (?=([a-z]{{3,}})( [a-z]{{3,}})?)").finditer(text):
        is_name = [bool(word) and not _is_everyday(word.strip()) for word in found.groups()]
        if is_name[0] and (is_name[1] or has(r"$title|(?i:name)", found[0])):
            yield Name(found.start(1), found.end(2 if is_name[1] else 1), False)


def _is_everyday(word: str) -> bool:
    return word in _stop_words() or word.endswith(("ed", "ing")) or bool(compiled(_NO_NAME).fullmatch(word))


@cache
def _stop_words(language: str | None = None) -> frozenset[str]:
    from stopwordsiso import stopwords

    return frozenset(stopwords(language or _LANGUAGES))
