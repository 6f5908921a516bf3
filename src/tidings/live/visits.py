"""Visiting addresses: what is new at each, or why it is down."""

import json
import re
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import httpx

from tidings.documents import Outage, iso_time
from tidings.live import bluesky, mastodon, session
from tidings.live.address import Address
from tidings.live.session import DownError, Session

_VALIDATORS = {"etag": "if-none-match", "last-modified": "if-modified-since"}


@dataclass(frozen=True)
class Visit:
    """What one address gave. It may be down and still have given some pages."""

    address: Address
    before: Mapping[str, Any]  # the `record` of the visit before
    mark: Mapping[str, Any]
    content: bytes = b""
    encoding: str | None = None
    notes: Sequence[str] = ()
    fault: str | None = None
    retry_at: str | None = None

    def record(self) -> dict[str, Any]:
        """What the next visit needs, as JSON."""
        now = iso_time(datetime.now(UTC).replace(microsecond=0))
        last_success = self.before.get("last_success") if self.fault else now
        return {"mark": dict(self.mark), "last_success": last_success, "retry_at": self.retry_at}

    def outage(self) -> Outage | None:
        times = (
            each and datetime.fromisoformat(each) for each in (self.before.get("last_success"), self.retry_at)
        )
        return (
            Outage(str(self.address), self.fault, *(each or None for each in times)) if self.fault else None
        )


def visit_all(addresses: Sequence[Address], records: Mapping[str, Any]) -> list[Visit]:
    """All at once, so that a slow one delays no other. One that outlasts the limit is left behind."""
    visits: dict[Address, Visit] = {}
    fault, threads = f"it took more than {session.MOST_SECONDS} seconds", []
    for address in dict.fromkeys(addresses):
        before = records.get(str(address), {})
        visits[address] = unfinished = Visit(address, before, before.get("mark", {}), fault=fault)
        thread = threading.Thread(
            target=lambda it=unfinished: visits.update({it.address: _visit(it)}), daemon=True
        )
        thread.start()
        threads.append(thread)
    deadline = time.monotonic() + session.MOST_SECONDS + 1
    for thread in threads:
        thread.join(max(deadline - time.monotonic(), 0))
    return list(visits.values())


def _visit(start: Visit) -> Visit:
    address, before, fault = start.address, start.before, None
    if (retry_at := before.get("retry_at")) and datetime.fromisoformat(retry_at) > datetime.now(UTC):
        return Visit(address, before, start.mark, fault="it asked us to wait", retry_at=retry_at)
    with session.new_client() as client:
        visit = Session(client, dict(start.mark))
        try:
            url = httpx.URL(address.url)
            if not bluesky.fetch(url, visit) and not mastodon.fetch(url, visit):
                _fetch_file(url, visit)
        except DownError as error:
            fault = str(error)
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            # Other errors quote what was sent or received, which may hold a token.
            is_plain = isinstance(error, httpx.ConnectError | httpx.TimeoutException)
            fault = f"the connection failed ({error if is_plain else type(error).__name__})"
    content = json.dumps(visit.posts).encode() if visit.posts else visit.content
    return Visit(
        address, before, visit.mark, content, visit.encoding, visit.notes, fault, iso_time(visit.retry_at)
    )


def _fetch_file(url: httpx.URL, visit: Session) -> None:
    """A feed, an alert, a page or any other file, unless it is as it was."""
    response = visit.get(
        url, {ask: visit.mark[name] for name, ask in _VALIDATORS.items() if name in visit.mark}
    )
    if response.status_code == 304:
        return
    is_page = bool(re.match(rb"(?is)\W*(?:!doctype html|html)", response.content[:200]))
    if not response.content or (is_page and visit.mark.get("is_page") is False):
        raise DownError("it gave a web page in place of its data" if is_page else "its answer is empty")
    validators = {name: response.headers.get(name, "") for name in _VALIDATORS}
    visit.mark = {name: value for name, value in validators.items() if value and value.isascii()} | {
        "is_page": is_page
    }
    visit.content = response.content
    # Servers name these two by default, whatever a file holds.
    if response.charset_encoding not in (None, "utf-8", "iso-8859-1"):
        visit.encoding = response.encoding
