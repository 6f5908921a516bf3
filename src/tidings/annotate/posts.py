"""An event's candidates as the pages show them: in time order, comparable, and with words to highlight."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import polars as pl

from tidings.collection.events import STAGES, Event
from tidings.documents import iso_time
from tidings.errors import InputError
from tidings.facts.numbers import find_numbers
from tidings.text.cleaning import LINK, MENTION, tidy
from tidings.text.index import TOKEN, Index
from tidings.text.languages import stems, stop_words

Mark: TypeAlias = tuple[int, int, str]  # a span in code points, and how to show it

_WORDS_AROUND_A_FIGURE = 2


class Figure(NamedTuple):
    start: int
    end: int
    value: float
    context: frozenset[str]  # the stems around it, which say what it counts


class Reading(NamedTuple):
    """A text's content words, figures, and links and mentions."""

    words: list[tuple[int, int, str]]
    figures: list[Figure]
    asides: list[Mark]

    @property
    def stems(self) -> set[str]:
        return {stem for *_, stem in self.words}


def read_texts(texts: Sequence[str], language: str) -> list[Reading]:
    found = pl.Series(texts, dtype=pl.String).str.extract_all(f"{LINK}|{MENTION}|{TOKEN}")
    aside = found.list.eval(pl.element().str.contains(f"^(?:{LINK}|{MENTION})"))
    return [_read(*parts, language) for parts in zip(texts, found.to_list(), aside.to_list(), strict=True)]


def _read(text: str, tokens: list[str], aside: list[bool], language: str) -> Reading:
    words, asides, end = [], [], 0
    lowered = [token.lower() for token in tokens]
    stop = _stop_words(language)
    for token, word, stem, is_aside in zip(tokens, lowered, stems(lowered, language), aside, strict=True):
        start = text.index(token, end)
        end = start + len(token)
        if is_aside:
            asides.append((start, end, "aside"))
        elif word not in stop and not word[0].isdigit():
            words.append((start, end, stem))
    figures = []
    for number in find_numbers(text):
        if not any(start <= number.start < end for start, end, _ in asides):
            before = [stem for _, end, stem in words if end <= number.start][-_WORDS_AROUND_A_FIGURE:]
            after = [stem for start, _, stem in words if start >= number.end][:_WORDS_AROUND_A_FIGURE]
            figures.append(Figure(number.start, number.end, number.value, frozenset(before + after)))
    return Reading(words, figures, asides)


@lru_cache
def _stop_words(language: str) -> frozenset[str]:
    return frozenset(stop_words(language))


def marks(text: Reading, other: Reading) -> list[Mark]:
    """What a text shares with another, and its figures that the other gives differently. Later marks win."""
    shared = other.stems
    found = text.asides + [(start, end, "shared") for start, end, stem in text.words if stem in shared]
    ours, theirs = ({figure.value for figure in one.figures} for one in (text, other))
    rivals = [figure for figure in other.figures if figure.value not in ours]
    for figure in text.figures:
        if figure.value in theirs:
            found.append((figure.start, figure.end, "shared"))
        elif any(figure.context & rival.context for rival in rivals):
            found.append((figure.start, figure.end, "changed"))
    return found


def matches(text: str, search: str) -> bool:
    """Whether the text holds every word of the search, in any case."""
    folded = text.casefold()
    return all(word in folded for word in search.casefold().split())


class Posts:
    def __init__(self, event: Event) -> None:
        self.event, self.id, self.title = event, event.id, event.title or event.id
        stages = STAGES.to_frame() if event.stages is None else event.stages
        documents = event.documents.table.unique("id", keep="first", maintain_order=True)
        self._table = stages.join(documents, on="id", maintain_order="left")
        self.ids: list[str] = self._table["id"].to_list()
        self.texts = dict(zip(self.ids, self._table["text"], strict=True))
        self.position = {id: at for at, id in enumerate(self.ids)}
        removed = self._table.filter(pl.col("overlap").is_not_null())
        # What the automatic filter removed, and the post that it took each to repeat.
        self.filtered: dict[str, str | None] = dict(removed.select("id", "repeats").iter_rows())

    @cached_property
    def _index(self) -> Index:
        texts = self._table.select(tidy(pl.col("text")))["text"]
        return Index.build(texts, self.event.language)

    @cached_property
    def _readings(self) -> dict[str, Reading]:
        return {}

    def require(self, post: str) -> str:
        if post not in self.position:
            raise InputError(f"{post!r} is not a candidate of {self.id}.")
        return post

    def read(self, texts: Sequence[str]) -> list[Reading]:
        """Each text is read once, when it is first shown."""
        if unread := list(set(texts) - self._readings.keys()):
            self._readings.update(zip(unread, read_texts(unread, self._index.language), strict=True))
        return [self._readings[text] for text in texts]

    def most_similar(self, post: str, among: Sequence[str]) -> list[str]:
        """By TF-IDF cosine; of equals, the latest first."""
        vectors = self._index.vectors
        rows = np.array([self.position[id] for id in among], dtype=int)
        cosines = (vectors @ vectors[[self.position[post]]].toarray()[0])[rows]
        return [among[at] for at in np.lexsort((-rows, -cosines))]

    def card(self, post: str) -> dict[str, Any]:
        row = self._table.row(self.position[post], named=True)
        return {"id": post, "text": row["text"], "author": row["author"], "time": iso_time(row["time"])}

    def compared(self, post: str, others: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
        """The others, each with its own `marks`, and the post's marks `against` it."""
        own, *readings = self.read([self.texts[post], *(other["text"] for other in others)])
        return [
            other | {"marks": marks(reading, own), "against": marks(own, reading)}
            for other, reading in zip(others, readings, strict=True)
        ]
