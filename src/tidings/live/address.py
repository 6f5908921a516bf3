"""An address on the web, as an input."""

import re
from dataclasses import dataclass
from hashlib import blake2b
from urllib.parse import urlsplit

from tidings.errors import UsageError

_SECRET = re.compile(
    r"(?i)(?:(?<=://)[^/?#]+(?=@)|(?P<name>[?&][\w-]*(?:token|key|secret|password|auth|sig|signature)=)[^&#]+)"
)


@dataclass(frozen=True, repr=False)
class Address:
    """A feed, an alert, a page, or a timeline of Mastodon or Bluesky. A bare string is never fetched."""

    url: str

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise UsageError(f"{self} is not a web address. Give one like https://example.org/feed.xml.")

    def __str__(self) -> str:
        """As it is shown and stored. A password or a key in it is replaced by a mark that tells two apart."""

        def hidden(found: re.Match[str]) -> str:
            return f"{found['name'] or ''}***{blake2b(found[0].encode(), digest_size=1).hexdigest()}"

        return _SECRET.sub(hidden, self.url)

    def __repr__(self) -> str:
        return f"Address({str(self)!r})"
