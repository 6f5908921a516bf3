"""The requests of one visit to an address, within its limits of time and size."""

import ipaddress
import os
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from tidings.version import __version__

MOST_BYTES = 64 << 20
MOST_SECONDS = 60
_SECONDS_OF_SILENCE, _SECONDS_TO_WAIT, _REDIRECTS = 20, 5, 5
_LONGEST_PAUSE = timedelta(days=1)


class DownError(Exception):
    """Why an address cannot be read now. The message holds nothing that the server or a token says."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(eq=False)
class Session:
    """A visit's requests, and what it has gathered so far, which is kept if a later request fails."""

    client: httpx.Client
    mark: dict[str, Any]  # how far the address has been read: validators, or the newest post
    posts: list[Any] = field(default_factory=list)  # from a service's API
    content: bytes = b""  # from any other address
    encoding: str | None = None
    notes: list[str] = field(default_factory=list)
    retry_at: datetime | None = None
    size: int = 0
    started: float = field(default_factory=time.monotonic)

    def get(self, url: httpx.URL, headers: dict[str, str] | None = None) -> httpx.Response:
        """With the token that the environment has for this host, unless `headers` bring one."""
        return self.send(self.client.build_request("GET", url, headers=_token(url) | (headers or {})))

    def send(self, request: httpx.Request) -> httpx.Response:
        if self.retry_at:
            raise DownError("its limit on requests is used up")
        response = self._followed(request)
        pause = _pause(response)
        if response.is_error and pause is not None and pause <= _SECONDS_TO_WAIT:
            time.sleep(max(pause, 0))
            pause = _pause(response := self._followed(request))
        if pause and pause > 0:
            self.retry_at = datetime.now(UTC) + timedelta(seconds=min(pause, _LONGEST_PAUSE.total_seconds()))
        if not response.is_success and (status := response.status_code) != 304:
            remedy = ", so it may need a token or a sign-in" * (status in (401, 403, 422))
            raise DownError(f"it answered {status} {httpx.codes.get_reason_phrase(status)}{remedy}", status)
        return response

    def _followed(self, request: httpx.Request) -> httpx.Response:
        """httpx drops the token from a request that is redirected to another host."""
        if "authorization" in request.headers or request.method == "POST":
            _check_encrypted(request.url)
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
            self.size += len(chunk)
            if self.size > MOST_BYTES:
                raise DownError(f"it sent more than the limit of {MOST_BYTES >> 20} MB")
            if time.monotonic() - self.started > MOST_SECONDS:
                raise DownError(f"it took more than {MOST_SECONDS} seconds")
        headers = {name: value for name, value in response.headers.items() if name != "content-encoding"}
        return httpx.Response(response.status_code, headers=headers, content=b"".join(chunks))


def new_client() -> httpx.Client:
    headers = {"user-agent": f"tidings/{__version__}", "accept-encoding": "gzip"}
    return httpx.Client(headers=headers, timeout=_SECONDS_OF_SILENCE)


def json_of(response: httpx.Response) -> Any:
    """None for an answer that is not JSON."""
    with suppress(ValueError, RecursionError):
        return response.json()
    return None


def _token(url: httpx.URL) -> dict[str, str]:
    pairs = (each.partition("=") for each in os.environ.get("TIDINGS_TOKENS", "").split())
    tokens = {host.lower(): token for host, _, token in pairs}
    return {"authorization": f"Bearer {token}"} if (token := tokens.get(url.netloc.decode())) else {}


def _check_encrypted(url: httpx.URL) -> None:
    if url.scheme != "https" and url.host not in ("localhost", "127.0.0.1", "::1"):
        raise DownError("a token or a password is only sent over https")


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
        for prefix in (
            "x-ratelimit-",
            "ratelimit-",
        ):  # Mastodon's give a date, and Bluesky's seconds since 1970
            if headers.get(f"{prefix}remaining") == "0" and (reset := headers.get(f"{prefix}reset")):
                return (float(reset) if reset.isdigit() else datetime.fromisoformat(reset).timestamp()) - now
    return 60 if response.status_code == 429 else None
