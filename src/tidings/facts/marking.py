"""What only its neighbours show of a word: a name, a label, a year, a measure, a closing hashtag."""

import re

from tidings.facts.lexicon import MEASURE_WORDS, ORDINALS
from tidings.facts.numbers import FOREIGN_WORDS, Number
from tidings.facts.words import Word, shape_of

# What, right after a number or right before it, shows that it counts nothing.
_NAMING_AFTER = (
    r"(?:st|nd|rd|th|s|er|e|h\d*)\b|[:/]\d| ?(?:[ap]\.?m\b|o'clock|uhr\b|[号號路线線月日年时時点])"
    r"|[ -](?:years?|yrs?|months?)[ -]olds?\b|-\d+-\d"
)
_NAMING_BEFORE = r"(?:\d[:/]|\d-\d+-|\bno\. ?|\b[a-z]{1,2}-|\b[a-z]{3,}-(?=\d)|第|\s[-/])$"
_CLOCK = r"\d:\d\d|\d ?[ap]\.?m\b"
_REST_OF_DATE = r"\.?,? (?:de )?(?:[^\s\d]+ )?(?:de )?\d{4}\b"  # in any language
_STREET = (
    r"(?:\S+ ){1,2}(?:street|st|road|rd|avenue|ave|lane|drive|way|row|close|court|place|terrace|crescent"
    r"|square|blvd)\b"
)
_DIALLING = r"\b(?:call|dial|text(?: \w+ to)?|tel|phone|hotline|helpline)\W{0,2}$"
_COMMON_ENDINGS = ("ed", "ing", "ful", "ous", "ive", "gest", "phic", "tion", "ates", "news", "ers")
_COPULAS = frozenset(["ist", "est", "está", "esta", "è", "je", "jest", "är", "er"])
_YEARS = range(1700, 2100)
_COUNTED = "PGHAdtz%u"


def mark_names(words: list[Word], text: str) -> None:
    """A capital makes a name. In a headline, and at the start of a sentence, its place must too."""
    plain = [word for word in words if word.kind not in ".?,:@Nyaio2&<" and not word.tag]
    known = [word for word in plain[1:] if word.kind not in "wOm#l"]
    headline = sum(text[word.start].isupper() for word in known) > max(1, len(known) / 2)
    uncased = not any(text[word.start].isupper() for word in plain[1:])
    kinds = f".{shape_of(words)}.."
    for at, word in enumerate(words):
        before, after = kinds[at], kinds[at + 2]
        if word.text == "may" and (before in "Ni" or after == "N"):
            word.kind = "m"
        if word.kind != "w" or len(word.text) == 1:
            continue
        if word.tag or not text[word.start].isupper():
            named = word.tag or (uncased and words[at - 1].text in ("in", "near") and after in ".,:g")
        elif not headline and before not in ".?:":
            named = True
        elif word.text.endswith(_COMMON_ENDINGS):
            named = False
        elif headline:
            named = before in "iT<CZ" or (before in "ae" and kinds[at - 1] in "iT<Z") or after in "Z#lt"
        else:
            subject = after in "xS" and not word.text.endswith("s")
            two_capitals = after == "w" and text[words[at + 1].start].isupper()
            named = (after in "Z#lt:" or subject or two_capitals) and word.sense not in ("power", "water")
        if named:
            word.kind = "C"


def mark_closing_tags(words: list[Word], text: str) -> None:
    """The hashtags after a text's last words file it under a topic, unless the sentence needs the first."""
    first = len(words)
    while first and (words[first - 1].tag or words[first - 1].kind in "@."):
        first -= 1
    needed = first == 0 or words[first - 1].kind in "ioTa<2Zr&"
    for at, word in enumerate(words[first:]):
        needed = needed and not (at and text[word.start - 1] == "#")
        if word.tag and not needed and first:
            word.kind = "g"


