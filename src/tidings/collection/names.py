"""Names of events, topics and systems, as people type them."""

import unicodedata


def folded(name: str) -> str:
    """A name without what typing varies: letter case and width, spacing, and a closing full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(". ")
