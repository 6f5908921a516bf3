"""The `content` score of a batch. Each distinct sentence is embedded once, and kept only while needed."""

from collections.abc import Iterator, Mapping
from functools import cache, reduce
from operator import or_

import numpy as np

from tidings.errors import InputError
from tidings.metrics.content.matches import ContentWords, coverage, credits, repeated_share, word_pairs
from tidings.metrics.content.sentences import Sentence, seem_foreign, tokenized_sentences
from tidings.metrics.scores import Overlap
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts, warn
from tidings.progress import track
from tidings.stats import Floats
from tidings.text.embeddings import embed_words, require_model
from tidings.text.pretrained import Vectors

MOST_CHARACTERS = 200_000  # in one text: matching two takes time in the product of their lengths
_SENTENCES_AT_ONCE = 500


class Content(Overlap):
    """The scores of `content`, whose `value` is its recall."""

    @property
    def value(self) -> Floats:
        return self.recall

    def columns(self) -> dict[str, Floats]:
        return super().columns() | {"value": self.value}


class _Matcher:
    """Scores candidates against references whose sentences are embedded."""

    def __init__(self, read: Mapping[str, list[Sentence]], vectors: Mapping[Sentence, Vectors]) -> None:
        stems: dict[str, int] = {}
        self.read = read
        self.arrays = arrays = cache(lambda text: ContentWords(read[text], vectors, stems))
        self.pairs = cache(lambda text: word_pairs(read[text]))
        self.credits = cache(lambda reference, other: credits(arrays(reference), arrays(other)))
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
            coverage(self.arrays(reference), ours.bag, own, self.credits(reference, candidate))
            for reference, own in zip(references, weights, strict=True)
        ]
        pooled = np.average(recalls, weights=[own.sum() for own in weights])
        recall = float((1 - best) * pooled + best * max(recalls))
        # A word of the candidate is right if any reference says it.
        earned = np.max([self.credits(candidate, reference) for reference in references], axis=0)
        bag = reduce(or_, (self.arrays(reference).bag for reference in references))
        kept = (1 - repeated_share(self.pairs(candidate), list(map(self.pairs, references)))) ** repetition
        return recall * kept, coverage(ours, bag, ours.weights, earned) * kept


def _matchers(rows: list[list[str]], read: Mapping[str, list[Sentence]]) -> Iterator[_Matcher]:
    """For each row of texts, a matcher that has their vectors."""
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
