"""The desk in Chromium."""

import json

import pytest

from tests.conftest import AppTab


class Tab(AppTab):
    def submit(self, text):
        self.page.wait_for_selector("dialog :is(input, textarea)")
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")
        self.page.wait_for_selector("dialog", state="detached")
        self.wait()

    def select(self, region, text):
        self.page.locator(f"{region} .item", has_text=text).first.click(position={"x": 8, "y": 8})
        self.wait()

    def texts(self, region="#brief"):
        return self.page.locator(f"{region} .item > .text").all_inner_texts()

    @property
    def selected(self):
        return self.page.inner_text(".item[aria-current]")


@pytest.fixture
def visit(new_page):
    def visit(desk, name="Ann", **options):
        page = new_page(**{"viewport": {"width": 1400, "height": 900}} | options)
        page.context.add_init_script(
            f"if (window === top && location.host) localStorage.analyst = {json.dumps(name)}"
        )
        page.context.set_default_timeout(15_000)
        page.goto(desk.address)
        return Tab(page).wait()

    return visit


def test_lines_are_decided_and_undone_by_keyboard(desk, visit):
    tab = visit(desk, name="")
    before = tab.texts()
    tab.press(*["j"] * (len(desk.screen["figures"]) + 1))
    assert before[0] in tab.selected
    tab.page.keyboard.press("v")
    tab.submit("Ann")
    assert "✓ Ann" in tab.selected
    tab.press("j", "j", *"[[[[")  # a line first joins the section above, and then climbs in it
    assert tab.texts()[0] == before[2]
    tab.press("x")
    assert before[2] not in tab.texts()
    assert tab.texts()[0] in tab.selected
    tab.press("n")
    tab.submit("Checked by phone")
    assert tab.texts()[0] == "Checked by phone"
    tab.press(*"u" * len(desk.screen["decisions"]))
    assert (tab.texts(), desk.screen["decisions"]) == (before, [])


def test_a_search_leads_to_a_pin_and_a_check_to_another_quote(desk, visit):
    tab = visit(desk)
    tab.press("/")
    tab.page.keyboard.type("sofa")
    tab.press("Enter", "p")
    assert any("sofa" in text for text in tab.texts())
    tab.select("#brief", "Mill Bridge")
    before = tab.texts()
    (other,) = set(tab.texts("#pane")) - set(before)
    tab.press("Enter")
    tab.press(*["j"] * (other not in tab.selected), "q")
    assert tab.texts() == [other if "Mill Bridge" in text else text for text in before]
    assert other in tab.selected


def test_a_value_is_chosen_an_account_muted_and_a_call_closed(desk, visit):
    desk.add(("police", "The death toll from the Averley flood has risen to 9, police say."))
    tab = visit(desk)
    tab.press("j", "Enter", "ArrowLeft", "q", "Escape")
    assert tab.selected.split()[:2] == ["Dead", "5"]
    tab.select("#brief", "Boil")
    tab.press("m")
    tab.select("#calls", "trapped")
    tab.press("c", "d")
    log = tab.page.locator(".log li p:first-child").all_inner_texts()
    assert [each.split()[0] for each in log] == ["Closed", "Muted", "Chose"]
    assert not tab.texts("#calls")


def test_new_posts_move_nothing_until_they_are_asked_for(desk, visit):
    tab = visit(desk)
    tab.select("#brief", "5 people")
    places = """[...document.querySelectorAll('.item')]
        .map((item) => [item.innerText, item.getBoundingClientRect().top])"""
    tab.press("p")
    before = tab.page.evaluate(places)
    desk.add(("police", "The death toll from the Averley flood has risen to 9, police say."))
    assert "1 new post, 1 alert" in tab.page.inner_text(".waiting:visible")
    assert tab.page.evaluate(places) == before
    tab.press("r")
    assert "overtakes a line that Ann pinned" in tab.page.inner_text(".alerts")
    assert "overtaken" in tab.selected


