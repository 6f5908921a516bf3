"""Writing a file so that a crash leaves the old one or the new one, never half of either."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from tidings.errors import UsageError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, and rename it onto `path` once the block has ended well."""
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # a pipe or a device cannot be replaced
        return
    target = path.resolve()
    scratch = target.with_name(f".{target.name}.{uuid4().hex[:12]}.tmp")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if target.is_file():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror or error}. Choose another path.") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text by rename."""
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode("utf-8", "replace"))
