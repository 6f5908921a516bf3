"""Bytes to text."""

import re

from charset_normalizer import from_bytes

from tidings.errors import InputError

# What editors and spreadsheets save, the likeliest first. With more to choose from, the library errs.
_USUAL = ["utf_8", "utf_16", "utf_32", "cp1252"]
_REST = "[\xa0-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"  # the later bytes of a UTF-8 character, in Windows-1252
# UTF-8 taken for Windows-1252: an accent, a dash or symbol, an emoji, or two letters of another alphabet.
_GARBLED = f"[ÂÃ]{_REST}|[ÄÅ](?![”’…»\xa0]){_REST}|[áâï]{_REST}{{2}}|ðŸ|(?:[Æ-ï]{_REST}{{1,2}}){{2}}"
# Windows-1252 fits nearly any bytes, so UTF-8 with one stray byte, or another alphabet, would pass for it.
_MISREAD = re.compile(rf"{_GARBLED}|([À-ÿ])(?!\1)[À-ÿ]{{4}}")


def decode(data: bytes, name: str = "The input", encoding: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, or else in the encoding named."""
    return decoded(data, name, encoding)[0]


def decoded(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """As `decode`, with the encoding that was taken."""
    wanted = [re.sub("(?i)[-_]sig$", "", encoding)] if encoding else _USUAL
    # These settings take the first encoding that fits. The default would read unusual UTF-8 as Windows-1252.
    best = from_bytes(
        data, cp_isolation=wanted, steps=1, chunk_size=1, threshold=1e9, preemptive_behaviour=False
    ).best()
    if best is None or (best.encoding == "cp1252" and not encoding and _MISREAD.search(str(best))):
        raise InputError(
            f"{name} is not all in {encoding or 'one of the encodings UTF-8, UTF-16 and Windows-1252'}. "
            "Save it as UTF-8, or name its encoding with --encoding where the command has that option."
        )
    return str(best), best.encoding
