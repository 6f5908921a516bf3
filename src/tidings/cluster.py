"""Reaching a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tidings.errors import UsageError, require_extra

_SECONDS_TO_CONNECT = 10


@contextmanager
def connect(scheduler: Any) -> Iterator[Any]:
    """A Dask `Client` for an address, closed afterwards; or the caller's own, left open."""
    require_extra("cluster", "A scheduler", "distributed")
    from distributed import Client

    if isinstance(scheduler, Client):
        yield scheduler
        return
    try:
        client = Client(str(scheduler), timeout=_SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise UsageError(
            f"Cannot reach a Dask scheduler at {scheduler}: {error}. Start one with `dask scheduler`."
        ) from error
    with client:
        yield client
