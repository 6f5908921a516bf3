"""Running a web app."""

import errno
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TYPE_CHECKING

from tidings.errors import UsageError

if TYPE_CHECKING:
    from fastapi import FastAPI


def until_interrupted(server: AbstractContextManager[str], ready: Callable[[str], object]) -> None:
    """Start a server, give `ready` its address, and wait for Ctrl-C."""
    with server as address, suppress(KeyboardInterrupt):
        ready(address)
        while True:
            time.sleep(3600)


@contextmanager
def in_background(app: "FastAPI", host: str, port: int, token: str | None) -> Iterator[str]:
    """Serve for the length of a `with` block, and give the page's address. Port 0 is any free one."""
    import uvicorn

    config = uvicorn.Config(
        app,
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
        address = page_address(host, listener.getsockname()[1], token)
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
    """The address to open. The token follows `#`, which a browser sends to no server and no log."""
    name = socket.gethostname() if host in ("", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/" + (f"#token={token}" if token else "")


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise UsageError(f"There is no port {port}. Choose one up to 65535, or 0 for any that is free.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        problem = f"Cannot listen on {host}, port {port}: {error}. Check --host and --port."
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            problem = f"Port {port} is in use, perhaps by this app. Choose another with --port; 0 takes any."
        raise UsageError(problem) from error
    # Accepted connections inherit this. Without it each answer waits 40 ms for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
