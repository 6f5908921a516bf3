"""The loops that numba compiles: plain functions of NumPy arrays.

numba's cache notices a change only in a function's own file, so no kernel calls one from another file.
Bit masks are `uint64` throughout, since numba makes a float of a signed number plus an unsigned one.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import event
from numba.extending import intrinsic
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Integer: TypeAlias = int | np.int64  # numba compiles anew for each constant, unless it is made an int64
Function = TypeVar("Function", bound=Callable[..., Any])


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


def _bit_counter(name: str, *flags: bool) -> Callable[[Any], int]:
    """One of the processor's instructions on a `uint64`, for which Python has no operator."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, name)(*arguments, *(ir.Constant(ir.IntType(1), flag) for flag in flags))

    return cast(Callable[[Any], int], intrinsic(lambda context, bits: (numba.int64(numba.uint64), emit)))


count_ones = _bit_counter("ctpop")
trailing_zeros, leading_zeros = _bit_counter("cttz", False), _bit_counter("ctlz", False)
