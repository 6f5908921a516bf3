"""The `support` score: each sentence of a summary is tested against the source sentences most like it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from tidings.facts.numbers import find_numbers
from tidings.metrics.english import seem_foreign, tokenized_sentences
from tidings.metrics.entailment import entailment
from tidings.metrics.rouge.words import tokenize
from tidings.metrics.scores import Values
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts, warn
from tidings.text.sentences import sentence_spans

_MOST_EVIDENCE = 3  # source sentences for one claim
_NEAREST = 0.2  # the model accepts many false splices of sentences, so this share is for the nearest alone
_FOLLOWS, _SURE = 0.5, 0.95
_NAME_LETTERS = 4  # so that "Indonesian" is borne out by "Indonesia"
_WINDOW = 80  # words
_WORDING = 0.2  # the model is easily misled by a changed word, so this share of a score is for the wording
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
# Data sets are often tokenized or in lower case, and a sentence splitter then finds no ends.
_TOKENIZED_END, _LOWER_CASE_END = re.compile(r"(?<= [.!?]) "), re.compile(r"(?<=\w{4}[.!?]) |(?<= [.!?]) ")
_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)]|#+)\s+")
_RESPELLINGS = (
    (r"-l[rs]b-", "("),
    (r"-r[rs]b-", ")"),
    (r"``|''|[“”]", '"'),
    (r"[`‘’]", "'"),
    (r"(?<![\d,])(\d{1,3}) , (?=\d{3}\b)", r"\1,"),
    (r"(?<=\d)(?=[mb]illion)", " "),
    (r" (?=[.,;:!?%)]|'s\b|n't\b)|(?<=[($£]) ", ""),
)


class Unsupported(NamedTuple):
    """A sentence of a summary that its sources do not bear out."""

    sentence: str
    support: float
    reason: str
    nearest: str  # the sentence of the sources that is most like it


@dataclass(frozen=True, eq=False)
class Support(Values):
    unsupported: Sequence[Sequence[Unsupported]]  # for each candidate


def _sentences(text: str) -> Iterator[str]:
    """A sentence that runs on too long for the model comes as windows, which overlap by half."""
    text = text.encode(errors="replace").decode()
    for part in (_LOWER_CASE_END if text.islower() else _TOKENIZED_END).split(text):
        for start, end in sentence_spans(part, "en"):
            words = part[start:end].split()
            if any(map(str.isalnum, part[start:end])):
                firsts = range(0, max(len(words) - _WINDOW // 2, 1), _WINDOW // 2)
                yield from (" ".join(words[first : first + _WINDOW]) for first in firsts)


def _plain(sentence: str) -> str:
    """One spelling, so that letter case and the spaces of tokenized text change no score."""
    sentence = sentence.lower()
    for pattern, spelling in _RESPELLINGS:
        sentence = re.sub(pattern, spelling, sentence)
    return sentence


def _terms(words: list[str]) -> list[str]:
    """The distinct words and pairs of words."""
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(words))]))


class _Claim(NamedTuple):
    sentence: str
    nearest: str
    absent: str | None  # a number or name that the sources lack
    wording: float  # the share of its words and word pairs that the nearest sentence has
    questions: list[tuple[str, str]]  # for the model; none for a copy, or if something is absent


class _Sources:
    """The sentences of one summary's sources, with an index of their words and word pairs."""

    def __init__(self, documents: Sequence[str]) -> None:
        self.sentences = list(dict.fromkeys(each for text in documents for each in _sentences(text)))
        self.plain = list(map(_plain, self.sentences))
        words = tokenize(self.plain)
        self.copies = set(map(tuple, words))
        vocabulary = {word for each in words for word in each}
        self.names = {word[:_NAME_LETTERS] for word in vocabulary}
        self.numbers = {number.value for each in self.plain for number in find_numbers(each)}
        self.numbers |= {float(n) for n, word in enumerate(_ORDINALS.split(), 1) if word in vocabulary}
        self.holders = defaultdict(list)
        for row, stems in enumerate(tokenize(self.plain, stem=True)):
            for term in _terms(stems):
                self.holders[term].append(row)

    def _evidence(self, terms: Sequence[str]) -> list[int]:
        """In turn, the sentence that holds most of the claim's terms that are left. Rare terms weigh more."""
        left = [term for term in terms if term in self.holders]
        chosen: list[int] = []
        while left and len(chosen) < _MOST_EVIDENCE:
            weights: dict[int, float] = defaultdict(float)
            for term in left:
                for row in self.holders[term]:
                    weights[row] += len(self.holders[term]) ** -0.5
            chosen.append(max(sorted(weights), key=weights.__getitem__))
            left = [term for term in left if chosen[-1] not in self.holders[term]]
        return chosen or [0]

    def _absent(self, sentence: str) -> str | None:
        """The model is weak on numbers and names, so they are looked up. "One" is seldom a count."""
        plain = _plain(sentence)
        for number in find_numbers(plain):
            written = plain[number.start : number.end]
            if not number.vague and written != "one" and number.value not in self.numbers:
                return written
        names = re.findall(r"(?<=[\w,] )[A-Z][a-z]{3,}", sentence)
        if 2 * len(names) < len(sentence.split()):  # or else it is a headline in capitals
            return next((name for name in names if name.lower()[:_NAME_LETTERS] not in self.names), None)
        return None

    def claim(self, sentence: str) -> _Claim:
        plain = _plain(sentence)
        terms = _terms(tokenize([plain], stem=True)[0])
        rows = self._evidence(terms)
        wording = sum(rows[0] in self.holders.get(term, ()) for term in terms) / max(len(terms), 1)
        is_copy = tuple(tokenize([plain])[0]) in self.copies
        absent = self._absent(sentence)
        premises = self.plain[rows[0]], " ".join(self.plain[row] for row in sorted(rows))
        questions = [] if is_copy or absent else [(premise, plain) for premise in premises]
        return _Claim(sentence, self.sentences[rows[0]], absent, wording, questions)


