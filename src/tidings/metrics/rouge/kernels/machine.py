"""Raw memory and bit instructions.

The kernels use pointers, not arrays, so that their machine code needs nothing of Numba's to run.
Nothing checks an index. Bit masks and keys are `uint64`; mixed with a signed number, they would turn float.
"""

# mypy: allow-untyped-calls
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tidings.metrics.rouge.protocol import BLOCK

Bits: TypeAlias = Annotated[Any, types.uint64]
Bytes: TypeAlias = Annotated[Any, types.CPointer(types.uint8)]
Ids: TypeAlias = Annotated[Any, types.CPointer(types.int32)]
Longs: TypeAlias = Annotated[Any, types.CPointer(types.int64)]
Masks: TypeAlias = Annotated[Any, types.CPointer(types.uint64)]
Doubles: TypeAlias = Annotated[Any, types.CPointer(types.float64)]
Function = TypeVar("Function", bound=Callable[..., Any])

OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_rewrites": True}
_NO_WRAPPERS: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
KERNELS: dict[Any, str | None] = {}  # each after those that it calls, with its attribute for LLVM
ZERO, ONE, ALL = np.uint64(0), np.uint64(1), ~np.uint64(0)
_BIT, _BYTE, _WORD = ir.IntType(1), ir.IntType(8), ir.IntType(64)
_BYTES = types.CPointer(types.uint8)


def kernel(function: Function) -> Function:
    """Mark a function that other kernels call. It is compiled once, for the types in its annotations."""
    compiled = numba.njit(function, **OPTIONS, **_NO_WRAPPERS)
    KERNELS[compiled] = None
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A kernel that is called for every word, and so is copied into its callers."""
    KERNELS[compiled := kernel(function)] = "alwaysinline"
    return compiled


def apart(function: Function) -> Function:
    """A kernel that is never copied into its callers, so that the hot loop of either keeps its registers."""
    KERNELS[compiled := kernel(function)] = "noinline"
    return compiled


def _instruction(typing: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(typing))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    shape = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), arguments)


@_instruction
def at(_: Any, pointer: Any, offset: Any) -> Any:
    """The pointer to `pointer[offset]`."""
    return pointer(pointer, types.int64), lambda _, builder, __, given: builder.gep(given[0], [given[1]])


@_instruction
def view(_: Any, pointer: Any, kind: Any) -> Any:
    """The same memory, as items of another type."""
    result = types.CPointer(kind.instance_type)
    return result(pointer, kind), lambda context, builder, _, given: builder.bitcast(
        given[0], context.get_value_type(result)
    )


@_instruction
def allocate(_: Any, size: Any) -> Any:
    """`size` bytes that are not cleared; see `is_null`."""
    return _BYTES(types.int64), lambda _, builder, __, given: _call(
        builder, "malloc", cgutils.voidptr_t, *given
    )


@_instruction
def release(_: Any, pointer: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, given: Any) -> Any:
        _call(builder, "free", ir.VoidType(), *given)
        return context.get_dummy_value()

    return types.none(_BYTES), emit


@_instruction
def is_null(_: Any, pointer: Any) -> Any:
    return types.boolean(pointer), lambda _, builder, __, given: cgutils.is_null(builder, given[0])


@_instruction
def clear(_: Any, pointer: Any, count: Any) -> Any:
    """Set `count` items to zero."""

    def emit(context: Any, builder: Any, _: Any, given: Any) -> Any:
        cgutils.memset(builder, given[0], builder.mul(given[1], _WORD(pointer.dtype.bitwidth // 8)), 0)
        return context.get_dummy_value()

    return types.none(pointer, types.int64), emit


@_instruction
def load_word(_: Any, pointer: Any, offset: Any) -> Any:
    """Eight bytes from any address; the first is the lowest."""

    def emit(_: Any, builder: Any, __: Any, given: Any) -> Any:
        return builder.load(builder.bitcast(builder.gep(given[0], [given[1]]), _WORD.as_pointer()), align=1)

    return types.uint64(_BYTES, types.int64), emit


@_instruction
def store_word(_: Any, pointer: Any, offset: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, given: Any) -> Any:
        target = builder.bitcast(builder.gep(given[0], [given[1]]), _WORD.as_pointer())
        builder.store(given[2], target, align=1)
        return context.get_dummy_value()

    return types.none(_BYTES, types.int64, types.uint64), emit


def _load_block(builder: Any, pointer: Any) -> Any:
    return builder.load(builder.bitcast(pointer, ir.VectorType(_BYTE, BLOCK).as_pointer()), align=1)


def _each(byte: int) -> Any:
    return ir.Constant(ir.VectorType(_BYTE, BLOCK), [byte] * BLOCK)


def _within(builder: Any, block: Any, low: int, high: int) -> Any:
    return builder.icmp_unsigned("<=", builder.sub(block, _each(low)), _each(high - low))


def bytes_within(low: int, high: int) -> Callable[[Bytes], Bits]:
    """An instruction that gives one bit for each byte of a block: whether it is from `low` to `high`."""

    def emit(_: Any, builder: Any, __: Any, given: Any) -> Any:
        return builder.bitcast(_within(builder, _load_block(builder, given[0]), low, high), _WORD)

    return _instruction(lambda _, pointer: (types.uint64(_BYTES), emit))


def block_translator(*ranges: tuple[str, str, str]) -> Callable[[Bytes, Bytes], None]:
    """An instruction that copies a block, shifting each (first, last, new first) and blanking the rest."""

    def emit(context: Any, builder: Any, _: Any, given: Any) -> Any:
        block, result = _load_block(builder, given[0]), _each(ord(" "))
        for first, last, new in ranges:
            shifted = builder.add(block, _each(ord(new) - ord(first)))
            result = builder.select(_within(builder, block, ord(first), ord(last)), shifted, result)
        builder.store(result, builder.bitcast(given[1], result.type.as_pointer()), align=1)
        return context.get_dummy_value()

    return _instruction(lambda _, source, target: (types.none(_BYTES, _BYTES), emit))


def _bit_counter(name: str, *flags: Any) -> Callable[[Bits], int]:
    def emit(_: Any, builder: Any, __: Any, given: Any) -> Any:
        return _call(builder, f"llvm.{name}.i64", _WORD, given[0], *flags)

    return _instruction(lambda _, bits: (types.int64(types.uint64), emit))


count_ones = _bit_counter("ctpop")
trailing_zeros = _bit_counter("cttz", _BIT(0))
leading_zeros = _bit_counter("ctlz", _BIT(0))


@kernel
def low_bits(count: int) -> Bits:
    """A mask of 1 to 64 ones."""
    return ALL >> (64 - count)
