"""A desk on an invented flood, worked through its API or in a browser."""

import json
import runpy
import time
from base64 import b64encode
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import pytest

from tidings.desk_app import server

ROOT = Path(__file__).parents[2]
POSTS = [
    ("news", "The River Senn has burst its wall and flooded the centre of Averley."),
    ("police", "Police confirm that 5 people have died in the Averley flood."),
    ("roads", "Mill Bridge is closed to all traffic because of the Averley flood."),
    ("radio", "The Averley flood has closed Mill Bridge to all traffic."),
    ("water", "Boil all tap water in Averley before drinking it, the water company warns."),
    ("council", "Highfield School is open as a shelter for people evacuated from the Averley flood."),
    ("power", "About 4,000 homes in Averley are without power after the flood."),
    ("pia", "my cat has not left the sofa all day lol"),
    (
        "sam",
        "Please help, my mother Ana Roake is trapped at 14 Tanners Row and needs rescue. Call 555-010-0142",
    ),
]
serve = runpy.run_path(ROOT / "tests" / "live" / "conftest.py")["serve"]


def records(posts, first=0):
    start = datetime(2025, 10, 8, 6, tzinfo=UTC)
    return [
        {"id": f"p{at}", "author": author, "text": text, "url": f"https://posts.example/{at}"}
        | {"time": (start + timedelta(hours=at)).isoformat()}
        for at, (author, text) in enumerate(posts, first)
    ]


class Desk:
    def __init__(self, address, state):
        self.address, self.state = address, state
        self.client = httpx.Client(base_url=f"{address}api/", trust_env=False, timeout=60)
        self.added = len(POSTS)

    def get(self, path, **query):
        return self.client.get(path, params=query).raise_for_status().json()

    def post(self, path, status=200, **body):
        response = self.client.post(path, json=body)
        assert response.status_code == status, response.text
        return response.json()

    @property
    def screen(self):
        return self.get("screen")["screen"]

    def texts(self, part="lines"):
        return [line["text"] for line in self.screen[part]]

    def find(self, text):
        return self.get("search", text=text)["posts"][-1]["statement"]

    def figure(self, measure="dead"):
        return next((each for each in self.screen["figures"] if each["measure"] == measure), None)

    def decide(self, kind, on=None, author="Ann", **more):
        statement = {"statement": self.find(on)} if on else {}
        return self.post("decide", kind=kind, author=author, **statement, **more)["screen"]

    def on_call(self, kind, call=None):
        call = call or self.screen["calls"][0]
        return self.decide(kind, statement=call["statement"], subject=call["id"])

    def later(self, *posts):
        self.added += len(posts)
        return records(posts, self.added - len(posts))

    def drop(self, name, content, status=200):
        return self.post("files", status, name=name, data=b64encode(content.encode()).decode())

    def add(self, *posts):
        return self.drop("more.jsonl", "\n".join(map(json.dumps, self.later(*posts))))

    def preview(self, **asked):
        return self.post("drafts", **asked)

    def hand_over(self, draft=None, status=200):
        draft = draft or self.preview()
        self.post(f"drafts/{draft['key']}/handover", status, author="Ann")
        return draft

    def until(self, test):
        for _ in range(600):
            if test(answer := self.get("screen")):
                return answer
            time.sleep(0.05)
        pytest.fail(f"The desk still shows {answer}")


@pytest.fixture
def state(tmp_path):
    return tmp_path / "flood.state"


@pytest.fixture
def start(state, monkeypatch):
    """Start a desk on the state. The one before it is stopped."""
    monkeypatch.setattr(server, "PAUSE", 0.1)
    with ExitStack() as running:

        def start(source=None, **options):
            running.close()
            desk = Desk(running.enter_context(server.serving(source, state, 0, **options)), state)
            running.callback(desk.client.close)
            return desk

        yield start


@pytest.fixture
def posts():
    return records(POSTS)


@pytest.fixture
def desk(start, posts):
    return start(posts)


@pytest.fixture
def flood():
    return ROOT / "examples" / "flood.csv"
