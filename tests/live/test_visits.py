import gzip
import json
import threading
from email.utils import formatdate
from time import time

import pytest

from tidings import Address, InputError, UsageError, read
from tidings.live import fetch, visit

SHUT = "The bridge at Quay Street is shut."


def feed(text=SHUT, link="https://n.example/1"):
    return f"<rss><channel><item><title>{text}</title><link>{link}</link></item></channel></rss>"


def again(address, documents):
    return read(address, visits=json.loads(json.dumps(documents.visits)))


@pytest.mark.parametrize(
    ("header", "condition"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
def test_an_unchanged_feed_is_not_fetched_again_nor_are_its_links(serve, header, condition):
    def answer(request):
        return (
            (304, {}, "")
            if request.headers[condition] == "7"
            else (200, {header: "7"}, feed(link=f"{server.url}/1"))
        )

    server = serve({"/feed": answer})
    first = read(address := Address(f"{server.url}/feed"), visits={})
    second = again(address, first)
    assert (first.table["text"].to_list(), len(second), second.account.down) == ([SHUT], 0, ())
    assert len(again(address, second)) == 0 and [each.path for each in server.requests] == ["/feed"] * 3


def test_only_an_address_is_fetched(serve):
    server = serve({"/feed": feed()})
    assert read([f"{server.url}/feed"]).table["text"].to_list() == [f"{server.url}/feed"]
    with pytest.raises(InputError, match=r"tidings\.Address"):
        read(f"{server.url}/feed")
    with pytest.raises(UsageError, match="not a web address"):
        Address("file:///posts.csv")
    assert not server.requests


@pytest.mark.parametrize("command", ["read", "summarize", "update --state STATE"])
def test_commands_take_addresses_and_say_which_are_down(serve, cli, tmp_path, command):
    server = serve({"/feed/": (200, {"Content-Encoding": "gzip"}, gzip.compress(feed().encode()))})
    run = cli(
        *command.replace("STATE", str(tmp_path / "s")).split(), f"{server.url}/feed/", f"{server.url}/gone"
    )
    assert run.code == 0 and SHUT in run.out and "/gone is down: it answered 404" in run.err
    run = cli("read", f"{server.url}/gone")
    assert run.code == 2 and "is down" in run.err


def test_a_page_is_an_article_in_its_servers_encoding(serve):
    page = f"<html><body><p>{'Мост закрыт, вода поднимается. ' * 12}</p></body></html>".encode("cp1251")
    server = serve({"/tags/flood": (200, {"Content-Type": "text/html; charset=Windows-1251"}, page)})
    (article,) = read(Address(f"{server.url}/tags/flood"))
    assert (
        article["text"].startswith("Мост") and article["url"] == article["id"] == f"{server.url}/tags/flood"
    )


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((500, {}, ""), "500"),
        ("", "empty"),
        ("<!DOCTYPE html><html><body><p>Back soon</p></body></html>", "web page"),
        ((200, {"ETag": "new"}, "<?xml version='1.0'?><error/>"), "not RSS"),
        ((200, {"Content-Length": 999}, "<rss>"), "connection failed"),
        ((302, {"Location": "/feed"}, ""), "redirects more"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 99_000)), "more than the limit"),
    ],
)
def test_a_source_that_goes_down_keeps_its_last_success_and_stops_no_other(
    serve, monkeypatch, answer, reason
):
    monkeypatch.setattr(visit, "MOST_BYTES", 9000)
    server = serve({"/feed": feed("Open"), "/other": feed()})
    addresses = [Address(server.url + path) for path in server.routes]
    first = read(addresses, visits={})
    server.routes["/feed"] = answer
    second = again(addresses, first)
    (outage,) = second.account.to_dict()["down"]
    assert reason in outage["reason"] and second.table["text"].to_list() == [SHUT]
    assert second.visits[outage["address"]] == first.visits[outage["address"]]
    assert outage["last_success"] == first.visits[outage["address"]]["last_success"] is not None
    assert read([second]).account.down == second.account.down


def test_a_silent_server_is_left_behind(serve, monkeypatch):
    monkeypatch.setattr(fetch, "MOST_SECONDS", 0)
    released = threading.Event()
    server = serve({"/feed": lambda _: released.wait() and ""})
    (outage,) = read(Address(f"{server.url}/feed"), visits={}).account.down
    released.set()
    assert "took more than" in outage.reason


@pytest.mark.parametrize("pause", [lambda: "3600", lambda: formatdate(time() + 3600, usegmt=True)])
def test_a_server_that_asks_us_to_wait_is_left_alone(serve, pause):
    server = serve({"/feed": (429, {"Retry-After": pause()}, "")})
    first = read(address := Address(f"{server.url}/feed"), visits={})
    (outage,) = again(address, first).account.down
    assert len(server.requests) == 1 and 3500 < outage.retry_at.timestamp() - time() <= 3600


def test_a_short_wait_is_waited_out(serve):
    answers = iter([(503, {"Retry-After": "0"}, ""), feed()])
    assert len(read(Address(serve({"/": lambda _: next(answers)}).url))) == 1


def test_a_token_goes_only_to_its_host_and_is_never_kept(serve, monkeypatch):
    other = serve({"/feed": feed()})
    own = serve({"/feed": (302, {"Location": f"{other.url}/feed"}, "")})
    monkeypatch.setenv("TIDINGS_TOKENS", f"a.example=first {own.host}=SECRET")
    addresses = [Address(f"{own.url}/{path}?api_key=SECRET") for path in ("feed", "gone")]
    documents = read([*addresses, Address(f"http://ana:SECRET@{other.host}/gone")], visits={})
    assert {each.headers["Authorization"] for each in own.requests} == {"Bearer SECRET"}
    assert [each.headers["Authorization"] for each in other.requests if each.path == "/feed"] == [None]
    assert "SECRET" not in repr((documents.account, documents.visits, list(documents), addresses))


def test_a_public_server_cannot_redirect_into_a_private_network(serve, monkeypatch):
    private = serve({"/feed": feed()})
    public = serve({"/feed": (302, {"Location": f"http://localhost:{private.server_port}/feed"}, "")})
    is_local = visit._is_local
    monkeypatch.setattr(visit, "_is_local", lambda host: host != "127.0.0.1" and is_local(host))
    with pytest.raises(InputError, match="private network"):
        read(Address(f"{public.url}/feed"))
    assert not private.requests


@pytest.mark.parametrize("reset", [lambda: "3600", lambda: str(int(time()) + 3600)])
def test_a_rate_limit_ends_in_some_seconds_or_at_a_time(serve, reset):
    server = serve({"/feed": (429, {"RateLimit-Remaining": "0", "RateLimit-Reset": reset()}, "")})
    (outage,) = read(Address(f"{server.url}/feed"), visits={}).account.down
    assert len(server.requests) == 1 and 3500 < outage.retry_at.timestamp() - time() <= 3600


def test_no_token_or_password_is_sent_without_https(serve, monkeypatch):
    own, other = serve({"/feed": feed()}), serve({"/feed": feed()})
    monkeypatch.setattr(visit, "_LOOPBACK", ())  # so that these servers count as remote ones
    monkeypatch.setenv("TIDINGS_TOKENS", f"{own.host}=SECRET")
    addresses = [Address(f"{own.url}/feed"), Address(f"http://ana:SECRET@{other.host}/feed")]
    assert ["https" in outage.reason for outage in read(addresses, visits={}).account.down] == [True, True]
    assert not own.requests and not other.requests
