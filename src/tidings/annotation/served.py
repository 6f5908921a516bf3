"""The collection that the app serves. A route asks for it with a parameter of the type `Served`."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal

from fastapi import Depends, Request
from pydantic import BaseModel

from tidings.annotation.candidates import CandidatePosts
from tidings.annotation.operations import CollectionOrPath, on_disk
from tidings.annotation.worksheet import Worksheet
from tidings.collection.events import UNNAMED
from tidings.collection.judgments.records import COVERAGE
from tidings.collection.judgments.store import open_store
from tidings.collection.manifests import MANIFEST
from tidings.collection.stages import updating_gold
from tidings.errors import unknown


class TaskRequest(BaseModel):
    annotator: str
    event: str
    task: Literal["redundancy", "filter", "coverage"]


class ServedCollection:
    def __init__(self, source: CollectionOrPath) -> None:
        self.folder, self.collection = on_disk(source)
        self.built = _build_time(self.folder)
        self.events = {}
        for event in self.collection:
            name = self.collection.name if event.id == UNNAMED else event.id
            self.events[event.id] = CandidatePosts(event, event.title or name)

    def posts(self, event: str) -> CandidatePosts:
        if event not in self.events:
            raise unknown("event", event, self.events)
        return self.events[event]

    def is_candidate(self, event: str, post: str) -> bool:
        """The store also keeps judgments on posts that a later build left out."""
        return event in self.events and post in self.events[event].position

    @contextmanager
    def worksheet(self, asked: TaskRequest, *, write: bool = False) -> Iterator[Worksheet]:
        """One transaction on an annotator's work. A write ends by bringing the event's gold up to date."""
        posts = self.posts(asked.event)
        changed = [] if asked.task == COVERAGE else [posts.event]
        with updating_gold(self.folder, changed) if write else open_store(self.folder) as store:
            yield Worksheet(store, posts, asked.task, asked.annotator)


def _build_time(folder: Path) -> int | None:
    with suppress(OSError):
        return (folder / MANIFEST).stat().st_mtime_ns
    return None


def _latest_build(request: Request) -> ServedCollection:
    served: ServedCollection = request.app.state.served
    if _build_time(served.folder) not in (served.built, None):
        served = request.app.state.served = ServedCollection(served.folder)
    return served


Served = Annotated[ServedCollection, Depends(_latest_build)]
