"""Bytes to text."""

import re

from charset_normalizer import from_bytes

from tidings.errors import InputError

# What editors and spreadsheets save, the surest first. Offered every code page, or left to rank these, the
# library takes Spanish for Polish, and UTF-8 with an odd character for Windows-1252.
_USUAL = ["utf_8", "utf_16", "utf_32", "cp1252"]
_MOST_MESS = 0.5
GARBLED = "â€[™œ\u009d“”¦˜]|Ã[©¨¤¶¼±³¡§£ª]|ðŸ"  # UTF-8 taken for Windows-1252


def decode(data: bytes, name: str = "The input", encoding: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, or else in the encoding named."""
    found = from_bytes(
        data, cp_isolation=[encoding] if encoding else _USUAL, threshold=1e9, preemptive_behaviour=False
    )
    best = min(found, key=lambda match: match.encoding == "cp1252", default=None)
    is_guess = best is not None and best.encoding == "cp1252" and not encoding
    if best is None or (is_guess and (best.chaos > _MOST_MESS or re.search(GARBLED, str(best)))):
        raise InputError(
            f"{name} is not all in {encoding or 'one of the encodings UTF-8, UTF-16 and Windows-1252'}. "
            "Save it as UTF-8, or name its encoding with --encoding where the command has that option."
        )
    return str(best)
