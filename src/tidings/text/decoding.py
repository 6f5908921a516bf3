"""Bytes to text."""

from charset_normalizer import from_bytes

from tidings.errors import InputError

# What editors and spreadsheets save. Offered every code page, the library takes Spanish for Polish.
_USUAL = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(data: bytes, name: str = "The input", encoding: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, or else in the encoding named."""
    best = from_bytes(data, cp_isolation=[encoding] if encoding else _USUAL, preemptive_behaviour=False).best()
    if best is None:
        raise InputError(
            f"{name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Save it as UTF-8."
        )
    return str(best)
