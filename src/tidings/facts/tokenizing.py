"""Splitting a text into words, phrases, numbers and marks, and looking each up."""

import re
from functools import cache, lru_cache

from tidings.facts.lexicon import HAZARDS, entries, synonyms
from tidings.facts.marking import mark_closing_tags, mark_measures, mark_names, mark_numbers, with_lost_breaks
from tidings.facts.numbers import find_numbers, lowered
from tidings.facts.words import LONGEST_TEXT, Word, shape_of
from tidings.text.languages import stems

# A number has been masked as \0\1\1... Each character of Chinese and Japanese is a word.
_TOKEN = (
    r"https?://\S+|@\w+|\0\x01*|(?:[a-z]\.){2,}|"
    r"(?:st|mt|dr|mr|mrs|hwy|rd|ave|sq|gov|approx)\.|[\u3040-\u9fff]"
    r"|#?[^\W\u3040-\u9fff][^\s\0-&(-/:-@\[-^`{-\xb1\xbb\u2000-\u9fff\ufe0f\U0001f000-\U0001faff]*"
    r"|(?<= )[-–—]+(?= )|[.!?]+|[,:;|(%$£€₹¥&<>~—•…。，]"
)
_ALSO_OF_NUMBERS = ("is over", "is down", "are down", "is back", "back up")
_MARKS = dict.fromkeys(".!;|•…。", ".") | dict.fromkeys(",(，", ",") | dict.fromkeys(":-–—", ":")


@cache
def _tag_parts() -> re.Pattern[str]:
    """The words of a hashtag part at its capitals, and before a kind of event: #OndleFlood, #ondleflood."""
    hazard = "|".join(sorted({w for words in HAZARDS.values() for w in words.split()[:12] if len(w) > 3}))
    return re.compile(
        rf"(?i:{hazard})\b|[A-Z]?[a-z]+?(?=(?:{hazard})\b)|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_]+"
    )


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
    words = []
    for match in re.finditer(_TOKEN, "".join(pieces) + lower[done:]):
        word, (start, end) = match[0], match.span()
        if word[0] == "\0":
            number = numbers[start]
            words.append(Word(lower[start:end], "N", f"{number.value:.12g}", start, end, number))
        elif word[0] == "#":
            for part in _tag_parts().finditer(text, start, end):
                word = lower[part.start() : part.end()]
                words.append(Word(word, *_look_up(word), *part.span(), tag=True))
        else:
            word = word.removesuffix("'s").rstrip("'.") or word
            words.append(Word(word, *_look_up(word), start, end))
    words = _join_phrases(words)
    mark_names(words, text)
    mark_numbers(words, lower)
    mark_measures(words)
    mark_closing_tags(words, text)
    return with_lost_breaks(words, text)


def _join_phrases(words: list[Word]) -> list[Word]:
    openings, known = _phrase_openings(), entries()
    for first in [at for at, word in enumerate(words) if word.text in openings][::-1]:
        for length in (4, 3, 2):
            parts = words[first : first + length]
            phrase = " ".join([word.text for word in parts])
            if len(parts) == length and phrase in known:
                if phrase in _ALSO_OF_NUMBERS and re.match("2?N", shape_of(words[first + length :][:2])):
                    break  # "is over 100" and "is down to 12" tell of no state
                words[first : first + length] = [
                    Word(phrase, *_look_up(phrase), parts[0].start, parts[-1].end)
                ]
                break
    return words
