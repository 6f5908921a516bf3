"""Bytes to text."""

import re

from charset_normalizer import from_bytes

from tidings.errors import InputError

# What editors and spreadsheets save. Offered every code page, the library takes Spanish for Polish.
_USUAL = ["utf_8", "utf_16", "utf_32", "cp1252"]
GARBLED = "â€[™œ\u009d“”¦˜]|Ã[©¨¤¶¼±³¡§£ª]|ðŸ"  # UTF-8 taken for Windows-1252
# Windows-1252 fits nearly any bytes, so damaged UTF-8 or another alphabet would be misread in silence.
_NO_WESTERN_TEXT = re.compile(rf"{GARBLED}|([À-ÿ])(?!\1)[À-ÿ]{{4}}")


def decode(data: bytes, name: str = "The input", encoding: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, or else in the encoding named."""
    return decoded(data, name, encoding)[0]


def decoded(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """As `decode`, with the encoding that was taken."""
    # With so small a sample, the first that fits wins. Judged by its looks, odd UTF-8 would lose to cp1252.
    best = from_bytes(
        data,
        cp_isolation=[re.sub("(?i)[-_]sig$", "", encoding)] if encoding else _USUAL,
        steps=1,
        chunk_size=1,
        threshold=1e9,
        preemptive_behaviour=False,
    ).best()
    if best is None or (best.encoding == "cp1252" and not encoding and _NO_WESTERN_TEXT.search(str(best))):
        raise InputError(
            f"{name} is not all in {encoding or 'one of the encodings UTF-8, UTF-16 and Windows-1252'}. "
            "Save it as UTF-8, or name its encoding with --encoding where the command has that option."
        )
    return str(best), best.encoding
