"""Serving the desk, and keeping it up with its inputs."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from os import PathLike
from typing import Any

from tidings.desk_app.inputs import Input, Inputs
from tidings.desk_app.snapshot import Settings
from tidings.desk_app.workplace import Workplace
from tidings.documents import Account
from tidings.errors import require_extra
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
    workplace = Workplace(state_path(state), Settings(words, title, reading.get("zone")))
    inputs, access, stopping = (
        Inputs(workplace, reading),
        Access.on(host, token, allow_hosts),
        threading.Event(),
    )
    with in_background(create_app(workplace, inputs, access), host, port, access.token) as address:
        for account in inputs.start(source):
            on_read(account)
        workplace.refresh()
        jobs = (
            partial(_repeat, inputs.visit_addresses, poll, stopping),
            partial(_repeat, partial(_keep_up, workplace, inputs), PAUSE, stopping),
            partial(_repeat, workplace.sort_some, PAUSE / 10, stopping),
        )
        threads = [threading.Thread(target=job, daemon=True) for job in jobs]
        for thread in threads:
            thread.start()
        try:
            yield address
        finally:
            stopping.set()
            for thread in threads:
                thread.join(
                    3
                )  # it may be waiting for a server or another run, and the state survives its death


def _repeat(job: Callable[[], None], pause: float, stopping: threading.Event) -> None:
    while not stopping.is_set():
        job()
        stopping.wait(pause)


def _keep_up(workplace: Workplace, inputs: Inputs) -> None:
    name = str(workplace.path)
    try:
        inputs.look_at_files()
        workplace.refresh()
        inputs.all.pop(name, None)
    except Exception as error:  # the page must say that it is no longer live, whatever the cause
        inputs.all.setdefault(name, Input(name, last_success=datetime.now(UTC))).problem = str(error) or repr(
            error
        )
