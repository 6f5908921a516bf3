"""An English text as the `content` metric sees it: sentences, their content words, and what is denied.

The word lists and the splitter are the metric's own, so that no change to a summarizer changes a score.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from tidings.facts.numbers import find_numbers
from tidings.text.languages import stems

_FUNCTION_WORDS = frozenset(
    """a about across again all along already also although am amid among an and another any are around
    as at be because been being between both but by can could did do does doing during each either else even
    ever every few for from further had has have having he her here hers herself him himself his how however i
    if in into is it its itself just let may me might more most mr mrs ms much must my myself of off on once
    only onto or other others our ours ourselves out over own per said same say says shall she should since so
    some such than that the their theirs them themselves then there these they this those though through thus
    to too toward towards under until up upon us very via was we were what when where whether which while who
    whom whose why will with within would yet you your yours yourself 's 'd 'll 'm 're 've
    after before above below against""".split()  # noqa: SIM905
)
_DENIALS = {"not", "no", "never", "without", "neither", "nor", "none", "nobody", "nothing"}
_NOT_DENIED = {"only", "just"}
_CLAUSE_ENDS = {*",;:()—–", "but", "because", "although", "while"}
_DENIED_WORDS = 3
_RESPELLINGS = (
    (r"[’‘`]", "'"),
    (r"-lrb-|-lsb-", "("),
    (r"-rrb-|-rsb-", ")"),
    (r"\b(?:ca ?n't|cannot)\b", "can not"),
    (r"\bwo ?n't\b", "will not"),
    (r"n't\b", " not"),
    (r"\bno(?:\. ?| )(?=\d)", "number "),
    (r"\bno[ -]one\b", "nobody"),
    (r"%|\bper cent\b", " percent"),
)
_ABBREVIATIONS = (
    "mr ms dr st mt lt jr sr vs ft mrs gen col sgt sen rep gov rev inc prof capt jan feb aug sept oct nov dec"
)
_TOKEN = (
    rf"(?:[a-z]\.){{2,}}|(?:[a-z]|{'|'.join(_ABBREVIATIONS.split())})\."
    r"|\d+(?:\.\d+)?|'(?:s|d|ll|m|re|ve)\b|[^\W\d_]+|\n|\S"
)
_SENTENCE_ENDS = frozenset(".!?\n")
_LONGEST = 100  # tokens: what runs on past this is a new sentence, so that the model sees all of it
_ENOUGH_WORDS, _LEAST_FUNCTION_WORDS = 30, 0.1


class ContentWord(NamedTuple):
    place: int  # among the sentence's tokens
    stem: str
    number: bool
    denied: bool


class Sentence(NamedTuple):
    tokens: tuple[str, ...]
    stems: tuple[str, ...]  # of all its words
    words: tuple[ContentWord, ...]  # the content words


def _normal(text: str) -> str:
    """In lower case, with each number as one run of digits: "two thousand" and "2,000" are "2000"."""
    text = text.encode("utf-8", "ignore").decode()  # the stemmer cannot take a lone surrogate
    text = "\n".join(unicodedata.normalize("NFKC", text).lower().splitlines())
    for pattern, spelling in _RESPELLINGS:
        text = re.sub(pattern, spelling, text)
    for number in reversed(find_numbers(text)):
        if not number.vague:
            text = f"{text[: number.start]}{number.value:.15g}{text[number.end :]}"
    return text


def _sentence(tokens: list[str]) -> Sentence:
    plain = [token if token[0].isdigit() else token.replace(".", "") for token in tokens]
    stemmed, words, denying = stems(plain, "en"), [], 0
    for place, (token, stem) in enumerate(zip(plain, stemmed, strict=True)):
        if token in _DENIALS:
            denying = _DENIED_WORDS
        elif token in _CLAUSE_ENDS or (token in _NOT_DENIED and denying == _DENIED_WORDS):
            denying = 0
        elif token[:1].isalnum() and token not in _FUNCTION_WORDS:
            words.append(ContentWord(place, stem, token[0].isdigit(), denying > 0))
            denying = max(0, denying - 1)
    return Sentence(tuple(tokens), tuple(stem for stem in stemmed if stem[:1].isalnum()), tuple(words))


def tokenized_sentences(text: str) -> list[Sentence]:
    """The sentences that have a content word. A line break ends a sentence, as it does for ROUGE."""
    sentences: list[list[str]] = [[]]
    for token in re.findall(_TOKEN, _normal(text)):
        if token in _SENTENCE_ENDS:
            sentences.append([])
        elif token not in "\"'“”":
            if len(sentences[-1]) == _LONGEST:
                sentences.append([])
            sentences[-1].append(token)
    return [sentence for tokens in sentences if (sentence := _sentence([*tokens, "."])).words]


def seem_foreign(sentences: Iterable[Sentence]) -> bool:
    """Whether they are mostly in other letters, or are long and yet lack English function words."""
    words = [token for sentence in sentences for token in sentence.tokens if token.isalpha()]
    if 2 * sum(map(str.isascii, words)) < len(words):
        return True
    function_words = sum(word in _FUNCTION_WORDS for word in words)
    return len(words) >= _ENOUGH_WORDS and function_words < _LEAST_FUNCTION_WORDS * len(words)
