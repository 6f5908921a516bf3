"""An invented collection, the app's API, and a browser."""

from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from tidings.collection.events import STAGES, Collection, Event
from tidings.collection.folder import write_folder
from tidings.collection.stages import with_stages
from tidings.documents import Documents

POSTS = [
    "🌊 Quay Street is under water. Stay away from the harbour.",
    "Mill Bridge is shut in both directions after the river topped its wall #WexcombeFlood",
    "Police say 12 people are missing after the flood in Wexcombe",
    "River has closed Mill Bridge, use the ring road",
    "Police say 19 people are missing after the flood in Wexcombe",
    "Northfield School is open as a shelter, with beds for 200 https://example.org/shelter",
    "@wexnews مياه الصنبور غير صالحة للشرب في وسط المدينة 🚱 اغلوا الماء قبل الشرب",
    '<img src=x onerror="window.ran=1"> <b>Power</b> is out &amp; phones too',
    "Wexcombe police: 7 people still missing, search of the river goes on overnight",
]


def invented_event(id, title, texts, filtered=None):
    ids = [f"{id[0]}{number}" for number in range(1, len(texts) + 1)]
    times = [datetime(2025, 3, 14, 6, tzinfo=UTC) + timedelta(minutes=47 * at) for at in range(len(ids))]
    authors = [f"{name}_desk" for name in ("harbour", "roads", "news") * len(ids)][: len(ids)]
    table = pl.DataFrame({"id": ids, "text": texts, "time": times, "author": authors})
    rows = [
        (id, "filter", filtered[id], 0.8) if id in (filtered or ()) else (id, None, None, None) for id in ids
    ]
    return with_stages(Event(id, Documents.of(table), title=title), pl.DataFrame(rows, STAGES, orient="row"))


@pytest.fixture
def folder(tmp_path):
    events = [
        invented_event("flood", "Wexcombe flood", POSTS, filtered={"f5": "f3"}),
        invented_event("storm", "Coastal storm", ["Ferries are cancelled", "Trees are down on Hill Road"]),
    ]
    write_folder(Collection("Spring weather", events), tmp_path / "collection")
    return tmp_path / "collection"


class Api:
    """A client that, as the page does, sends back what it last saw."""

    def __init__(self, client, annotator="Ann", event="flood", task="redundancy"):
        self.client, self.place = client, {"annotator": annotator, "event": event, "task": task}

    def but(self, **changes):
        return Api(self.client, **self.place | changes)

    def get(self, path="item", **query):
        response = self.client.get(f"/api/{path}", params=self.place | query)
        assert response.status_code == 200, response.text
        return response.json()

    def post(self, path, status=200, **body):
        response = self.client.post(f"/api/{path}", json=self.place | body)
        assert response.status_code == status, response.text
        return response.json()

    def judge(self, *values, post=""):
        view = self.get(post=post)
        for value in values:
            answer = {"post": view["post"]["id"], "value": value, "seen": view["post"]["seen"]}
            view = self.post("judge", answers=[answer])
        return view

    def undo(self):
        return self.post("undo", step=self.get()["undo"])


@pytest.fixture
def connect():
    from fastapi.testclient import TestClient

    from tidings.annotate.app import create_app

    return lambda folder, access=None: Api(TestClient(create_app(folder, access), "http://127.0.0.1:8765"))


@pytest.fixture
def api(connect, folder):
    return connect(folder)


@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
