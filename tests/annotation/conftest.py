"""An invented collection, the app's API, and a browser."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import polars as pl
import pytest

import tidings
from tests.conftest import AppTab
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


@pytest.fixture
def example(tmp_path):
    """The example flood, whose event has no name and whose posts have many copies."""
    examples = Path(__file__).parents[2] / "examples"
    return tidings.gold.build(
        examples / "flood.csv", examples / "flood-labels.csv", tmp_path / "Averley"
    ).collection.path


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

    from tidings.annotation.app import create_app
    from tidings.web.guard import Access

    return lambda folder: Api(TestClient(create_app(folder, Access()), "http://127.0.0.1:8765"))


@pytest.fixture
def api(connect, folder):
    return connect(folder)


class Tab(AppTab):
    def __init__(self, page, address, name):
        super().__init__(page)
        self.address = address.partition("#")[0]
        page.goto(address)
        page.wait_for_selector("dialog input")
        self.submit(name)

    def submit(self, text):
        self.page.keyboard.type(text)
        return self.press("Enter")

    def click(self, name, confirm=False):
        self.page.locator("main").get_by_role("button", name=name, exact=True).click()
        if confirm:
            self.page.press("dialog .primary", "Enter")
        return self.wait()

    def open(self, place):
        self.page.goto(f"{self.address}#/{place}")
        return self.wait()

    def text(self, selector):
        return self.page.inner_text(selector)

    @property
    def focused(self):
        return self.page.evaluate("document.activeElement.textContent")

    @property
    def post(self):
        return self.page.get_attribute("article", "data-post")


@pytest.fixture
def visit(new_page):
    return lambda address, name="Ann", **options: Tab(new_page(**options), address, name)


@pytest.fixture
def address(folder):
    with tidings.annotate.serving(folder, 0) as address:
        yield address
