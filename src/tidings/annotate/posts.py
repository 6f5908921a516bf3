"""An event's candidates as the pages show them: in time order, comparable and searchable."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from tidings.annotate.highlights import Reading, marks, read_texts, split_hashtags
from tidings.collection.events import STAGES, Event
from tidings.documents import iso_time
from tidings.errors import InputError
from tidings.text.cleaning import tidy
from tidings.text.index import Index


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
        self._readings: dict[str, Reading] = {}

    @cached_property
    def _index(self) -> Index:
        texts = self._table.select(tidy(pl.col("text")))["text"]
        return Index.build(pl.Series(map(split_hashtags, texts), dtype=pl.String), self.event.language)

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
        return {
            "id": post,
            "text": row["text"],
            "author": row["author"],
            "time": iso_time(row["reposted_at"] or row["time"]),
        }

    def compared(self, post: str, others: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
        """The others, each with its own `marks`, and the post's marks `against` it."""
        own, *readings = self.read([self.texts[post], *(other["text"] for other in others)])
        return [
            other | {"marks": marks(reading, own), "against": marks(own, reading)}
            for other, reading in zip(others, readings, strict=True)
        ]
