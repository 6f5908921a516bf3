"""The rules are tested on the app and its settings: nothing here listens."""

import pytest

from tidings import UsageError
from tidings.collection.judgments.verdicts import settled
from tidings.web.guard import LARGEST_REQUEST, Access
from tidings.web.server import page_address

ANSWER = {"answers": [{"post": "f1", "value": "new"}]}


@pytest.mark.parametrize("host", ["other.example", "127.0.0.1.other.example", "localhost@x", "192.0.2.1", ""])
def test_a_foreign_host_is_refused(api, host):
    for path in ("/", "/api/collection"):
        assert api.client.get(path, headers={"host": host}).status_code == 403


@pytest.mark.parametrize("host", ["localhost:9", "127.0.0.1", "[::1]:8765"])
def test_loopback_is_let_in_by_any_port(api, host):
    assert api.client.get("/api/collection", headers={"host": host, "origin": f"http://{host}"}).is_success


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://127.0.0.1:9"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"content-type": "text/plain"}, 415),
        ({"content-length": str(LARGEST_REQUEST + 1)}, 413),
    ],
)
def test_a_write_that_the_page_did_not_send_is_refused(api, folder, headers, status):
    assert api.client.post("/api/judge", json=api.place | ANSWER, headers=headers).status_code == status
    assert not settled(folder)


@pytest.mark.parametrize("path", ["/", "/main.js", "/api/collection", "/api/home", "/absent"])
def test_every_response_has_the_policy(api, path):
    policy = api.client.get(path).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "desk.example"])
def test_any_other_address_has_a_token_of_its_own(host):
    assert len(Access.on(host).token) >= 32
    assert Access.on(host).token != Access.on(host).token


def test_loopback_needs_no_token_unless_it_is_behind_a_proxy():
    assert [Access.on(host).token for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    assert Access.on("127.0.0.1", names=["desk.example"]).token


@pytest.mark.parametrize("token", ["", "short", "with a space in the middle"])
def test_a_weak_token_is_refused(token):
    with pytest.raises(UsageError, match="16 or more"):
        Access.on("0.0.0.0", token)


def test_no_route_gives_or_takes_data_without_the_token(connect, folder):
    access = Access.on("192.0.2.1")
    client = connect(folder, access).client
    for path, methods in client.app.openapi()["paths"].items():
        for method in methods if path.startswith("/api/") else ():
            for offered in ("", "Bearer wrong"):
                assert client.request(method, path, headers={"authorization": offered}).status_code == 401
    allowed = {"authorization": f"Bearer {access.token}", "host": "192.0.2.1:8765"}
    assert client.get("/api/collection", headers=allowed).is_success
    assert client.get("/api/collection", headers=allowed | {"host": "other.example"}).status_code == 403
    assert page_address("192.0.2.1", 8765, access.token) == f"http://192.0.2.1:8765/#token={access.token}"
