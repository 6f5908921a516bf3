"""A phone and a laptop at 200% zoom, in Chromium."""

import pytest

from tidings.collection.judgments.verdicts import read_verdicts

# Whether a user would see the middle of the element, and nothing on top of it.
IN_SIGHT = """(element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


@pytest.fixture(params=[(195, 422), (683, 325)], ids=str)
def ann(request, visit, address):
    return visit(address, viewport=dict(zip(("width", "height"), request.param, strict=True)))


def in_sight(tab, *selectors):
    return all(tab.page.eval_on_selector(selector, IN_SIGHT) for selector in selectors)


def test_the_memory_has_room_and_a_key_answers_only_a_row_in_sight(ann, api, folder):
    api.judge(*["new"] * 7)
    ann.press("Enter")
    assert ann.page.locator("aside ol").bounding_box()["height"] > 150
    assert in_sight(ann, "article", "aside li", "button.new", "button.known", ".tools button")
    assert ann.press("7").post == "f9"
    assert in_sight(ann, "article", "aside li:nth-child(7)")
    assert not read_verdicts(folder)["flood"].known
    ann.press("7")
    assert read_verdicts(folder)["flood"].known.keys() == {"f9"}


def test_subevents_are_readable_and_the_cursor_stays_in_sight(ann, api, folder):
    for ward in range(9):
        api.post("subevents", text=f"Ward {ward} is cleared by the fire brigade", date="2025-03-14")
    for place in ("subevents/flood", "coverage/flood"):
        assert ann.open(place).page.locator("ol .text").first.bounding_box()["width"] > 150
    assert in_sight(ann.press("9"), "article", ".cursor", ".answers button")
    ann.page.eval_on_selector("aside ol", "(list) => list.scrollTo(0, 0)")
    ann.press("w")
    assert in_sight(ann, ".cursor") and not read_verdicts(folder)["flood"].coverage
    ann.press("w")
    assert list(read_verdicts(folder)["flood"].coverage.values()) == ["whole"]