def test_send_previews_exports_copies_and_hands_over(desk, visit):
    desk.decide("pin", "trapped")
    tab = visit(desk, permissions=["clipboard-read", "clipboard-write"])
    page = tab.page
    tab.press("s")
    assert "[phone]" in page.frame_locator("iframe").locator("article").inner_text()
    with page.expect_download() as saved:
        page.click("button:text-is('Word')")
    assert saved.value.path().read_bytes().startswith(b"PK")
    page.click("text=Copy text")
    page.wait_for_selector("text=Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    page.click("button:text-is('Hand over')")
    page.wait_for_selector("#new :text('No new posts.')")
    tab.press("s")
    page.select_option("[aria-label='Preview as']", "text")
    page.select_option("[aria-label='What to send']", "1")
    page.wait_for_selector("text=As it was handed over")
    assert page.text_content(".sheet pre") == copied


def test_an_empty_desk_takes_a_file_and_its_markup_stays_text(start, visit):
    text = '<img src=x onerror="window.ran=1"> Mill Bridge is closed'
    tab = visit(start())
    content = json.dumps({"text": text, "author": "<b>roads</b>", "url": "javascript:window.ran=1"}).encode()
    tab.page.set_input_files(
        ".drop input", {"name": "posts.jsonl", "mimeType": "text/plain", "buffer": content}
    )
    assert "<b>roads</b>" in tab.page.inner_text("#pane .item")
    assert tab.page.locator(".item :is(img, a, b)").count() == 0


@pytest.mark.parametrize(
    "size", [(390, 780), (195, 390), (700, 450)], ids=["phone", "zoomed phone", "zoomed laptop"]
)
def test_a_small_screen_has_every_job_and_never_scrolls_sideways(desk, visit, size):
    tab = visit(desk, viewport={"width": size[0], "height": size[1]})
    fits = """[...document.querySelectorAll('html, dialog, #pane')]
        .every((each) => each.scrollWidth <= each.clientWidth)"""
    tab.select("#brief", "Mill Bridge")
    for label in ("Verify", "Check", "Back", "Send"):
        assert tab.page.evaluate(fits)
        tab.page.get_by_role("button", name=label, exact=True).click()
        tab.wait()
    tab.page.wait_for_selector("iframe")
    assert tab.page.evaluate(fits)
    tab.page.get_by_role("button", name="Close").click()
    tab.page.get_by_role("button", name="Add sources").click()
    tab.page.wait_for_selector(".drop")
    assert tab.page.evaluate(fits)
    assert [each["kind"] for each in desk.screen["decisions"]] == ["verify"]


def test_each_analyst_verifies_for_themselves_and_hears_of_a_decision_taken_back(desk, visit):
    desk.decide("verify", "Boil", author="Bo")
    tab = visit(desk)
    tab.select("#brief", "Boil")
    tab.press("v")
    assert "✓ Bo, Ann" in tab.selected
    desk.decide("withdraw", author="Bo", value=2)
    tab.page.wait_for_selector(".done:has-text('Bo took back your decision: Verified “Boil')")
    tab.press("r", "d")
    assert "Took back Ann’s decision: Verified “Boil" in tab.page.inner_text(".log li")


def test_a_figures_quote_is_shown_and_chosen(desk, visit):
    desk.add(("radio", "Five people have died in the Averley flood, says the coroner."))
    tab = visit(desk)
    tab.press("j")
    other = "Police confirm" if "Sent with “Five" in tab.page.inner_text("#pane") else "Five people"
    tab.select("#pane", other)
    tab.press("q")
    assert f"Sent with “{other}" in tab.page.inner_text("#pane")


def test_nothing_new_is_not_said_while_posts_wait_or_a_source_is_down(start, posts, visit, tmp_path):
    (file := tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, posts)))
    desk = start(file)
    desk.hand_over()
    tab = visit(desk)
    tab.select("#brief", "5 people")
    place = tab.page.locator(".item[aria-current]").bounding_box()
    file.unlink()
    tab.page.wait_for_selector("#new :text('1 source down')")
    assert tab.page.locator(".item[aria-current]").bounding_box() == place
    desk.add(("police", "The death toll from the Averley flood has risen to 9, police say."))
    tab.page.wait_for_selector("#new :text('1 new post waiting')")
    tab.press("r")
    assert "no longer there" in tab.page.inner_text(".done")


def test_a_bad_file_among_the_first_is_reported(start, visit):
    tab = visit(start())
    files = {"empty.csv": b"", "posts.csv": b"text\nMill Bridge is closed to all traffic.\n"}
    chosen = [{"name": name, "mimeType": "text/csv", "buffer": content} for name, content in files.items()]
    tab.page.set_input_files(".drop input", chosen)
    tab.page.wait_for_selector("#problem:has-text('empty.csv')")
    assert tab.texts() == ["Mill Bridge is closed to all traffic."]
