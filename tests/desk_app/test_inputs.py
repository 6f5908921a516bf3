"""Files and folders that grow, dropped files, and addresses on servers of our own."""

import json

import pytest

import tidings

BRIDGE, WATER = "Mill Bridge is closed to all traffic.", "Boil all tap water before you drink it."


def feed(*texts):
    items = "".join(
        f"<item><guid>{len(text)}</guid><description>{text}</description></item>" for text in texts
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Council</title>{items}</channel></rss>'


def tagged(*texts):
    """A feed that answers a conditional request."""
    tag = f'"{len(texts)}"'
    return lambda asked: (
        (304, {}, "") if asked.headers["If-None-Match"] == tag else (200, {"ETag": tag}, feed(*texts))
    )


def has(count):
    return lambda answer: answer["screen"].get("documents") == count


def test_half_a_row_waits_for_its_rest(start, tmp_path):
    (file := tmp_path / "posts.csv").write_text(f"id,text\n1,{BRIDGE}\n")
    desk = start(file)
    with file.open("a", buffering=1) as growing:
        growing.write(f"2,{WATER}\n3,The death toll has risen to 1")
        desk.until(has(2))
        growing.write("20\n")
    desk.until(has(3))
    assert [each["text"] for each in desk.get("search", text="toll")["posts"]] == [
        "The death toll has risen to 120"
    ]


def test_a_folder_may_start_empty_and_hold_the_state_and_a_bad_file(start, tmp_path):
    desk = start(tmp_path)
    assert desk.screen == {"version": ""}
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0")
    (tmp_path / "posts.jsonl").write_text(json.dumps({"text": BRIDGE}))
    (folder,) = desk.until(lambda answer: has(1)(answer) and answer["inputs"][0]["reasons"])["inputs"]
    assert (folder["problem"], folder["reasons"]) == (None, {"unreadable files": 1})


def test_a_file_that_vanishes_is_down_until_it_is_back(start, tmp_path):
    (file := tmp_path / "posts.jsonl").write_text(json.dumps({"text": BRIDGE}))
    desk = start(file)
    desk.hand_over()
    file.rename(tmp_path / "moved")
    assert desk.until(lambda answer: answer["inputs"][0]["problem"])["inputs"][0]["last_success"]
    text = desk.preview(only_new=True)["text"]
    assert "posts.jsonl is down" in text
    assert not any(words in text for words in ("nothing new", str(tmp_path)))
    (tmp_path / "moved").rename(file)
    desk.until(lambda answer: not answer["inputs"][0]["problem"])


def test_a_missing_input_or_a_foreign_state_is_refused(cli, state, flood):
    assert "no file or folder" in cli("desk", "nothing.csv", "--state", state, "--port", 0).err
    refused = cli("desk", "--state", flood, "--port", 0)
    assert (refused.code, "is not a state" in refused.err) == (2, True)


def test_dropped_files_are_read_once_and_a_bad_one_is_named(start):
    desk = start()
    assert [desk.drop("../story.txt", f"{BRIDGE} {WATER}")["added"] for _ in range(2)] == [1, 0]
    assert "/" not in desk.screen["lines"][0]["id"]
    error = desk.drop("empty.csv", "", status=400)["error"]
    assert "empty.csv" in error
    assert "/" not in error


def test_a_pasted_address_is_followed_after_a_restart_until_it_is_stopped(start, serve):
    server = serve({"/feed": tagged(BRIDGE)})
    assert start().post("addresses", address=f"{server.url}/feed")["added"] == 1
    server.routes["/feed"] = tagged(BRIDGE, WATER)
    desk = start(poll=0.1)
    desk.until(has(2))
    assert server.requests[1].headers["If-None-Match"] == '"1"'
    desk.post("remove", name=f"{server.url}/feed")
    assert start().get("screen")["inputs"] == []


def test_an_addresss_key_is_neither_stored_nor_shown(start, serve, state):
    server = serve({"/feed": tagged(BRIDGE)})
    answer = start().post("addresses", address=f"{server.url}/feed?key=hush")
    assert "paste the address again" in start().get("screen")["inputs"][0]["problem"]
    assert b"hush" not in state.read_bytes() + json.dumps(answer).encode()


@pytest.mark.parametrize("address", ["file:///feed.xml", "{}/missing"])
def test_a_mistyped_address_is_refused(start, serve, address):
    desk = start()
    desk.post("addresses", 400, address=address.format(serve({}).url))
    assert desk.get("screen")["inputs"] == []


def test_an_address_that_is_down_stops_no_other(start, serve):
    server = serve({"/a": tagged(BRIDGE), "/b": tagged()})
    desk = start([tidings.Address(f"{server.url}/{name}") for name in "ab"], poll=0.1)
    desk.until(has(1))
    server.routes.update({"/a": (500, {}, ""), "/b": tagged(WATER)})
    down, _ = desk.until(lambda answer: has(2)(answer) and answer["inputs"][0]["problem"])["inputs"]
    assert "500" in down["problem"]
    assert down["last_success"]


def test_update_follows_an_address_and_reports_it_when_down(serve, cli, state):
    server = serve({"/feed": tagged(BRIDGE)})
    command = ("update", f"{server.url}/feed", "--state", state, "--quiet")
    assert BRIDGE in cli(*command).out
    assert cli(*command).out == ""
    assert server.requests[1].headers["If-None-Match"] == '"1"'
    server.routes["/feed"] = (503, {}, "")
    said = " ".join(cli(*command).out.split())
    assert "is down: it answered 503 Service Unavailable. It was last read at 20" in said
    assert "nothing new" not in said


def test_an_update_that_was_not_delivered_fetches_again(serve, state):
    address = tidings.Address(serve({"/feed": tagged(BRIDGE)}).url + "/feed")
    with pytest.raises(ZeroDivisionError):
        tidings.update(address, state, deliver=lambda _: 1 / 0)
    assert tidings.update(address, state).text == BRIDGE


def test_what_the_desk_fetched_reaches_update(start, serve, state):
    address = tidings.Address(serve({"/feed": tagged(BRIDGE)}).url + "/feed")
    start(address).until(has(1))
    assert tidings.update(address, state).text == BRIDGE


def test_a_dropped_file_can_be_removed_after_a_restart_until_it_is_handed_over(start):
    desk = start()
    desk.drop("bridge.txt", BRIDGE)
    desk.hand_over()
    desk.drop("water.txt", WATER)
    desk = start()
    assert [each["is_removable"] for each in desk.get("screen")["inputs"]] == [True, True]
    assert "stays" in desk.post("remove", 400, name="bridge.txt")["error"]
    assert desk.post("remove", name="water.txt")["screen"]["documents"] == 1
    assert desk.drop("water.txt", WATER)["added"] == 1


def test_the_whole_brief_opens_with_the_feed_that_is_down(start, serve):
    server = serve({"/roads.xml": tagged(BRIDGE)})
    desk = start(tidings.Address(f"{server.url}/roads.xml"), poll=0.1)
    desk.until(has(1))
    server.routes["/roads.xml"] = (500, {}, "")
    desk.until(lambda answer: answer["inputs"][0]["problem"])
    text = desk.preview()["text"]
    assert text.index("127.0.0.1/roads.xml is down") < text.index(BRIDGE)
