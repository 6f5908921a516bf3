"""The collection that the app serves."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from tidings.annotation.candidates import Candidates
from tidings.annotation.operations import CollectionOrPath, on_disk
from tidings.annotation.work import Work
from tidings.collection.events import UNNAMED, Collection
from tidings.collection.folder import MANIFEST
from tidings.collection.gold_files import updating_gold
from tidings.collection.judgments.records import COVERAGE, annotator_name
from tidings.collection.judgments.store import STORE, Store, opened
from tidings.errors import InputError, unknown


class Site:
    """It is read again after a new build."""

    def __init__(self, source: CollectionOrPath) -> None:
        self._load(source)
        if not any(posts.ids for posts in self._events.values()):
            raise InputError(
                f"{self.folder} has no candidate posts to judge. Make a collection with `tidings gold build`."
            )
        if (self.folder / STORE).exists():
            # A damaged store is refused now, and gold files that an older Tidings left behind catch up.
            with updating_gold(self.folder, self.collection):
                pass

    def _load(self, source: CollectionOrPath) -> None:
        self.folder, self._collection = on_disk(source)
        titles = {UNNAMED: self._collection.name}
        self._events = {
            event.id: Candidates(event, event.title or titles.get(event.id, event.id))
            for event in self._collection
        }
        self._built = self._build_time()

    def _build_time(self) -> int | None:
        with suppress(OSError):
            return (self.folder / MANIFEST).stat().st_mtime_ns
        return None

    def _follow_build(self) -> None:
        if self._build_time() not in (self._built, None):
            self._load(self.folder)

    @property
    def collection(self) -> Collection:
        self._follow_build()
        return self._collection

    @property
    def events(self) -> dict[str, Candidates]:
        self._follow_build()
        return self._events

    def posts(self, event: str) -> Candidates:
        if event not in (events := self.events):
            raise unknown("event", event, events)
        return events[event]

    @contextmanager
    def as_annotator(
        self, typed: str, *, writes_to: Iterable[Candidates] | None = None
    ) -> Iterator[tuple[Store, str]]:
        """A transaction, and the annotator's name as the store spells it.

        It only reads, unless `writes_to` lists the events whose gold it may change.
        """
        if writes_to is None:
            transaction = opened(self.folder)
        else:
            transaction = updating_gold(self.folder, [posts.event for posts in writes_to])
        with transaction as store:
            yield store, annotator_name(typed, store.annotators())

    @contextmanager
    def working(self, annotator: str, event: str, task: str, *, write: bool = False) -> Iterator[Work]:
        posts = self.posts(event)
        changed = [] if task == COVERAGE else [posts]
        with self.as_annotator(annotator, writes_to=changed if write else None) as (store, name):
            yield Work(store, posts, task, name)
