"""The rules are tested on the app and its settings: nothing here listens."""

import pytest
from fastapi import APIRouter
from fastapi.testclient import TestClient

from tidings import UsageError
from tidings.web.app import web_app
from tidings.web.guard import LARGEST_REQUEST, Access
from tidings.web.server import page_address


@pytest.fixture
def connect(tmp_path):
    routes, notes = APIRouter(), []
    routes.get("/notes")(lambda: notes)
    routes.post("/notes")(lambda: notes.append("a note"))
    (tmp_path / "main.js").touch()
    return lambda access: TestClient(web_app([routes], tmp_path, access, {}), "http://127.0.0.1:8765")


@pytest.fixture
def client(connect):
    return connect(Access())


@pytest.mark.parametrize("host", ["other.example", "127.0.0.1.other.example", "localhost@x", "192.0.2.1", ""])
def test_a_foreign_host_is_refused(client, host):
    for path in ("/", "/api/notes"):
        assert client.get(path, headers={"host": host}).status_code == 403


@pytest.mark.parametrize("host", ["localhost:9", "127.0.0.1", "[::1]:8765"])
def test_loopback_is_let_in_by_any_port(client, host):
    assert client.get("/api/notes", headers={"host": host, "origin": f"http://{host}"}).is_success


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
def test_a_write_that_the_page_did_not_send_is_refused(client, headers, status):
    assert client.post("/api/notes", json={}, headers=headers).status_code == status
    assert client.post("/api/notes", json={}).is_success
    assert client.get("/api/notes").json() == ["a note"]


@pytest.mark.parametrize("path", ["/", "/main.js", "/api/notes", "/absent"])
def test_every_response_has_the_policy(client, path):
    policy = client.get(path).headers["content-security-policy"]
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


def test_data_needs_the_token_and_the_pages_files_do_not(connect):
    access = Access.on("192.0.2.1")
    client = connect(access)
    for offered in ("", "Bearer wrong"):
        for method in ("GET", "POST"):
            assert client.request(method, "/api/notes", headers={"authorization": offered}).status_code == 401
    assert all(client.get(path).is_success for path in ("/", "/main.js", "/api.js"))
    allowed = {"authorization": f"Bearer {access.token}", "host": "192.0.2.1:8765"}
    assert client.get("/api/notes", headers=allowed).is_success
    assert client.get("/api/notes", headers=allowed | {"host": "other.example"}).status_code == 403
    assert page_address("192.0.2.1", 8765, access.token) == f"http://192.0.2.1:8765/#token={access.token}"
