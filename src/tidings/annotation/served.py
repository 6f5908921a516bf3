"""The collection that the app serves, and the types of parameter by which a route asks for it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from fastapi import Body, Depends, Request
from pydantic import AfterValidator, Field

from tidings.annotation.candidates import CandidatePosts
from tidings.annotation.operations import CollectionOrPath, on_disk
from tidings.annotation.worksheet import Worksheet
from tidings.collection.judgments.records import COVERAGE, LONGEST_TEXT
from tidings.collection.judgments.store import open_store
from tidings.collection.manifests import MANIFEST
from tidings.collection.stages import updating_gold
from tidings.errors import unknown

_Value = TypeVar("_Value")
Sent = Annotated[_Value, Body(embed=True)]  # a key of the request's JSON
Json = dict[str, Any]
Text = Annotated[str, Field(max_length=LONGEST_TEXT), AfterValidator(lambda text: " ".join(text.split()))]
Count = Annotated[int, Field(ge=0, lt=2**53)]
_Task = Literal["redundancy", "filter", "coverage"]
_Work = AbstractContextManager[Worksheet]


class ServedCollection:
    def __init__(self, source: CollectionOrPath) -> None:
        self.folder, self.collection = on_disk(source)
        self.built = _build_time(self.folder)
        self.events = {event.id: CandidatePosts(event, self.collection.name) for event in self.collection}

    def posts(self, event: str) -> CandidatePosts:
        if event not in self.events:
            raise unknown("event", event, self.events)
        return self.events[event]

    def is_candidate(self, event: str, post: str) -> bool:
        """The store also keeps judgments on posts that a later build left out."""
        return event in self.events and post in self.events[event].position

    @contextmanager
    def worksheet(self, annotator: str, event: str, task: str, *, write: bool) -> Iterator[Worksheet]:
        """One transaction on an annotator's work. A write ends by bringing the event's gold up to date."""
        posts = self.posts(event)
        changed = [] if task == COVERAGE else [posts.event]
        with updating_gold(self.folder, changed) if write else open_store(self.folder) as store:
            yield Worksheet(store, posts, task, annotator)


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


def _to_read(served: Served, annotator: str, event: str, task: _Task) -> _Work:
    return served.worksheet(annotator, event, task, write=False)


def _to_write(served: Served, annotator: Sent[str], event: Sent[str], task: Sent[_Task]) -> _Work:
    return served.worksheet(annotator, event, task, write=True)


# The route itself enters and leaves the transaction, so that it answers only once the work is on the disk.
WorkToRead = Annotated[_Work, Depends(_to_read)]
WorkToWrite = Annotated[_Work, Depends(_to_write)]
