"""Running the app."""

import errno
import socket
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from tidings.annotate.exchange import Source
from tidings.annotate.guard import Access
from tidings.errors import UsageError, require_extra

DEFAULT_PORT = 8765


def annotate(
    collection: Source,
    port: int = DEFAULT_PORT,
    *,
    ready: Callable[[str], object] = partial(print, flush=True),  # noqa: B008
    **options: Any,
) -> None:
    """Serve the app until Ctrl-C. `ready` is given the address; the options are those of `serving`."""
    with serving(collection, port, **options) as address, suppress(KeyboardInterrupt):
        ready(address)
        while True:
            time.sleep(3600)


@contextmanager
def serving(
    collection: Source,
    port: int = DEFAULT_PORT,
    *,
    host: str = "127.0.0.1",
    token: str | None = None,
    allow_hosts: Iterable[str] = (),
) -> Iterator[str]:
    """Serve the app in the background for the length of a `with` block, and give its address.

    Port 0 is any free one. Off loopback there is always a token, made here if none is given.
    """
    require_extra("web", "The annotation app", "fastapi", "uvicorn")
    import uvicorn

    from tidings.annotate.app import create_app

    access = Access.on(host, token, allow_hosts)
    config = uvicorn.Config(
        create_app(collection, access),
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    server = uvicorn.Server(config)
    with _listen(host, port) as listener:
        address = page_address(host, listener.getsockname()[1], access.token)
        # In a thread of its own it also runs in a notebook, which has an event loop already.
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            while thread.is_alive() and not server.started:
                thread.join(0.01)
            yield address
        finally:
            server.should_exit = True
            thread.join()


def page_address(host: str, port: int, token: str | None) -> str:
    """The token follows `#`, which a browser sends to no server and no log."""
    name = socket.gethostname() if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/" + (f"#token={token}" if token else "")


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise UsageError(f"There is no port {port}. Choose one up to 65535, or 0 for any that is free.")
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise UsageError(
                f"Port {port} is in use, perhaps by this app. Choose another with --port; 0 takes any."
            ) from error
        raise UsageError(
            f"Cannot listen on {host}, port {port}: {error}. Check --host and --port."
        ) from error
    # Accepted connections inherit this. Without it each answer waits 40 ms for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
