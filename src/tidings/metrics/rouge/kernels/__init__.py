"""The loops that numba compiles: plain functions of NumPy arrays.

numba's cache notices a change only in a function's own file, so no kernel calls one from another file.
Bit masks are `uint64` throughout, since numba makes a float of a signed number plus an unsigned one.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Integer: TypeAlias = int | np.int64  # numba compiles anew for each constant, unless it is made an int64
Function = TypeVar("Function", bound=Callable[..., Any])

ZERO, ONE, HALF, ALL = np.uint64(0), np.uint64(1), np.uint64(32), ~np.uint64(0)
GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # a key's hash is the high bits of its product with this


class _CompileNotice(event.Listener):
    """Explains the wait, once. numba sends no event for a kernel that it finds on disk."""

    said = False

    def on_start(self, compiling: event.Event) -> None:
        if not self.said and compiling.data["dispatcher"].py_func.__module__.startswith(__name__):
            self.said = True
            logging.getLogger("tidings").warning("Compiling ROUGE for this machine. This is done once.")

    def on_end(self, compiling: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())  # type: ignore[no-untyped-call]


def kernel(function: Function) -> Function:
    """Compile on first use, and keep the result on disk. Other threads may run meanwhile."""
    try:
        return cast(Function, numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:  # no folder can be written to, so each process compiles
        return cast(Function, numba.njit(nogil=True)(function))
