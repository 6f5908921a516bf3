"""Ctrl-C. The system ends a command at once, since Python cannot interrupt compiled code or other threads."""

import signal


def set_up_ctrl_c(command: str | None) -> None:
    """Let the system handle Ctrl-C, except in `gold`, which has a half-replaced collection to put back."""
    if command != "rouge155":  # the one command that never needs Polars
        import polars  # noqa: F401 (importing it later would install its own handler over ours)
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:  # a background job ignores Ctrl-C
        signal.signal(signal.SIGINT, signal.default_int_handler if command == "gold" else signal.SIG_DFL)


def raise_on_ctrl_c() -> None:
    """From here on raise `KeyboardInterrupt`, so that a half-written file is removed and a server closed."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_DFL:
        signal.signal(signal.SIGINT, signal.default_int_handler)
