"""Ctrl-C that ends the command even while Python cannot act on it."""

import os
import signal
import socket
import threading
import time

from tidings.cli.output import clear_progress

INTERRUPTED = 130
_SECONDS_TO_UNWIND = 1.5


def enforce_ctrl_c() -> None:
    """Exit soon after Ctrl-C if `KeyboardInterrupt` has not done it.

    A compiled loop holds the exception back, and so does a wait on a pipe, which Polars' handler restarts.
    Files are written by rename and stores in transactions, so a hard exit damages nothing.
    """
    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.detach())

    def watch() -> None:
        while signal.SIGINT not in heard.recv(16):
            pass
        time.sleep(_SECONDS_TO_UNWIND)
        clear_progress()
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
