"""Users' text stays text in every format."""

import re

# Control characters other than tab and newline, and the marks that reorder what follows them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def for_terminal(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)
