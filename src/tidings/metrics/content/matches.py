"""How much of one reference a candidate says: word by word, each with its neighbours."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tidings.metrics.content.sentences import Sentence
from tidings.metrics.rouge.words import tokenize
from tidings.stats import Floats
from tidings.text.pretrained import Vectors

UNRELATED = 0.3  # a cosine up to this is no match
SAME_STEM = 0.8  # the least that the same stem earns; its context earns the rest
CONTRADICTED = 0.2  # what is left of a match when one side denies the word
CONTEXT = 1 / 3  # the share of a word's credit that depends on its neighbours
FADING = 0.7  # each further neighbour counts this much of the last
REACH = 8  # content words within which a neighbour is near
ELSEWHERE = 0.5  # what a neighbour earns when it is said, but not near or not on the same side
COMMON = 0.3  # the weight of a word on ROUGE's long list of stop words, such as "took" or "new"
WORDING = 0.2  # the share of the score that is plain recall of all words, function words too
_ROWS_AT_ONCE = 128


class ContentWords:
    """The content words of a text's distinct sentences, as arrays."""

    def __init__(self, sentences: list[Sentence], vectors: Mapping[Sentence, Vectors], stems: dict[str, int]):
        distinct = list(dict.fromkeys(sentences))
        words = [word for sentence in distinct for word in sentence.words]
        self.spellings = [each.tokens[word.place] for each in distinct for word in each.words]
        self.bag = Counter(stem for each in distinct for stem in each.stems)
        self.vectors = np.concatenate([vectors[sentence] for sentence in distinct])
        self.sentence = np.repeat(np.arange(len(distinct)), [len(each.words) for each in distinct])
        self.place = np.array([word.place for word in words])
        self.stem = np.array([stems.setdefault(word.stem, len(stems)) for word in words])
        self.number = np.array([word.number for word in words])
        self.denied = np.array([word.denied for word in words])

    @cached_property
    def weights(self) -> Floats:
        """They sum to 1. A repeated stem shares one weight, and a phrase of n words weighs √n."""
        _, stem, repeats = np.unique(self.stem, return_inverse=True, return_counts=True)
        opens = (np.diff(self.place, prepend=0) != 1) | (np.diff(self.sentence, prepend=-1) != 0)
        phrase = np.cumsum(opens)
        worth = np.array([1 if kept else COMMON for kept in tokenize(self.spellings, stopwords=True)])
        weights: Floats = worth / (repeats[stem] * np.sqrt(np.bincount(phrase)[phrase]))
        return weights / float(weights.sum())

    def blocks(self) -> list[slice]:
        """Runs of whole sentences, so that long texts need no matrix of all their pairs of words."""
        starts = np.flatnonzero(np.diff(self.sentence, prepend=-1))
        _, firsts = np.unique(starts // _ROWS_AT_ONCE, return_index=True)
        return [slice(*ends) for ends in pairwise([*starts[firsts], len(self.stem)])]


def _matches(reference: ContentWords, rows: slice, candidate: ContentWords) -> Floats:
    """From 0 to 1, for each pair of a reference word and a candidate word."""
    alike = np.clip((reference.vectors[rows] @ candidate.vectors.T - UNRELATED) / (1 - UNRELATED), 0, 1)
    same = reference.stem[rows, None] == candidate.stem
    inexact = ~(reference.number[rows, None] | candidate.number)
    matches: Floats = np.where(same, SAME_STEM + (1 - SAME_STEM) * alike, alike * inexact)
    matches[reference.denied[rows, None] != candidate.denied] *= CONTRADICTED
    return matches


def _context(matches: Floats, sentence: NDArray[np.intp], candidate: ContentWords) -> Floats:
    """For each pair, how well the reference word's neighbours are matched around the candidate word."""
    after = np.broadcast_to(ELSEWHERE * matches.max(axis=1, keepdims=True), matches.shape).copy()
    before = after.copy()
    for gap in range(1, min(REACH + 1, matches.shape[1])):
        joined = candidate.sentence[gap:] == candidate.sentence[:-gap]
        np.maximum(after[:, :-gap], matches[:, gap:] * joined, out=after[:, :-gap])
        np.maximum(before[:, gap:], matches[:, :-gap] * joined, out=before[:, gap:])
    offsets = np.arange(len(sentence)) - np.arange(len(sentence))[:, None]
    pull = FADING ** np.abs(offsets) * ((sentence[:, None] == sentence) & (offsets != 0))
    total = pull.sum(axis=1, keepdims=True)
    around = (pull * (offsets > 0)) @ after + (pull * (offsets < 0)) @ before
    context: Floats = np.divide(around, total, out=np.ones_like(around), where=total > 0)
    return context


def credits(reference: ContentWords, candidate: ContentWords) -> Floats:
    """From 0 to 1 for each word of the reference: its best match, times that match's context."""
    found = []
    for rows in reference.blocks():
        matches = _matches(reference, rows, candidate)
        context = _context(matches, reference.sentence[rows], candidate)
        found.append((matches * (1 - CONTEXT + CONTEXT * context)).max(axis=1))
    return np.concatenate(found)


def coverage(text: ContentWords, other_stems: Counter[str], weights: Floats, earned: Floats) -> float:
    """How much of a text the other side says, from its words' weights and the credits earned for them."""
    plain = (text.bag & other_stems).total() / text.bag.total()
    return (1 - WORDING) * float(np.average(earned, weights=weights)) + WORDING * plain


def word_pairs(sentences: Sequence[Sentence]) -> Counter[tuple[str, str]]:
    return Counter((a.stem, b.stem) for sentence in sentences for a, b in pairwise(sentence.words))


def repeated_share(pairs: Counter[tuple[str, str]], references: Sequence[Counter[tuple[str, str]]]) -> float:
    """The share of a candidate's word pairs that come again, more often than in any reference."""
    allowed = {pair: max(1, *(each[pair] for each in references)) for pair in pairs if pairs[pair] > 1}
    return sum(max(0, pairs[pair] - most) for pair, most in allowed.items()) / max(1, pairs.total())
