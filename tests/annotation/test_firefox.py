"""The main flow in Firefox. Playwright needs its own build of it, so this speaks WebDriver BiDi."""

import json
import re
import subprocess

import pytest
from websockets.sync.client import connect

from tidings.collection.judgments.verdicts import read_verdicts

ENTER, ESCAPE = "\ue007", "\ue00c"
IDLE = """new Promise((done) => {
  const idle = "dialog[open], main[aria-busy=false]";
  const check = () => (document.querySelector(idle) ? done() : setTimeout(check, 10));
  setTimeout(check, 20);
})"""


class Window:
    def __init__(self, socket):
        self.socket = socket
        self.call("session.new", capabilities={})
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def call(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self.socket.recv(60))
        assert answer["type"] == "success", answer
        return answer["result"]

    def evaluate(self, code):
        target = {"context": self.context}
        return self.call("script.evaluate", expression=code, target=target, awaitPromise=True)["result"].get(
            "value"
        )

    def open(self, address):
        self.call("browsingContext.navigate", context=self.context, url=address, wait="complete")
        self.evaluate(IDLE)

    def type(self, *runs):
        """Waits for the page after each run of keys, and gives its text."""
        for run in runs:
            keys = [{"type": kind, "value": key} for key in run for kind in ("keyDown", "keyUp")]
            keyboard = {"type": "key", "id": "keyboard", "actions": keys}
            self.call("input.performActions", context=self.context, actions=[keyboard])
            self.evaluate(IDLE)
        return self.evaluate("document.body.innerText")


@pytest.fixture
def window(firefox, tmp_path):
    command = [firefox, "--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None) as socket:
                yield Window(socket)
        finally:
            process.kill()


def test_from_the_first_post_to_the_audit(window, address, folder):
    window.open(address)
    assert "Start: Redundancy" in window.type("Ann", ENTER)
    assert "8 posts judged" in window.type(ENTER, *"nnn1kunnnn")
    assert "Removed posts · Wexcombe flood" in window.type(ENTER, "n", "k")
    assert "Add sub-events" in window.type(ENTER, "r")
    window.type(ENTER, "The quay floods", ENTER, ESCAPE, ENTER, "w", ENTER)
    verdicts = read_verdicts(folder)["flood"]
    assert (verdicts.known, verdicts.restored, [*verdicts.coverage.values()]) == (
        {"f4": "f2"},
        {"f5"},
        ["whole"],
    )
    assert "The finished gold: 8 posts" in window.type("h", "g")
    assert "9 gold posts in 2 events" in window.type("a")
