"""Serving the desk, and keeping it up with its inputs."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from os import PathLike
from typing import Any

from tidings.desk_app.desk import Desk
from tidings.desk_app.inputs import Input
from tidings.desk_app.watched_path import WatchedPath
from tidings.documents import Account
from tidings.errors import require_extra
from tidings.live.address import Address
from tidings.summarizers.pipeline import check_budget
from tidings.updates.state_file import state_path
from tidings.web.guard import Access
from tidings.web.server import in_background, until_interrupted

DEFAULT_PORT = 8766
PAUSE = 1.0  # seconds between looks at the files and the state


def desk(
    source: Any,
    state: str | PathLike[str],
    port: int = DEFAULT_PORT,
    *,
    ready: Callable[[str], object] = partial(print, flush=True),  # noqa: B008
    **options: Any,
) -> None:
    """Serve the desk until Ctrl-C. `ready` is given its address; the options are those of `serving`."""
    until_interrupted(serving(source, state, port, **options), ready)


@contextmanager
def serving(
    source: Any,
    state: str | PathLike[str],
    port: int = DEFAULT_PORT,
    *,
    words: int = 250,
    title: str | None = None,
    poll: float = 60,
    host: str = "127.0.0.1",
    token: str | None = None,
    allow_hosts: Iterable[str] = (),
    on_read: Callable[[Account], object] = lambda _: None,
    **reading: Any,
) -> Iterator[str]:
    """Serve the desk in the background for the length of a `with` block, and give its address.

    `source` is anything that `read` takes, or None, and `reading` holds its options. Addresses are
    visited every `poll` seconds. `on_read` is given the account of each file or folder at the start.
    Port 0 is any free one. Off loopback there is always a token.
    """
    require_extra("web", "The desk", "fastapi", "uvicorn")
    from tidings.desk_app.routes import create_app

    check_budget(words)
    served, access = Desk(state_path(state), words, title, reading), Access.on(host, token, allow_hosts)
    with in_background(create_app(served, access), host, port, access.token) as address:
        for account in served.inputs.start(source):
            on_read(account)
        served.refresh()
        with (
            _repeated(partial(served.inputs.check, Address), poll),
            _repeated(partial(_keep_up, served), PAUSE),
            _repeated(served.sort_some, PAUSE / 10),
        ):
            yield address


@contextmanager
def _repeated(job: Callable[[], object], pause: float) -> Iterator[None]:
    """Do a job again and again in a thread, for the length of a `with` block."""
    stopping = threading.Event()

    def repeat() -> None:
        while not stopping.is_set():
            job()
            stopping.wait(pause)

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(3)  # it may be waiting for a server or another run, and the state survives its death


def _keep_up(served: Desk) -> None:
    """After a failure of any kind the state is listed as an input that is down, so that the page says so."""
    name, inputs = str(served.path), served.inputs
    try:
        inputs.check(WatchedPath)
        served.refresh()
        inputs.by_name.pop(name, None)
    except Exception as error:
        failed = inputs.by_name.setdefault(name, Input(name, last_success=datetime.now(UTC)))
        failed.problem = str(error) or repr(error)
