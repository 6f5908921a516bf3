"""One visit to an address: its requests, within limits of time and size, and what it found."""

import ipaddress
import os
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from tidings.documents import Outage, iso_time
from tidings.live.address import Address

MOST_BYTES = 64 << 20
MOST_SECONDS = 60
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SECONDS_TO_WAIT, _LONGEST_PAUSE, _REDIRECTS = 5, 24 * 3600, 5


class DownError(Exception):
    """Why an address cannot be read now. The message holds nothing that the server or a token says."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


class Visit:
    """An address may be down and still have given some pages, which are kept."""

    client: httpx.Client  # set for as long as requests are made

    def __init__(self, address: Address, before: Mapping[str, Any]) -> None:
        self.address, self.before = address, before  # the `record` of the last visit
        self.mark = dict(before.get("mark", {}))  # how far it has been read: validators, or the newest post
        self.posts: list[Any] = []  # from a service's API
        self.content = b""  # to be read as a file
        self.encoding: str | None = None
        self.notes: list[str] = []
        self.fault: str | None = f"it took more than {MOST_SECONDS} seconds"  # until the visit has ended
        retry_at = _time(before.get("retry_at"))
        self.retry_at = retry_at if retry_at and retry_at > datetime.now(UTC) else None
        self._bytes, self._started = 0, time.monotonic()

    def reject(self, fault: str) -> None:
        """Take the answer for an outage. The mark goes back, so that the same is fetched next time."""
        self.fault, self.mark = fault, dict(self.before.get("mark", {}))

    def record(self) -> dict[str, Any]:
        """What the next visit needs, as JSON."""
        now = iso_time(datetime.now(UTC).replace(microsecond=0))
        last_success = self.before.get("last_success") if self.fault else now
        return {"mark": self.mark, "last_success": last_success, "retry_at": iso_time(self.retry_at)}

    def outage(self) -> Outage | None:
        last_success = _time(self.before.get("last_success"))
        return Outage(str(self.address), self.fault, last_success, self.retry_at) if self.fault else None

    def get(self, url: httpx.URL, headers: dict[str, str] | None = None) -> httpx.Response:
        """The answer to a request with the environment's token for this host, unless `headers` has one."""
        pairs = (each.partition("=") for each in os.environ.get("TIDINGS_TOKENS", "").split())
        token = {host.lower(): token for host, _, token in pairs}.get(url.netloc.decode())
        own = {"authorization": f"Bearer {token}"} if token else {}
        return self.send(self.client.build_request("GET", url, headers=own | (headers or {})))

    def send(self, request: httpx.Request) -> httpx.Response:
        """The answer, if it is a success. A short wait that the server asks for is waited out once."""
        if self.retry_at:
            raise DownError("it asked us to wait")
        has_secret = "authorization" in request.headers or request.url.password or request.method == "POST"
        if has_secret and request.url.scheme != "https" and request.url.host not in _LOOPBACK:
            raise DownError("a token or a password is only sent over https")
        pause = _pause(response := self._followed(request))
        if response.is_error and pause is not None and pause <= _SECONDS_TO_WAIT:
            time.sleep(max(pause, 0))
            pause = _pause(response := self._followed(request))
        if pause and pause > 0:
            self.retry_at = datetime.now(UTC) + timedelta(seconds=min(pause, _LONGEST_PAUSE))
        if not response.is_success and (status := response.status_code) != 304:
            remedy = ", so it may need a token or a sign-in" * (status in (401, 403, 422))
            raise DownError(f"it answered {status} {httpx.codes.get_reason_phrase(status)}{remedy}", status)
        return response

    def _followed(self, request: httpx.Request) -> httpx.Response:
        """The answer after any redirects. httpx drops the token from a request that goes to another host."""
        for _ in range(_REDIRECTS + 1):
            response = self.client.send(request, stream=True)
            try:
                if not response.next_request or request.method == "POST":
                    return self._read(response)
            finally:
                response.close()
            before, request = request.url.host, response.next_request
            if request.url.host != before and _is_local(request.url.host) and not _is_local(before):
                raise DownError("it redirects into a private network")
        raise DownError(f"it redirects more than {_REDIRECTS} times")

    def _read(self, response: httpx.Response) -> httpx.Response:
        if response.headers.get("content-encoding", "gzip").lower() not in ("gzip", "identity"):
            raise DownError("its answer is packed in a way that was not asked for")
        chunks = []
        for chunk in response.iter_bytes():
            chunks.append(chunk)
            self._bytes += len(chunk)
            if self._bytes > MOST_BYTES:
                raise DownError(f"it sent more than the limit of {MOST_BYTES >> 20} MB")
            if time.monotonic() - self._started > MOST_SECONDS:
                raise DownError(f"it took more than {MOST_SECONDS} seconds")
        headers = {name: value for name, value in response.headers.items() if name != "content-encoding"}
        return httpx.Response(response.status_code, headers=headers, content=b"".join(chunks))


def json_of(response: httpx.Response) -> Any:
    """None for an answer that is not JSON."""
    with suppress(ValueError, RecursionError):
        return response.json()
    return None


def _time(stored: str | None) -> datetime | None:
    return datetime.fromisoformat(stored) if stored else None


def _is_local(host: str) -> bool:
    with suppress(OSError, ValueError):  # behind a proxy, names may not resolve here
        return any(not ipaddress.ip_address(each[4][0]).is_global for each in socket.getaddrinfo(host, None))
    return False


def _pause(response: httpx.Response) -> float | None:
    """The seconds that a server asks us to wait: by `Retry-After`, or until its rate limit starts again."""
    headers, now = response.headers, time.time()
    with suppress(ValueError, OverflowError):
        if response.is_error and (after := headers.get("retry-after")):
            return float(after) if after.isdigit() else parsedate_to_datetime(after).timestamp() - now
        # Mastodon gives a date; Bluesky, seconds since 1970; the IETF's draft, the seconds to wait.
        for prefix in ("x-ratelimit-", "ratelimit-"):
            if headers.get(f"{prefix}remaining") == "0" and (reset := headers.get(f"{prefix}reset")):
                seconds = float(reset) if reset.isdigit() else datetime.fromisoformat(reset).timestamp()
                return seconds - now if seconds > 1e9 else seconds
    return 60 if response.status_code == 429 else None
