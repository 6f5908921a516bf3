"""The app in Chromium, by keyboard alone."""

import subprocess
import sys
from contextlib import contextmanager

import tidings
from tidings.collection.judgments.store import open_store
from tidings.collection.judgments.verdicts import read_verdicts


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
    assert (read_verdicts(folder)["flood"].new, read_verdicts(folder)["flood"].known) == (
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
    assert not read_verdicts(folder)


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
    assert (read_verdicts(folder)["flood"].known, read_verdicts(folder)["flood"].restored) == (
        {"f4": "f2"},
        {"f5"},
    )


def test_coverage_with_typed_subevents(visit, address, folder):
    ann = visit(address).open("subevents/flood")
    for text in (
        "Quay Street floods",
        "Mill Bridge is shut",
        *(f"Ward {number} is cleared" for number in range(10)),
    ):
        ann.submit(text)
    ann.press("Escape", "Enter", "p")
    ids = [one.id for one in read_verdicts(folder)["flood"].subevents]
    assert read_verdicts(folder)["flood"].coverage == {("f1", ids[0]): "partly"}
    assert ann.press("Enter", "w", "1", "2", "p", "ArrowUp", "p", "u", "Enter").post == "f3"
    coverage = read_verdicts(folder)["flood"].coverage
    linked = {pair: value for pair, value in coverage.items() if value != "none"}
    assert linked == {("f1", ids[0]): "partly", ("f2", ids[1]): "whole", ("f2", ids[11]): "partly"}
    assert len(coverage) == 24
    assert ann.press("u").post == "f2"
    assert len(read_verdicts(folder)["flood"].coverage) == 14


def test_two_annotators_differ_on_one_post_and_settle_it(visit, address, folder):
    ann = visit(address).press("Enter", *"nnnk")
    assert visit(address, "Bo").press("Enter", *"nnkk").post == "f6"
    assert "1 to settle" in ann.press("h").text("main")
    assert "12 people" in ann.press("d").text("article")
    assert "0.500" in ann.text("main")
    assert "1 of 1 settled" in ann.press("k").text(".top")
    assert read_verdicts(folder)["flood"].known == {"f3": None, "f4": None}


def test_a_second_tab_is_told_and_overwrites_nothing(visit, address, folder):
    first, second = visit(address).press("Enter"), visit(address).press("Enter")
    first.press("n")
    assert second.press("k").post == "f1"
    assert "another tab" in second.text("#problem")
    assert second.text("[aria-pressed=true]").endswith("New")
    assert read_verdicts(folder)["flood"].new == {"f1"}


def test_keys_pressed_while_a_save_hangs_or_held_down_judge_nothing_unseen(visit, address, folder):
    ann = visit(address).press("Enter")
    with open_store(folder, write=True):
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
    with open_store(folder) as store:
        assert store.history()[-1].content[2:] == ("which one?", "", 2, 6)
    assert ann.text("mark.picked") == "Quay"
    assert "which one?" in ann.open("redundancy/flood/list?only=flagged").text("ol")
    assert "⚑ which one?" in ann.open("review").text("ol.list")
    ann.page.click("ol.list a")
    assert ann.wait().post == "f1"


def test_after_a_bulk_answer_work_goes_on_at_the_first_unjudged_post(visit, address, folder):
    ann = visit(address).press("Enter", "n", "l", "/").submit("police").click("Already known", confirm=True)
    assert read_verdicts(folder)["flood"].known == {"f3": None, "f9": None}
    assert ann.press("l").post == "f2"
    assert ann.press("h", "Enter").post == "f2"
    assert ann.press("u").post == "f2"
    assert not read_verdicts(folder)["flood"].known
    assert "5 earlier posts not judged" in ann.open("redundancy/flood?post=f8").text("article")
    assert ann.press("n").post == "f2"


def test_the_list_searches_authors_and_notes_and_has_an_undo(visit, address, api, folder):
    api.post("flag", post="f7", flagged=True, note="needs a translator")
    ann = visit(address).open("redundancy/flood/list?search=Translator")
    assert ann.text(".top .count") == "1 post"
    ann.open("redundancy/flood/list?search=@roads_desk").click("New", confirm=True)
    assert read_verdicts(folder)["flood"].new == {"f2", "f8"}
    assert "Undid your answers on 2 posts" in ann.click("Undo").text("main")
    assert not read_verdicts(folder)["flood"].new


def test_a_reopened_post_has_its_cursor_on_the_open_subevent(visit, address, api, folder):
    api.post("subevents", text="Quay Street is under water")
    ann = visit(address).open("coverage/flood").press("w", "Enter")
    api.post("subevents", text="Ferries stop")
    assert ann.press("g").post == "f1"
    ann.press("n")
    assert list(read_verdicts(folder)["flood"].coverage.values()) == ["whole", "none"]


def test_undo_takes_back_a_flag_and_unflagging_keeps_the_note(visit, address, api, folder):
    ann = visit(address).press("Enter", "n", "f", "u")
    assert (ann.post, read_verdicts(folder)["flood"].new) == ("f2", {"f1"})
    assert "⚑" not in ann.text("article")
    api.post("flag", post="f2", flagged=True, note="which bridge?")
    assert "⚑" not in ann.press("g", "f").text("article")
    assert "⚑ which bridge?" in ann.press("u").text("article")
    assert "⚑ which bridge?" in ann.press("f", "f").text("article")


def test_a_post_is_asked_again_when_the_one_that_it_repeats_is_dropped(visit, address, folder):
    ann = visit(address).press("Enter", *"nnn1").open("redundancy/flood?post=f2").press("k")
    assert ann.post == "f4"
    assert "Judge this again" in ann.text("article")
    assert "ring road" in ann.open("gold/flood").text(".doubts")
    ann.open("redundancy/flood").press("n")
    assert read_verdicts(folder)["flood"].known == {"f2": None}


def test_a_ruling_is_marked_once_both_annotators_agree_against_it(visit, address, api, folder):
    api.judge("new")
    api.but(annotator="Bo").judge("known")
    api.post("rule", post="f1", value="known")
    api.but(annotator="Bo").judge("new", post="f1")
    assert tidings.gold.audit(folder).totals["outdated_rulings"] == 1
    ann = visit(address)
    assert "1 to settle" in ann.text("main")
    assert "all have come to say “New”" in ann.press("d").text("article")
    assert "1 of 1 settled" in ann.press("k").text(".top")
    assert read_verdicts(folder)["flood"].known == {"f1": None}


def test_every_quick_click_on_undo_counts(visit, address, api, folder):
    api.judge(*["new"] * 5)
    ann = visit(address).press("Enter")
    ann.page.click("button:has-text('Undo')", click_count=4)
    assert (ann.wait().post, read_verdicts(folder)["flood"].new) == ("f2", {"f1"})


def test_a_button_keeps_the_focus_after_enter_but_not_after_a_click(visit, address, api):
    ann = visit(address).press("Enter")
    ann.page.focus("button.known")
    assert ann.press("Enter", "Enter").post == "f3"
    assert ann.focused.endswith("Already known")
    ann.page.focus("button:has-text('Undo')")
    assert ann.press("Enter", "Enter", "Enter").focused.endswith("Undo")
    api.post("subevents", text="The quay floods")
    assert ann.open("coverage/flood").click("Partly").press("Enter").post == "f2"


def test_text_stays_text_and_every_page_fits_a_zoomed_phone(visit, address, api):
    api.judge(*["new"] * 7)
    api.but(annotator="<i>Bo</i>").judge("known", post="f8")
    api.post("subevents", text="<script>window.ran = 1</script>" + "long" * 50)
    ann = visit(address, viewport={"width": 195, "height": 422})
    tasks = ("redundancy/flood", "redundancy/flood/list", "filter/flood", "coverage/flood", "subevents/flood")
    for place in (*tasks, "review", "files", "gold", "audit", ""):
        assert ann.open(place).page.evaluate("document.documentElement.scrollWidth") == 195, place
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
        assert "Judgments: 1 added" in ann.wait().click("Import").text(".outcome")
        with ann.page.expect_download() as download:
            ann.page.press("text='CSV'", "Enter")
        assert "redundancy,flood,f4,,known,Cy" in download.value.path().read_text()


def test_a_note_or_an_edit_that_could_not_be_saved_stays_in_its_dialog(visit, address, api, folder):
    (one,) = api.post("subevents", text="The quay floods", date="2025-03-14")["subevents"]
    ann = visit(address).press("Enter")
    ann.page.route("**/api/flag", lambda route: route.abort())
    ann.page.keyboard.press("c")
    ann.page.fill("dialog input", "which one?")
    ann.page.keyboard.press("Enter")
    assert "Not saved" in ann.text("dialog .problem:not(:empty)")
    assert ann.page.input_value("dialog input") == "which one?"

    ann.press("Escape").open("subevents/flood").page.press("text='Edit'", "Enter")
    api.post("subevents", **one | {"text": "From another tab"})
    ann.page.fill("dialog [dir=auto]", "Quay Street floods")
    ann.page.keyboard.press("Enter")
    assert "Not saved" in ann.text("dialog .problem:not(:empty)")
    assert "From another tab" in ann.text("dialog")
    ann.press("Enter")
    assert [one.text for one in read_verdicts(folder)["flood"].subevents] == ["Quay Street floods"]
    assert ann.focused == "Edit"
