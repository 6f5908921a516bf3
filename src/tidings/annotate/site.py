"""The collection that the app serves."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tidings.annotate.exchange import Source, on_disk
from tidings.annotate.posts import Posts
from tidings.annotate.work import Work
from tidings.collection.folder import MANIFEST
from tidings.collection.judgments.records import annotator_name
from tidings.collection.judgments.store import Store, opened
from tidings.errors import InputError, unknown


class Site:
    def __init__(self, source: Source) -> None:
        self._load(source)
        if not any(posts.ids for posts in self._events.values()):
            raise InputError(
                f"{self.folder} has no candidate posts to judge. Make a collection with `tidings gold build`."
            )
        with opened(self.folder):  # a store that is damaged or too new is refused now, not at the first save
            pass

    def _load(self, source: Source) -> None:
        self.folder, self.collection = on_disk(source)
        self._events = {event.id: Posts(event) for event in self.collection}
        self._built = self._build_time()

    def _build_time(self) -> int | None:
        with suppress(OSError):
            return (self.folder / MANIFEST).stat().st_mtime_ns
        return None

    @property
    def events(self) -> dict[str, Posts]:
        """By id. They are read again after a new build."""
        if self._build_time() not in (self._built, None):
            self._load(self.folder)
        return self._events

    def posts(self, event: str) -> Posts:
        if event not in (events := self.events):
            raise unknown("event", event, events)
        return events[event]

    @contextmanager
    def as_annotator(self, typed: str, *, write: bool = False) -> Iterator[tuple[Store, str]]:
        """A transaction, and the annotator's name as the store spells it."""
        with opened(self.folder, write=write) as store:
            yield store, annotator_name(typed, store.annotators())

    @contextmanager
    def working(self, annotator: str, event: str, task: str, *, write: bool = False) -> Iterator[Work]:
        posts = self.posts(event)
        with self.as_annotator(annotator, write=write) as (store, name):
            yield Work(store, posts, task, name)
