"""What every format does to keep users' text from acting as anything but text."""

import re
from urllib.parse import quote

# Control characters other than tab and newline, the marks that reorder what follows them, lone surrogates.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#]\S*", re.IGNORECASE)


def for_terminal(text: str) -> str:
    """Without anything that a terminal would obey. Direction marks, being invisible, leave no trace."""
    return UNPRINTABLE.sub("\ufffd", _DIRECTION_MARKS.sub("", text))


def one_line(text: str) -> str:
    return for_terminal(" ".join(text.split()))


def web_address(url: str | None) -> str | None:
    """The address, fit to be a link, if it is an http(s) one."""
    if not url or not _WEB_ADDRESS.fullmatch(url := url.strip()) or UNPRINTABLE.search(url):
        return None
    return re.sub(r"""[<>"'`()\[\]\\|]""", lambda found: quote(found[0]), url)
