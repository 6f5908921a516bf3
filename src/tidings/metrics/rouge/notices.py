"""What `score` and `rouge155` both have to say about a result."""

from collections.abc import Iterable

import numpy as np

from tidings.metrics.rouge import protocol
from tidings.metrics.values import Floats

_NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())


def describe_dropped(counted: Floats, texts: Iterable[str]) -> str:
    dropped = counted[protocol.NOTED]
    lost = int(dropped.sum())
    total = lost + sum(
        len(text.encode("ascii", "ignore").translate(None, _NOT_ALPHANUMERIC)) for text in texts
    )
    return (
        f"dropped {lost:,} of {total:,} letters and digits ({100 * lost / total:.3g}%), "
        f"in {np.count_nonzero(dropped):,} of {len(dropped):,} pairs"
    )


def describe_too_long(place: str) -> str:
    return (
        f"The texts at {place} are too long. A candidate and its references may have {protocol.MOST_BYTES:,} "
        f"bytes; for L, Lsum, W and far skip-bigrams, each may have {protocol.MOST_ALIGNED_WORDS:,} words. "
        "Split them, or set a limit."
    )
