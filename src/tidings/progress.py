"""Long work says how far it has come; whoever is listening shows it. By default no one is."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

# Called with what is being done, the steps finished, and the steps in all where that is known.
listener: ContextVar[Callable[[str, int, int | None], None] | None] = ContextVar("listener", default=None)


def stage(doing: str, done: int = 0, total: int | None = None) -> None:
    """Say what is being done now."""
    if listen := listener.get():
        listen(doing, done, total)


def track(items: Iterable[Item], doing: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items, counting each as a step."""
    stage(doing, 0, total)
    for done, item in enumerate(items, 1):
        yield item
        stage(doing, done, total)
