"""Serving the annotation app."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from tidings.annotate.exchange import CollectionOrPath
from tidings.errors import require_extra
from tidings.web.guard import Access
from tidings.web.server import in_background, until_interrupted

DEFAULT_PORT = 8765


def annotate(
    collection: CollectionOrPath,
    port: int = DEFAULT_PORT,
    *,
    ready: Callable[[str], object] = partial(print, flush=True),  # noqa: B008
    **options: Any,
) -> None:
    """Serve the app until Ctrl-C. `ready` is given the address; the options are those of `serving`."""
    until_interrupted(serving(collection, port, **options), ready)


def serving(
    collection: CollectionOrPath,
    port: int = DEFAULT_PORT,
    *,
    host: str = "127.0.0.1",
    token: str | None = None,
    allow_hosts: Iterable[str] = (),
) -> AbstractContextManager[str]:
    """Serve the app in the background for the length of a `with` block, and give its address.

    Port 0 is any free one. Off loopback there is always a token, made here if none is given.
    """
    require_extra("web", "The annotation app", "fastapi", "uvicorn")
    from tidings.annotate.app import create_app

    access = Access.on(host, token, allow_hosts)
    return in_background(create_app(collection, access), host, port, access.token)
