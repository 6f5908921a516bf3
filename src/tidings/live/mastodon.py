"""Mastodon's timelines (docs.joinmastodon.org/methods/timelines)."""

import re

import httpx

from tidings.live.visit import DownError, Visit, json_of

_FIRST_PAGES, _MOST_PAGES = 10, 50


def fetch(url: httpx.URL, visit: Visit) -> bool:
    """Fetch a timeline; False for any other address. Other sites have pages at `/tags/NAME` too."""
    if re.fullmatch(r"/api/v1/(?:timelines/.+|accounts/\w+/statuses)", url.path):
        _read(url, visit)
        return True
    if not (tag := re.fullmatch(r"/tags/([^/.]+)/?", url.path)) or "is_page" in visit.mark:
        return False
    try:
        _read(url.copy_with(path=f"/api/v1/timelines/tag/{tag[1]}"), visit)
    except DownError as error:
        if visit.mark or error.status not in (200, 404):
            raise
        return False
    return True


def _read(url: httpx.URL, visit: Visit) -> None:
    """A first visit goes back from the newest post. A later one goes forward, so that it leaves no gap."""
    forward = "newest" in visit.mark
    edge = {"min_id": visit.mark["newest"]} if forward else {}
    for _ in range(_MOST_PAGES if forward else _FIRST_PAGES):
        page = json_of(visit.get(url.copy_merge_params({"limit": 40, **edge})))
        if not isinstance(page, list) or not all(isinstance(post, dict) and "id" in post for post in page):
            raise DownError("its answer is not a timeline", 200)
        if not page:
            if visit.mark.setdefault("newest", "0") == "0":  # a closed timeline answers so too
                visit.notes.append("its timeline is empty, or is open only to those who give a token")
            return
        visit.posts += page
        if forward or not edge:
            visit.mark["newest"] = page[0]["id"]  # in either direction, a page has its newest post first
        edge = {"min_id": page[0]["id"]} if forward else {"max_id": page[-1]["id"]}
    rest = "the rest come at the next visit" if forward else "older ones were not asked for"
    visit.notes.append(f"{len(visit.posts):,} posts were fetched; {rest}")
