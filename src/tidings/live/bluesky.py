"""Bluesky's searches, feeds and threads (docs.bsky.app, and the lexicons of `app.bsky.feed`)."""

import os
import re
import threading
from typing import Any

import httpx

from tidings.live.visit import DownError, Visit, json_of

_MOST_PAGES = 10
_RESOLVE = "com.atproto.identity.resolveHandle"
# The records that bsky.app shows under a profile: the method that reads each, its parameter, and its type.
_RECORDS = {
    "feed": ("getFeed", "feed", "app.bsky.feed.generator"),
    "lists": ("getListFeed", "list", "app.bsky.graph.list"),
    "post": ("getPostThread", "uri", "app.bsky.feed.post"),
}
# An account may sign in only 300 times a day, so a process keeps its token, in memory.
_tokens: dict[tuple[str, ...], str] = {}
_SIGNING_IN = threading.Lock()


def fetch(url: httpx.URL, visit: Visit) -> bool:
    """Fetch the posts; False if the address is neither Bluesky's site nor its API."""
    if url.host == "bsky.app":
        url = _api_address(url, visit)
    elif not url.path.startswith("/xrpc/app.bsky.feed."):
        return False
    if url.path.endswith("getPostThread"):
        visit.posts.append(_get(url, visit))
    else:
        _read(url, visit)
    return True


def _login() -> tuple[str, ...]:
    login = tuple(os.environ.get(f"TIDINGS_BLUESKY_{name}", "") for name in ("HANDLE", "PASSWORD"))
    return login if all(login) else ()


def _method(name: str, **parameters: str) -> httpx.URL:
    default = "https://bsky.social" if _login() else "https://api.bsky.app"
    server = httpx.URL(os.environ.get("TIDINGS_BLUESKY_SERVER") or default)
    return server.copy_with(path=f"/xrpc/{name}", params=parameters)


def _api_address(url: httpx.URL, visit: Visit) -> httpx.URL:
    match url.path.strip("/").split("/"):
        case ["search"] if url.params.get("q"):
            return _method("app.bsky.feed.searchPosts", q=url.params["q"], sort="latest")
        case ["hashtag", tag]:
            return _method("app.bsky.feed.searchPosts", q=f"#{tag}", sort="latest")
        case ["profile", actor]:
            return _method("app.bsky.feed.getAuthorFeed", actor=actor)
        case ["profile", actor, kind, key] if kind in _RECORDS:
            if not actor.startswith("did:"):
                actor = str(_get(_method(_RESOLVE, handle=actor), visit).get("did"))
            method, parameter, record = _RECORDS[kind]
            return _method(f"app.bsky.feed.{method}", **{parameter: f"at://{actor}/{record}/{key}"})
    raise DownError("it is not a search, a hashtag, a profile, a feed, a list or a post")


def _get(url: httpx.URL, visit: Visit) -> dict[str, Any]:
    """A method's answer. The sign-in goes only to the account's own server."""
    server, headers = _method("com.atproto.server.createSession"), {}
    key = (str(server), *_login())
    was_kept = key in _tokens
    if _login() and (url.scheme, url.netloc) == (server.scheme, server.netloc):
        with _SIGNING_IN:
            if key not in _tokens:
                body = dict(zip(("identifier", "password"), _login(), strict=True))
                answer = _object(visit.send(visit.client.build_request("POST", server, json=body)))
                _tokens[key] = str(answer.get("accessJwt"))
            headers = {"authorization": f"Bearer {_tokens[key]}"}
    try:
        return _object(visit.get(url, headers))
    except DownError as error:
        if not (headers and was_kept and error.status in (400, 401)):
            raise
    _tokens.pop(key, None)  # it has expired
    return _get(url, visit)


def _object(response: httpx.Response) -> dict[str, Any]:
    if not isinstance(answer := json_of(response), dict):
        raise DownError("its answer is not Bluesky's")
    return answer


def _read(url: httpx.URL, visit: Visit) -> None:
    """Page back from the newest post to the mark. The mark moves last, so a failed visit leaves no gap."""
    known = visit.mark.get("newest", "")
    cursor: dict[str, str] = {}
    for _ in range(_MOST_PAGES):
        try:
            answer = _get(url.copy_merge_params({"limit": 100, **cursor}), visit)
        except DownError as error:
            if not cursor or error.status != 403:
                raise
            visit.notes.append("without a sign-in, only the newest posts are given, and others may be missed")
            break
        if not isinstance(page := answer.get("posts", answer.get("feed")), list):
            raise DownError("its answer has no posts")
        visit.posts += page
        # A custom feed is in any order. The others are newest first, after a pinned post.
        times = list(map(_time, page if url.path.endswith("getFeed") else page[-1:]))
        if not answer.get("cursor") or (page and max(times) <= known):
            break
        cursor = {"cursor": answer["cursor"]}
    else:
        visit.notes.append(f"only the newest {len(visit.posts):,} posts were fetched")
    visit.mark["newest"] = max([known, *map(_time, visit.posts)])


def _time(item: Any) -> str:
    """When the server got a post or a repost. Its times are in one layout, so they compare as text."""
    match item:
        case {"reason": {"indexedAt": time}} | {"post": {"indexedAt": time}} | {"indexedAt": time}:
            return str(time) if re.match(r"\d{4}-", str(time)) else ""
    return ""
