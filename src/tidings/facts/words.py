"""The word lists of `words.toml`."""

import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any


@cache
def word_lists() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def plain(word: str) -> str:
    """In lower case, and without the accents of Latin letters, which people often leave out."""
    word = word.lower().replace("’", "'")
    if word.isascii():
        return word
    bare = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c)).lower()
    return bare if bare.isascii() else unicodedata.normalize("NFC", word)
