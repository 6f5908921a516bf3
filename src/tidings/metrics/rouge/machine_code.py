"""Loading the compiled kernels.

Importing Numba and opening its cache takes several times as long as the rest of `tidings score`. So Numba
runs once, to make an object file, and later runs give that file to LLVM's loader.
"""

import ctypes
import hashlib
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tidings.errors import UsageError
from tidings.files import replacing

_HERE = Path(__file__).parent
_POINTER, _INTEGER = ctypes.c_void_p, ctypes.c_int64
_ENTRY = ctypes.CFUNCTYPE(_INTEGER, _POINTER, _POINTER, _POINTER, _INTEGER, _POINTER)  # releases the GIL
_loading = threading.Lock()


class Kernels(NamedTuple):
    """See `kernels/entries.py`."""

    score_texts: Callable[..., int]
    spell_tokens: Callable[..., int]
    engine: Any  # owns the code


def cache_folders() -> list[Path]:
    """Beside the source, like Python's own cache; else the user's, for an install that is read-only."""
    if chosen := os.environ.get("TIDINGS_CACHE"):
        return [Path(chosen)]
    home = (
        os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    )  # noqa: PTH111
    return [_HERE / "__pycache__", *([Path(home, "tidings")] if Path(home).is_absolute() else [])]


def _file_name(*circumstances: object) -> str:
    """A name that changes with anything that the code depends on."""
    digest = hashlib.sha256(repr(circumstances).encode())
    for source in (_HERE / "protocol.py", *sorted([*_HERE.glob("kernels/*.py"), *_HERE.glob("data/*.txt")])):
        digest.update(source.read_bytes())
    return f"rouge-{digest.hexdigest()[:24]}.bin"


def _object_code(name: str, machine: Any) -> bytes:
    for folder in cache_folders():
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            if hashlib.sha256(stored[32:]).digest() == stored[:32]:
                return stored[32:]
    import logging

    logging.getLogger("tidings").warning("Compiling ROUGE for this machine. This is done once: up to 15 s.")
    from tidings.metrics.rouge.kernels.compiling import compile_entries

    code = compile_entries(Kernels._fields[:-1], machine)
    for folder in cache_folders():
        with suppress(OSError, UsageError):
            folder.mkdir(parents=True, exist_ok=True)
            with replacing(folder / name) as scratch:
                scratch.write_bytes(hashlib.sha256(code).digest() + code)
            return code
    logging.getLogger("tidings").warning("Cannot keep the result. Set TIDINGS_CACHE to a folder of your own.")
    return code


@cache
def _load() -> Kernels:
    import llvmlite
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, processor = llvm.get_process_triple(), llvm.get_host_cpu_name()
    features = ""
    with suppress(RuntimeError):  # not every platform tells
        features = llvm.get_host_cpu_features().flatten()
    machine = llvm.Target.from_triple(triple).create_target_machine(processor, features, opt=2, jit=True)
    name = _file_name(triple, processor, features, llvmlite.__version__, sys.version_info[:2])
    code = _object_code(name, machine)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    score_texts, spell_tokens = (_ENTRY(engine.get_function_address(name)) for name in Kernels._fields[:-1])
    return Kernels(score_texts, spell_tokens, engine)


@cache
def kernels() -> Kernels:
    with _loading:
        return _load()