def mark_numbers(words: list[Word], lower: str) -> None:
    """Tell quantities from years and from numbers that name something."""
    edge = Word("", ".", "", 0, 0)
    for before, word, after in zip([edge, *words], words, [*words[1:], edge], strict=False):
        if value := _count_in_context(before, word, after):
            word.number = Number(float(value), word.start, word.end)
            word.kind, word.sense = "N", str(value)
        if word.number is None:
            continue
        if len(before.text) <= 2 and before.text.isalpha() and lower[before.end : word.start] == "-":
            before.kind = "#"  # I-90
        if before.text == "m" and before.end == word.start:
            before.kind, before.sense = "M", "magnitude"  # M7.1
        counted = after.kind in _COUNTED or after.kind == "M"
        adjacent = lower[before.end : word.start] in ("", " ", " #", "-")
        if len(word.text) == 4 and word.text.isdecimal() and word.number.value in _YEARS:
            dated = before.text in ("in", "since", "during") or before.kind == "m"
            dated = dated or (before.text == "of" and after.kind not in "PGHA")
            if dated or not (counted or before.kind in "qvb2r" or after.kind in "bx"):
                word.kind = "Y"
                continue
        if (
            re.compile(_NAMING_AFTER).match(lower, word.end)
            or (
                word.text[0].isdigit()
                and re.search(_NAMING_BEFORE, lower[max(0, word.start - 8) : word.start])
            )
            or (before.kind in "#m" and adjacent and word.text[0].isdigit() and after.kind not in "PGHA")
            or (before.kind == "#" and adjacent and not counted)
            or (before.kind == "C" and adjacent and not counted and after.kind not in "bZw")
            or (before.kind == "C" and adjacent and after.text.endswith("ed") and after.kind == "w")
            or after.kind == "m"
            or (
                not counted
                and word.number.value <= 31
                and re.match(_REST_OF_DATE, lower[word.end : word.end + 30])
            )
            or (word.text.isdigit() and _is_label(before, word, after, lower, adjacent))
            or after.text in _COPULAS
            or (before.kind == after.kind == "," and word.number.value < 100 and word.text.isdigit())
            or (word.text == "one" and before.text in ("no", "the", "this", "that", "any", "every"))
        ):
            word.kind = "n"
            word.clock = bool(re.search(_CLOCK, lower[max(0, word.start - 3) : word.end + 4]))


def _count_in_context(before: Word, word: Word, after: Word) -> int | None:
    """The value of a word that is a count only before what it counts: "dos muertos", "a third death"."""
    if word.text in ORDINALS and before.text in ("a", "an") and after.kind in "Pt":
        return ORDINALS.index(word.text) + 2
    counting = after.kind in "dP" or after.text == "los"  # "suben a cinco los muertos"
    return FOREIGN_WORDS.get(word.text) if counting and word.kind in "wCm" else None


def mark_measures(words: list[Word]) -> None:
    """Words that name a measure only in their place: "40 houses collapsed", "bringing the total to 15"."""
    measure, shape = "", shape_of(words)
    for at, word in enumerate(words):
        if word.text == "collapsed" and at and words[at - 1].sense == "home" and "N" in shape[:at][-3:]:
            word.kind, word.sense = "d", "homes_destroyed"
        elif word.text == "casualties" and re.search(r"![xe]?$", shape[:at]):
            word.kind, word.sense = "t", "dead"  # a number of them would count the injured too
        elif (
            measure
            and word.text == "total"
            and re.search(r"ra?e?$", shape[:at])
            and shape[at + 1 :][:1] == "2"
        ):
            word.kind, word.sense = "t", measure
        elif word.sense in MEASURE_WORDS or word.kind == "N":
            # The total is of what was counted last.
            measure = word.sense if word.kind != "N" else measure * (shape[at - 1] in "vb")


def _is_label(before: Word, word: Word, after: Word, lower: str, adjacent: bool) -> bool:
    """Such as "Shelter 2 is full", "gauge 41 reads", "12 Quay Street", and a telephone number."""
    subject = before.kind in "wH" and after.text.partition(" ")[0] in ("is", "has", "was", "will")
    # A count of several takes no singular verb.
    singular = word.text != "1" and after.text in ("is", "has", "was", "reads", "shows", "remains")
    subject = subject or (before.kind in "wC" and adjacent and singular)
    address = (
        after.kind == "C"
        and before.kind in "i:2"
        and re.match(_STREET, lower[after.start : after.start + 40])
    )
    dialled = re.search(_DIALLING, lower[max(0, word.start - 30) : word.start])
    party = lower.endswith(("family of ", "group of "), 0, word.start) and after.kind not in "dbx"
    return bool(subject or address or party or dialled or (word.text[0] == "0" and len(word.text) > 1))


def with_lost_breaks(words: list[Word], text: str) -> list[Word]:
    """A post's line breaks are gone, but "The" before a lower-case verb still opens a sentence."""
    for at in range(len(words) - 2, 0, -1):
        word = words[at]
        if word.kind != "a" or words[at - 1].kind in ".?:,io" or not text[word.start : word.end].istitle():
            continue
        if any(w.kind in "xrR" and text[w.start].islower() for w in words[at + 1 : at + 6]):
            words.insert(at, Word("", ".", "", word.start, word.start))
    return words
