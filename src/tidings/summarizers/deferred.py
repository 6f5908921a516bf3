"""A sequence that is worked out when it is first read."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

Item = TypeVar("Item")


class Deferred(Sequence[Item]):
    """It compares, prints and pickles as the tuple that `work` gives."""

    def __init__(self, work: Callable[[], tuple[Item, ...]]) -> None:
        self._work = work

    @cached_property
    def _items(self) -> tuple[Item, ...]:
        items, self._work = self._work(), lambda: items  # lets go of what the work needed
        return items

    def __getitem__(self, place: Any) -> Any:
        return self._items[place]

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        return self._items == other

    def __hash__(self) -> int:
        return hash(self._items)

    def __repr__(self) -> str:
        return repr(self._items)

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (self._items,)
