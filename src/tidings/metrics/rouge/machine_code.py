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

ENTRIES = ("score_texts", "spell_tokens")
OBJECT_FOLLOWS = b"-- object file --"  # on the compiler's standard output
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
    folders = [_HERE / "__pycache__"]
    with suppress(RuntimeError):  # a user without a home
        caches = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
        folders.append(Path(caches, "tidings"))
    return folders


def _file_name(*circumstances: object) -> str:
    """A name that changes with anything that the code depends on."""
    digest = hashlib.sha256(repr(circumstances).encode())
    for source in (_HERE / "protocol.py", *sorted([*_HERE.glob("kernels/*.py"), *_HERE.glob("data/*.txt")])):
        digest.update(source.read_bytes())
    return f"rouge-{digest.hexdigest()[:24]}.bin"


def _compile() -> bytes:
    """In a process of its own, so that the caller's Numba settings and ours never meet."""
    import subprocess

    settings = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    settings |= {
        "NUMBA_OPT": "0",
        "PYTHONPATH": os.pathsep.join([str(_HERE.parents[2]), *filter(None, sys.path)]),
    }
    command = [sys.executable, "-P", "-m", "tidings.metrics.rouge.kernels.compiling"]
    ended = subprocess.run(command, env=settings, stdin=subprocess.DEVNULL, capture_output=True)
    if ended.returncode:
        raise RuntimeError(f"Could not compile ROUGE:\n{ended.stderr.decode(errors='replace')}")
    return ended.stdout.partition(OBJECT_FOLLOWS)[2]


def _object_code(name: str) -> bytes:
    for folder in cache_folders():
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            if hashlib.sha256(stored[32:]).digest() == stored[:32]:
                return stored[32:]
    import logging

    logging.getLogger("tidings").warning("Compiling ROUGE for this machine. This is done once: up to 15 s.")
    code = _compile()
    for folder in cache_folders():
        with suppress(OSError, UsageError):
            folder.mkdir(parents=True, exist_ok=True)
            with replacing(folder / name) as scratch:
                scratch.write_bytes(hashlib.sha256(code).digest() + code)
            return code
    logging.getLogger("tidings").warning("Cannot keep the result. Set TIDINGS_CACHE to a folder of your own.")
    return code


def this_machine() -> tuple[Any, str]:
    """LLVM's target for this processor, and words that tell it from others."""
    import llvmlite
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, processor = llvm.get_process_triple(), llvm.get_host_cpu_name()
    features = ""
    with suppress(RuntimeError):  # not every platform tells
        features = llvm.get_host_cpu_features().flatten()
    machine = llvm.Target.from_triple(triple).create_target_machine(processor, features, opt=2, jit=True)
    return machine, f"{triple} {processor} {features} {llvmlite.__version__}"


@cache
def _load() -> Kernels:
    import llvmlite.binding as llvm

    machine, description = this_machine()
    code = _object_code(_file_name(description, sys.version_info[:2]))  # Python's version decides Unicode's
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    score_texts, spell_tokens = (_ENTRY(engine.get_function_address(name)) for name in ENTRIES)
    return Kernels(score_texts, spell_tokens, engine)


@cache
def kernels() -> Kernels:
    with _loading:
        return _load()
