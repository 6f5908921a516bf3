"""Who may reach the app. Every request passes here first."""

import ipaddress
import re
import secrets
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tidings.errors import UsageError

if TYPE_CHECKING:
    from starlette.requests import Request

LARGEST_REQUEST = 64 * 2**20
SHORTEST_TOKEN = 16

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+))(?::\d{1,5})?")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


@dataclass(frozen=True)
class Access:
    """The rules for one server. The default is that of a loopback address."""

    token: str | None = None
    names: frozenset[str] = frozenset()  # what the Host header may be, besides loopback
    any_address: bool = False  # allow any IP address as the Host, since DNS rebinding needs a name

    @classmethod
    def on(cls, host: str, token: str | None = None, names: Iterable[str] = ()) -> "Access":
        """A server that other machines can reach, directly or by a proxy's name, always has a token."""
        if token is not None and not re.fullmatch(rf"[\w.~-]{{{SHORTEST_TOKEN},}}", token, re.ASCII):
            raise UsageError(f"A token takes {SHORTEST_TOKEN} or more letters, digits and marks from . _ ~ -")
        allowed = {name.lower() for name in names}
        if not is_loopback(host):
            own = socket.gethostname().lower()
            allowed |= {host.lower(), own, f"{own}.local"}
        if allowed and not token:
            token = secrets.token_urlsafe(24)
        return cls(token, frozenset(allowed), not is_loopback(host))

    def refusal(self, request: "Request") -> tuple[int, str] | None:
        """The status and the reason, for a request that is not let in."""
        headers = request.headers
        host = headers.get("host", "").lower()
        name = (found[1] or found[2]) if (found := _HOST.fullmatch(host)) else ""
        if not (is_loopback(name) or name in self.names or (self.any_address and _address(name))):
            return 403, "This host name is not allowed. Use the address that Tidings printed."
        if request.method in ("GET", "HEAD") and not request.scope["path"].startswith("/api/"):
            return None  # the page's own files, which hold no data
        is_own_origin = headers.get("origin") in (None, f"http://{host}", f"https://{host}")
        if not is_own_origin or headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            return 403, "A request from another site is refused."
        offered = headers.get("authorization", "").encode()
        if self.token and not secrets.compare_digest(offered, f"Bearer {self.token}".encode()):
            return 401, "This needs the token. Open the whole address that Tidings printed."
        if request.method in ("GET", "HEAD"):
            return None
        # Another site's page can send this type only with our consent, which we never give.
        if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return 415, "Send JSON."
        length = headers.get("content-length", "")
        if "transfer-encoding" in headers or not length.isdecimal() or int(length) > LARGEST_REQUEST:
            return 413, f"A request must state its length, of {LARGEST_REQUEST >> 20} MB at most."
        return None
