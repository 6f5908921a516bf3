"""Bytes to text."""

import re

from charset_normalizer import from_bytes

from tidings.errors import InputError

# What editors and spreadsheets save, the likeliest first. Offered more, the library takes Spanish for Polish.
_USUAL = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(data: bytes, name: str = "The input", encoding: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, or else in the encoding named."""
    return decoded(data, name, encoding)[0]


def decoded(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """As `decode`, with the encoding that was taken."""
    wanted = [re.sub("(?i)[-_]sig$", "", encoding)] if encoding else _USUAL
    # The threshold passes the oddest post in its own encoding, and not Russian taken for Windows-1252.
    fits = from_bytes(data, cp_isolation=wanted, threshold=1e9 if encoding else 1, preemptive_behaviour=False)
    if not fits:
        raise InputError(
            f"{name} is not all in {encoding or 'one of the encodings UTF-8, UTF-16 and Windows-1252'}. "
            "Save it as UTF-8, or name its encoding with --encoding where the command has that option."
        )
    best = min(fits, key=lambda fit: _USUAL.index(fit.encoding) if fit.encoding in _USUAL else 0)
    return str(best), best.encoding
