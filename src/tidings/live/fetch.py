"""Fetching addresses: what is new at each, or why it is down."""

import json
import re
import time
from collections.abc import Mapping, Sequence
from threading import Thread
from typing import Any

import httpx

from tidings.live import bluesky, mastodon
from tidings.live.address import Address
from tidings.live.visit import MOST_SECONDS, DownError, Visit
from tidings.version import __version__

_HEADERS = {"user-agent": f"tidings/{__version__}", "accept-encoding": "gzip"}
_SECONDS_OF_SILENCE = 20
_VALIDATORS = {"etag": "if-none-match", "last-modified": "if-modified-since"}


def visit_all(addresses: Sequence[Address], records: Mapping[str, Any]) -> list[Visit]:
    """Visit all at once, so that a slow one delays no other. One that outlasts the limit is left behind."""
    visits = [Visit(address, records.get(str(address), {})) for address in dict.fromkeys(addresses)]
    threads = {visit: Thread(target=_fetch, args=[visit], daemon=True) for visit in visits}
    deadline = time.monotonic() + MOST_SECONDS + 1
    for thread in threads.values():
        thread.start()
    for thread in threads.values():
        thread.join(max(deadline - time.monotonic(), 0))
    # A late thread may still move its visit's mark, so a fresh visit stands in for that one.
    return [Visit(visit.address, visit.before) if threads[visit].is_alive() else visit for visit in visits]


def _fetch(visit: Visit) -> None:
    fault = None
    try:
        with httpx.Client(headers=_HEADERS, timeout=_SECONDS_OF_SILENCE) as visit.client:
            url = httpx.URL(visit.address.url)
            if not bluesky.fetch(url, visit) and not mastodon.fetch(url, visit):
                _fetch_file(url, visit)
    except DownError as error:
        fault = str(error)
    except Exception as error:  # whatever goes wrong in a thread must be reported as an outage
        # Other errors quote what was sent or received, which may hold a token.
        is_plain = isinstance(error, httpx.ConnectError | httpx.TimeoutException)
        fault = f"the connection failed ({error if is_plain else type(error).__name__})"
    visit.content, visit.fault = json.dumps(visit.posts).encode() if visit.posts else visit.content, fault


def _fetch_file(url: httpx.URL, visit: Visit) -> None:
    """Fetch a feed, an alert, a page or any other file, unless it has not changed."""
    conditions = {header: visit.mark[name] for name, header in _VALIDATORS.items() if name in visit.mark}
    response = visit.get(url, conditions)
    if response.status_code == 304:
        return
    is_page = bool(re.match(rb"(?is)\W*(?:!doctype html|html)", response.content[:200]))
    if not response.content or (is_page and visit.mark.get("is_page") is False):
        raise DownError("it gave a web page in place of its data" if is_page else "its answer is empty")
    validators = {name: it for name in _VALIDATORS if (it := response.headers.get(name)) and it.isascii()}
    visit.mark, visit.content = validators | {"is_page": is_page}, response.content
    # Servers name these two by default, whatever a file holds.
    if response.charset_encoding not in (None, "utf-8", "iso-8859-1"):
        visit.encoding = response.encoding