def _claims(texts: Texts) -> list[list[_Claim]]:
    """Each candidate's sentences. Those with the same sources are taken together, to index them once."""
    index, claims = lru_cache(maxsize=1)(_Sources), {}
    for row, documents in sorted(enumerate(map(tuple, texts.sources)), key=itemgetter(1)):
        lines = (_LIST_MARK.sub("", line) for line in texts.candidates[row].splitlines())
        claims[row] = [index(documents).claim(sentence) for line in lines for sentence in _sentences(line)]
    return [claims[row] for row in sorted(claims)]


def support(texts: Texts, _: ScoreSettings) -> Support:
    """The mean over a summary's sentences. A copy scores 1, and a number or name that the sources lack 0.

    Any other scores the probability that it follows from the nearest source sentences, or 1 if the model is
    sure. It loses up to a fifth for needing several of them, and up to a fifth for wording of its own.
    """
    claims = _claims(texts)
    if seem_foreign(each for first, *_ in texts.sources[:20] for each in tokenized_sentences(first[:2000])):
        warn("support is made for English, and these sources seem not to be. Do not rely on it for them.")
    if empty := claims.count([]):
        warn(f"support is 0 for a candidate with no words: {empty:,} of them.")
    follows = entailment([question for each in claims for claim in each for question in claim.questions])
    values, unsupported = [], []
    for each in claims:
        scores, named = [], []
        for claim in each:
            chances = [follows[question] for question in claim.questions] or [float(not claim.absent)]
            chance = _NEAREST * chances[0] + (1 - _NEAREST) * chances[-1]
            # The model's last digits depend on the processor.
            scores.append(1 if chance >= _SURE else round(chance * (1 - _WORDING * (1 - claim.wording)), 4))
            if max(chances) < _FOLLOWS:
                reason = f"the sources lack {claim.absent}" if claim.absent else "it does not follow"
                named.append(Unsupported(claim.sentence, scores[-1], reason, claim.nearest))
        values.append(sum(scores) / max(len(scores), 1))
        unsupported.append(named)
    return Support(np.array(values), unsupported)
