"""Polars' threads do not survive a fork, and a forked process would wait for them for ever."""

import os
import sys
from functools import cache
from threading import Thread

from tidings.errors import UsageError

_FIRST_PROCESS = os.getpid()  # the one that imported Tidings: any other was forked from it
_SECONDS_TO_ANSWER = 3


def check_fork() -> None:
    """Refuse to work in a process that was forked from one that had used Polars."""
    workers = sys.modules.get("multiprocessing")
    is_child = os.getpid() != _FIRST_PROCESS or (workers and workers.parent_process())
    if is_child and not _polars_answers(os.getpid()):
        raise UsageError(
            "Tidings cannot run in a process that was forked after its parent had used Tidings or Polars. "
            'Start workers with multiprocessing.get_context("spawn") or "forkserver", or use threads.'
        )


@cache
def _polars_answers(process: int) -> bool:
    """Whether a tiny query ends, tried once a process. Polars does not say if it had started its threads."""
    import polars as pl

    thread = Thread(target=lambda: pl.read_csv(b"a\n1\n").lazy().group_by("a").len().collect(), daemon=True)
    thread.start()
    thread.join(_SECONDS_TO_ANSWER)
    return not thread.is_alive()
