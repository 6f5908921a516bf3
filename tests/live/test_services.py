"""Servers that page as Mastodon's and Bluesky's documentation says."""

import json
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import pytest

from tidings import Address, read

TIMELINE, SEARCH = "/api/v1/timelines/tag/flood", "/xrpc/app.bsky.feed.searchPosts"


def numbers(documents):
    return sorted(int(text.split()[1]) for text in documents.table["text"])


def mastodon(posts, headers=lambda: {}):
    def answer(request):
        low, high = int(request.query.get("min_id", 0)), int(request.query.get("max_id", 10**9))
        ids, limit = [id for id in posts if low < id < high], int(request.query["limit"])
        page = reversed(ids[:limit] if "min_id" in request.query else ids[-limit:])
        account = {"acct": "ana"}
        return (
            200,
            headers(),
            [{"id": str(id), "uri": f"u{id}", "content": f"Post {id}", "account": account} for id in page],
        )

    return {TIMELINE: answer}


def test_a_tag_is_followed_without_a_gap_through_a_rate_limit(serve):
    posts, headers = list(range(1, 451)), {}
    address = Address(f"{serve(mastodon(posts, lambda: headers)).url}/tags/flood")
    first = read(address, visits={})
    assert numbers(first) == posts[50:] and "older ones" in first.account.notes[-1]
    posts += range(451, 551)
    reset = (datetime.now(UTC) + timedelta(minutes=5)).isoformat()
    headers |= {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}
    second = read(address, visits=first.visits)
    assert numbers(second) == posts[450:490] and second.account.down[0].retry_at
    headers.clear()
    third = read(address, visits={str(address): second.visits[str(address)] | {"retry_at": None}})
    assert (numbers(third), third.account.down) == (posts[490:], ())
    assert len(read(address, visits=third.visits)) == 0


def view(number):
    time = (datetime(2025, 10, 8) + timedelta(minutes=number)).isoformat() + ".000Z"
    record = {"text": f"Post {number}", "createdAt": time}
    return {
        "uri": f"at://d/app.bsky.feed.post/{number}",
        "author": {"did": "d"},
        "record": record,
        "indexedAt": time,
    }


def search(posts, refusal=lambda request: None):
    def answer(request):
        start = int(request.query.get("cursor", 0))
        end = start + int(request.query["limit"])
        page = {"posts": [view(number) for number in posts[::-1][start:end]]}
        return refusal(request) or page | ({"cursor": str(end)} if end < len(posts) else {})

    return {SEARCH: answer}


def test_a_search_goes_back_to_the_last_visit_and_a_failure_leaves_no_gap(serve):
    posts, failing = list(range(250)), []
    server = serve(search(posts, lambda request: request.query.get("cursor") in failing and (502, {}, "")))
    first = read(address := Address("https://bsky.app/search?q=averley+flood"), visits={})
    assert numbers(first) == posts and server.requests[0].query["q"] == "averley flood"
    posts += range(250, 400)
    failing.append("100")
    second = read(address, visits=first.visits)
    assert (len(second), len(second.account.down)) == (100, 1)
    failing.clear()
    assert numbers(read(address, visits=second.visits)) == posts[200:]


def test_a_search_without_a_sign_in_says_that_it_is_cut_short(serve):
    serve(search(range(250), lambda request: "cursor" in request.query and (403, {}, "")))
    documents = read(Address("https://bsky.app/hashtag/flood"))
    assert (len(documents), documents.account.down) == (100, ()) and "sign-in" in documents.account.notes[-1]


def test_a_sign_in_is_kept_renewed_and_sent_only_to_its_server(serve, monkeypatch):
    logins, valid = [], ["Bearer JWT1"]

    def sign_in(request):
        logins.append(json.loads(request.body))
        return {"accessJwt": f"JWT{len(logins)}"}

    expired = search([1], lambda request: request.headers["Authorization"] not in valid and (400, {}, {}))
    serve(expired | {"/xrpc/com.atproto.server.createSession": sign_in})
    other = serve(search([2]))
    monkeypatch.setenv("TIDINGS_BLUESKY_HANDLE", "ana.example")
    monkeypatch.setenv("TIDINGS_BLUESKY_PASSWORD", "SECRET")
    addresses = [Address("https://bsky.app/search?q=a"), Address(f"{other.url}{SEARCH}?q=a")]
    for token, count in (("JWT1", 1), ("JWT1", 1), ("JWT2", 2)):
        valid[0] = f"Bearer {token}"
        assert (numbers(documents := read(addresses)), len(logins)) == ([1, 2], count)
    assert logins[0] == {"identifier": "ana.example", "password": "SECRET"}
    assert not any(each.headers["Authorization"] for each in other.requests)
    assert "JWT" not in repr((documents.visits, documents.account))


@pytest.mark.parametrize(
    ("path", "method", "parameter"),
    [
        ("", "getAuthorFeed", "ana.example"),
        ("/feed/k", "getFeed", "at://did:plc:a/app.bsky.feed.generator/k"),
        ("/lists/k", "getListFeed", "at://did:plc:a/app.bsky.graph.list/k"),
        ("/post/k", "getPostThread", "at://did:plc:a/app.bsky.feed.post/k"),
    ],
)
def test_the_sites_addresses_stand_for_methods(serve, path, method, parameter):
    answer = {"thread": {"post": view(1)}} if "post" in path else {"feed": [{"post": view(1)}]}
    server = serve(
        {
            f"/xrpc/app.bsky.feed.{method}": answer,
            "/xrpc/com.atproto.identity.resolveHandle": {"did": "did:plc:a"},
        }
    )
    assert numbers(read(Address(f"https://bsky.app/profile/ana.example{path}"))) == [1]
    assert parameter in server.requests[-1].query.values()


def test_an_empty_timeline_is_pointed_out_and_a_tag_may_be_in_any_script(serve):
    server = serve({f"/api/v1/timelines/tag/{quote('बाढ़')}": []})
    documents = read(Address(f"{server.url}/tags/बाढ़"), visits={})
    assert not documents.account.down and "give a token" in documents.account.notes[-1]
