"""The app in Chromium, by keyboard alone."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

import tidings
from tidings.collection.judgments.store import opened
from tidings.collection.judgments.verdicts import settled


class Tab:
    def __init__(self, context, address, name):
        self.page, self.address = context.new_page(), address.partition("#")[0]
        self.page.goto(address)
        self.page.wait_for_selector("dialog input")
        self.submit(name)

    def wait(self):
        self.page.evaluate("new Promise((done) => setTimeout(done))")
        self.page.wait_for_selector("main[aria-busy=false]")
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()
        return self

    def submit(self, text):
        self.page.keyboard.type(text)
        return self.press("Enter")

    def open(self, place):
        self.page.goto(f"{self.address}#/{place}")
        return self.wait()

    def text(self, selector):
        return self.page.inner_text(selector)

    @property
    def post(self):
        return self.page.get_attribute("article", "data-post")


@pytest.fixture
def visit(browser):
    contexts, errors = [], []

    def open_tab(address, name="Ann", **options):
        contexts.append(browser.new_context(**options))
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        contexts[-1].on("console", lambda line: "Content Security" in line.text and errors.append(line.text))
        return Tab(contexts[-1], address, name)

    yield open_tab
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def address(folder):
    with tidings.annotate.serving(folder, 0) as address:
        yield address


@contextmanager
def killed_afterwards(folder, port=0):
    command = [sys.executable, "-m", "tidings", "annotate", folder, "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def test_saved_answers_survive_a_kill_and_a_failed_save_does_not_advance(visit, folder):
    with killed_afterwards(folder) as address:
        ann = visit(address).press("Enter", *"nnnkn", "u")
        assert (ann.post, ann.text("#status")) == ("f6", "Saved")
    assert (settled(folder)["flood"].new, settled(folder)["flood"].known) == (
        {"f1", "f2", "f3"},
        {"f4": None},
    )
    ann.press("n")
    assert ann.post == "f6"
    assert ann.text("#problem").startswith("Not saved")
    with tidings.annotate.serving(folder, int(address.rstrip("/").rpartition(":")[2])):
        assert visit(address).press("Enter").post == "f6"
        assert ann.press("n").post == "f7"
        assert ann.page.is_hidden("#problem")
        assert ann.press(*"uuuuuu").post == "f1"
    assert not settled(folder)


def test_redundancy_to_the_end_and_on_to_the_next_event(visit, address, folder):
    ann = visit(address).press("Enter", *"nnn")
    assert "Bridge" in ann.page.locator("article mark.shared").all_inner_texts()
    ann.press("1", *"nnn")
    assert ann.text("article mark.changed") == "7"
    ann.press("/").submit("shelter")
    assert ann.page.locator("aside li").count() == 1
    assert "8 posts judged" in ann.press("n").text("article")
    assert ann.press("Enter").post == "s1"
    ann.open("filter/flood").press("r")
    assert (settled(folder)["flood"].known, settled(folder)["flood"].restored) == ({"f4": "f2"}, {"f5"})


def test_coverage_with_typed_subevents(visit, address, folder):
    ann = visit(address).open("subevents/flood")
    for text in (
        "Quay Street floods",
        "Mill Bridge is shut",
        *(f"Ward {number} is cleared" for number in range(10)),
    ):
        ann.submit(text)
    ann.press("Escape", "Enter", "p")
    ids = [one.id for one in settled(folder)["flood"].subevents]
    assert settled(folder)["flood"].coverage == {("f1", ids[0]): "partly"}
    assert ann.press("Enter", "w", "1", "2", "p", "ArrowUp", "p", "u", "Enter").post == "f3"
    coverage = settled(folder)["flood"].coverage
    linked = {pair: value for pair, value in coverage.items() if value != "none"}
    assert linked == {("f1", ids[0]): "partly", ("f2", ids[1]): "whole", ("f2", ids[11]): "partly"}
    assert len(coverage) == 24
    assert ann.press("u").post == "f2"
    assert len(settled(folder)["flood"].coverage) == 14


def test_two_annotators_differ_on_one_post_and_settle_it(visit, address, folder):
    ann = visit(address).press("Enter", *"nnnk")
    assert visit(address, "Bo").press("Enter", *"nnkk").post == "f6"
    assert "1 to settle" in ann.press("h").text("main")
    assert "12 people" in ann.press("d").text("article")
    assert "0.500" in ann.text("main")
    assert "1 of 1 settled" in ann.press("k").text(".top")
    assert settled(folder)["flood"].known == {"f3": None, "f4": None}


def test_a_second_tab_is_told_and_overwrites_nothing(visit, address, folder):
    first, second = visit(address).press("Enter"), visit(address).press("Enter")
    first.press("n")
    assert second.press("k").post == "f1"
    assert "another tab" in second.text("#problem")
    assert second.text("[aria-pressed=true]").endswith("New")
    assert settled(folder)["flood"].new == {"f1"}


def test_keys_pressed_while_a_save_hangs_or_held_down_judge_nothing_unseen(visit, address, folder):
    ann = visit(address).press("Enter")
    with opened(folder, write=True):
        ann.page.keyboard.press("n")
        ann.page.wait_for_timeout(400)
        ann.page.keyboard.press("n")
        assert (ann.post, ann.text("#status")) == ("f1", "Saving…")
    assert ann.wait().post == "f2"
    for _ in range(3):
        ann.page.keyboard.down("n")
        ann.wait()
    assert ann.post == "f3"


def test_flagged_words_are_stored_in_code_points(visit, address, folder):
    ann = visit(address).press("Enter")
    ann.page.eval_on_selector(
        "article .text", "({firstChild: t}) => getSelection().setBaseAndExtent(t, 3, t, 7)"
    )
    ann.press("f").page.keyboard.press("c")
    ann.page.wait_for_selector("dialog input")
    ann.submit("which one?")
    with opened(folder) as store:
        assert store.history()[-1].content[2:] == ("which one?", "", 2, 6)
    assert ann.text("mark.picked") == "Quay"
    assert "which one?" in ann.open("redundancy/flood/list?only=flagged").text("ol")


def test_all_that_match_a_search_are_judged_and_undone_at_once(visit, address, folder):
    ann = visit(address).press("Enter", "l", "/").submit("police")
    ann.press("Tab", "Tab", "Tab").page.keyboard.press("Enter")
    ann.page.wait_for_selector("dialog")
    ann.press("Enter")
    assert settled(folder)["flood"].known == {"f3": None, "f9": None}
    ann.press("l", "u")
    assert not settled(folder)


def test_text_stays_text_and_every_page_fits_a_phone(visit, address, api):
    api.judge(*["new"] * 7)
    api.but(annotator="<i>Bo</i>").judge("known", post="f8")
    api.post("subevents", text="<script>window.ran = 1</script>" + "long" * 50)
    ann = visit(address, viewport={"width": 360, "height": 740})
    tasks = ("redundancy/flood", "redundancy/flood/list", "filter/flood", "coverage/flood", "subevents/flood")
    for place in (*tasks, "review", "files", ""):
        assert ann.open(place).page.evaluate("document.documentElement.scrollWidth") == 360, place
        assert ann.page.locator("main :is(img, b, script, bdi i)").count() == 0
        assert ann.page.is_hidden("#problem")
    assert ann.open("redundancy/flood?post=f8").text("article .text").startswith("<img src=x")
    assert ann.press("ArrowLeft").page.get_attribute("article .text", "dir") == "rtl"


def test_import_and_export_with_a_token(visit, folder, tmp_path):
    (tmp_path / "Cy.csv").write_text("Tweet ID;New\nf4;no\n")
    with tidings.annotate.serving(folder, 0, token="a-token-for-this-test") as address:
        ann = visit(address).press("i")
        assert "token" not in ann.page.url
        ann.page.set_input_files("[type=file]", tmp_path / "Cy.csv")
        ann.page.press("text='Import'", "Enter")
        assert "1 added" in ann.wait().text(".outcome")
        with ann.page.expect_download() as download:
            ann.page.press("text='CSV'", "Enter")
        assert "redundancy,flood,f4,,known,Cy" in download.value.path().read_text()


def test_a_note_that_could_not_be_saved_is_offered_again(visit, address):
    ann = visit(address).press("Enter")
    ann.page.route("**/api/flag", lambda route: route.abort())
    ann.page.keyboard.press("c")
    ann.page.wait_for_selector("dialog input")
    assert "Not saved" in ann.submit("which one?").text("#problem")
    ann.page.keyboard.press("c")
    assert ann.page.input_value("dialog input") == "which one?"
