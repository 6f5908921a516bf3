"""`content`: how much of what the references say a summary says too, word by word with its neighbours."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, reduce
from itertools import pairwise
from operator import or_

import numpy as np
from numpy.typing import NDArray

from tidings.errors import InputError
from tidings.metrics.english import Sentence, seem_foreign, tokenized_sentences
from tidings.metrics.rouge.words import tokenize
from tidings.metrics.scores import Overlap
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts, warn
from tidings.progress import track
from tidings.stats import Floats
from tidings.text.embeddings import embed_words, require_model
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
MOST_CHARACTERS = 200_000  # in one text: matching two takes time in the product of their lengths
_SENTENCES_AT_ONCE, _ROWS_AT_ONCE = 500, 128


class Content(Overlap):
    """The scores of `content`, whose `value` is its recall."""

    @property
    def value(self) -> Floats:
        return self.recall

    def columns(self) -> dict[str, Floats]:
        return super().columns() | {"value": self.value}


class ContentWords:
    """The content words of a text's distinct sentences, as arrays."""

    def __init__(self, sentences: list[Sentence], vectors: Mapping[Sentence, Vectors], stems: dict[str, int]):
        distinct = list(dict.fromkeys(sentences))
        words = [word for sentence in distinct for word in sentence.words]
        self.spellings = [each.tokens[word.place] for each in distinct for word in each.words]
        self.bag = Counter(stem for each in distinct for stem in each.stems)
        self.pairs = Counter((a.stem, b.stem) for each in sentences for a, b in pairwise(each.words))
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


def _credits(reference: ContentWords, candidate: ContentWords) -> Floats:
    """From 0 to 1 for each word of the reference: its best match, times that match's context."""
    found = []
    for rows in reference.blocks():
        matches = _matches(reference, rows, candidate)
        context = _context(matches, reference.sentence[rows], candidate)
        found.append((matches * (1 - CONTEXT + CONTEXT * context)).max(axis=1))
    return np.concatenate(found)


def _coverage(text: ContentWords, other_stems: Counter[str], weights: Floats, earned: Floats) -> float:
    """How much of a text the other side says, from its words' weights and the credits earned for them."""
    plain = (text.bag & other_stems).total() / text.bag.total()
    return (1 - WORDING) * float(np.average(earned, weights=weights)) + WORDING * plain


def _repeated_share(candidate: ContentWords, references: list[ContentWords]) -> float:
    """The share of a candidate's word pairs that come again, more often than in any reference."""
    again = {pair: count for pair, count in candidate.pairs.items() if count > 1}
    allowed = {pair: max(1, *(each.pairs[pair] for each in references)) for pair in again}
    return (Counter(again) - Counter(allowed)).total() / max(1, candidate.pairs.total())


class _Matcher:
    """Scores candidates against references whose sentences are embedded."""

    def __init__(self, read: Mapping[str, list[Sentence]], vectors: Mapping[Sentence, Vectors]) -> None:
        stems: dict[str, int] = {}
        self.read = read
        self.arrays = arrays = cache(lambda text: ContentWords(read[text], vectors, stems))
        self.credits = cache(lambda reference, other: _credits(arrays(reference), arrays(other)))
        self.weights = cache(self._weights)

    def _weights(self, references: tuple[str, ...]) -> list[Floats]:
        """As in a pyramid, a word's weight is multiplied by the number of references that say it."""
        return [
            self.arrays(own).weights
            * (1 + sum(self.credits(own, other) for other in references[:at] + references[at + 1 :]))
            for at, own in enumerate(references)
        ]

    def score(self, candidate: str, given: list[str], best: float, repetition: float) -> tuple[float, float]:
        """Recall and precision."""
        references = tuple(sorted(reference for reference in given if self.read[reference]))
        if not (references and self.read[candidate]):
            return 0.0, 0.0
        ours, weights = self.arrays(candidate), self.weights(references)
        recalls = [
            _coverage(self.arrays(reference), ours.bag, own, self.credits(reference, candidate))
            for reference, own in zip(references, weights, strict=True)
        ]
        pooled = np.average(recalls, weights=[own.sum() for own in weights])
        recall = float((1 - best) * pooled + best * max(recalls))
        # A word of the candidate is right if any reference says it.
        earned = np.max([self.credits(candidate, reference) for reference in references], axis=0)
        bag = reduce(or_, (self.arrays(reference).bag for reference in references))
        kept = (1 - _repeated_share(ours, list(map(self.arrays, references)))) ** repetition
        return recall * kept, _coverage(ours, bag, ours.weights, earned) * kept


def _matchers(rows: list[list[str]], read: Mapping[str, list[Sentence]]) -> Iterator[_Matcher]:
    """For each row of texts, a matcher that has their vectors. Those are made once, and kept while needed."""
    last_use = {each: row for row, texts in enumerate(rows) for text in texts for each in read[text]}
    vectors: dict[Sentence, Vectors] = {}
    row = 0
    while row < len(rows):
        first, wanted = row, dict[Sentence, None]()
        vectors = {each: kept for each, kept in vectors.items() if last_use[each] >= row}
        while row < len(rows) and max(len(wanted), row - first) < _SENTENCES_AT_ONCE:
            wanted |= {each: None for text in rows[row] for each in read[text] if each not in vectors}
            row += 1
        for each, embedded in zip(wanted, embed_words([each.tokens for each in wanted]), strict=True):
            vectors[each] = embedded[[word.place for word in each.words]]
        yield from [_Matcher(read, vectors)] * (row - first)


def content(texts: Texts, settings: ScoreSettings, best: float, repetition: float) -> Content:
    """Weighted recall and precision of content words, less for a candidate that repeats itself."""
    require_model("The content metric")
    # Rows with the same references are scored together, so that their vectors need not be kept for long.
    order = sorted(range(len(texts.candidates)), key=lambda row: tuple(texts.references[row]))
    rows = [[texts.candidates[row], *texts.references[row]] for row in order]
    distinct = dict.fromkeys(texts.summaries())
    if (longest := max(map(len, distinct))) > MOST_CHARACTERS:
        raise InputError(
            f"content scores texts of up to {MOST_CHARACTERS:,} characters, and one has {longest:,}. "
            "Cut them with a limit in words, or use ROUGE."
        )
    read = {text: tokenized_sentences(text) for text in distinct}
    references = dict.fromkeys(text for group in texts.references for text in group)
    if empty := sum(not read[text] for text in references):
        warn(f"content skips references of function words alone: {empty:,}. With none left, it is 0.")
    if seem_foreign(each for text in references for each in read[text]):
        warn("content is made for English, and these references seem not to be. Prefer ROUGE for them.")
    values = np.zeros((2, len(rows)))
    matchers = track(_matchers(rows, read), "Matching content", len(rows))
    for row, (candidate, *group), matcher in zip(order, rows, matchers, strict=True):
        values[:, row] = matcher.score(candidate, group, best, repetition)
    found = Overlap.of(values[0], values[1], settings.alpha)
    # The model's last digits depend on the processor.
    return Content(*(column.round(5) for column in found.columns().values()))
