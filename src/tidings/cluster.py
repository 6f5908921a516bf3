"""Reaching a Dask cluster."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tidings.errors import TidingsWarning, UsageError, require_extra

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
        remedy = "Start one with `dask scheduler`."
        raise UsageError(f"Cannot reach a Dask scheduler at {scheduler}: {error}. {remedy}") from error
    with client:
        if not client.nthreads():  # type: ignore[no-untyped-call]
            warnings.warn(f"{scheduler} has no workers yet. Waiting for one.", TidingsWarning, stacklevel=2)
        yield client
