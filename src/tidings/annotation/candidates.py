"""An event's candidates as the pages show them: in time order, comparable and searchable."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from tidings.annotation.highlights import Terms, marks, read_texts, split_hashtags
from tidings.collection.events import STAGES, Event
from tidings.documents import iso_time
from tidings.errors import InputError
from tidings.gold.overlap import wordings
from tidings.text.cleaning import tidy
from tidings.text.index import Index


class Candidates:
    def __init__(self, event: Event, title: str) -> None:
        self.event, self.id, self.title = event, event.id, title
        stages = STAGES.to_frame() if event.stages is None else event.stages
        documents = event.documents.table.unique("id", keep="first", maintain_order=True)
        self._table = stages.join(documents, on="id", maintain_order="left")
        self.ids: list[str] = self._table["id"].to_list()
        self.texts = dict(zip(self.ids, self._table["text"], strict=True))
        self._authors = dict(zip(self.ids, self._table["author"].fill_null(""), strict=True))
        self.position = {id: at for at, id in enumerate(self.ids)}
        removed = self._table.filter(pl.col("overlap").is_not_null())
        # What the automatic filter removed, and the post that it took each to repeat.
        self.filtered: dict[str, str | None] = dict(removed.select("id", "repeats").iter_rows())
        self._terms: dict[str, Terms] = {}

    @cached_property
    def _index(self) -> Index:
        texts = self._table.select(tidy(pl.col("text")))["text"]
        return Index.build(pl.Series(map(split_hashtags, texts), dtype=pl.String), self.event.language)

    @property
    def language(self) -> str:
        return self._index.language

    @cached_property
    def wordings(self) -> dict[str, str]:
        return dict(zip(self.ids, wordings(self._table["text"]), strict=True))

    @cached_property
    def copies(self) -> set[str]:
        """The removed posts that have the very words of an earlier candidate."""
        first = {self.wordings[id]: id for id in reversed(self.ids)}
        return {id for id in self.filtered if first[self.wordings[id]] != id}

    def matches(self, post: str, search: str, note: str = "") -> bool:
        """Whether every word of the search is in the post, its author or the note, in any case."""
        words = search.casefold().split()
        return all(word in f"{self.texts[post]} @{self._authors[post]} {note}".casefold() for word in words)

    def require(self, post: str) -> str:
        if post not in self.position:
            raise InputError(f"{post!r} is not a candidate of {self.id}.")
        return post

    def read(self, texts: Sequence[str]) -> list[Terms]:
        """Each text is read once, when it is first shown."""
        if unread := list(set(texts) - self._terms.keys()):
            self._terms.update(zip(unread, read_texts(unread, self.language), strict=True))
        return [self._terms[text] for text in texts]

    def most_similar(self, post: str, among: Sequence[str], least: float = 0) -> list[str]:
        """By TF-IDF cosine; of equals, the latest first."""
        vectors = self._index.vectors
        rows = np.array([self.position[id] for id in among], dtype=int)
        cosines = (vectors @ vectors[[self.position[post]]].toarray()[0])[rows]
        return [among[at] for at in np.lexsort((-rows, -cosines)) if cosines[at] >= least]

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
        own, *theirs = self.read([self.texts[post], *(other["text"] for other in others)])
        return [
            other | {"marks": marks(terms, own), "against": marks(own, terms)}
            for other, terms in zip(others, theirs, strict=True)
        ]
