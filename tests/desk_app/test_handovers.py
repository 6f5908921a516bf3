"""Previews, exports and handovers, and what they leave for `update`."""

import io
import json

import docx
import httpx
import pytest

import tidings

SANDBAGS = ("council", "Free sandbags are available for Averley residents at the Foundry Lane depot.")


def exported(desk, draft, format):
    content = desk.client.get(f"drafts/{draft['key']}/{format}").raise_for_status().content
    if format == "docx":
        return "\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(content)).paragraphs)
    return content.decode()


def test_what_only_the_desk_has_read_is_still_news_to_update(start, flood, state, tmp_path):
    start(flood)
    fresh, shared = (tidings.update(flood, each) for each in (tmp_path / "fresh.state", state))
    assert shared.text == fresh.text
    assert [figure.value for figure in shared.changed] == [figure.value for figure in fresh.changed]
    assert shared.new == 399
    assert not tidings.update(flood, state).changed


@pytest.mark.parametrize("format", ["text", "markdown", "html", "docx"])
def test_every_export_is_masked_and_sets_the_analysts_words_apart(desk, format):
    desk.decide("pin", "trapped")
    desk.decide("verify", "Boil")
    desk.decide("note", subject="Ana Roake is being reached <b>now</b>")
    content = exported(desk, desk.preview(), format)
    assert all(words in content for words in ("trapped", "Note by Ann", "in their own words", "Verified by"))
    assert not any(words in content for words in ("Roake", "0142", "Nothing here has been verified"))
    assert ("<b>now" in content) is (format in ("text", "docx"))


def test_the_preview_is_what_leaves(desk):
    draft = desk.preview()
    desk.add(SANDBAGS)
    page = httpx.get(f"{desk.address}drafts/{draft['key']}", trust_env=False)
    assert page.headers["content-security-policy"].startswith("sandbox")
    assert [page.text, draft["text"]] == [exported(desk, draft, format) for format in ("html", "text")]
    assert "sandbags" not in page.text
    assert httpx.get(f"{desk.address}drafts/other", trust_env=False).status_code == 409


def test_a_post_that_came_after_the_preview_is_still_new(desk, posts):
    draft = desk.preview()
    desk.add(SANDBAGS)
    desk.hand_over(draft)
    assert desk.texts("new") == [SANDBAGS[1]]
    assert tidings.update(posts, desk.state).text == SANDBAGS[1]


def test_the_next_brief_starts_from_a_handover(desk, posts):
    assert desk.screen["new"] is None
    draft = desk.hand_over()
    assert desk.texts("new") == []
    assert "There is nothing new." in desk.preview(only_new=True)["text"]
    assert not tidings.update(posts, desk.state).has_news
    desk.hand_over(draft, status=409)


def test_a_decision_in_another_tab_outdates_a_preview(desk):
    draft = desk.preview()
    desk.decide("strike", "Boil", author="Bo")
    desk.hand_over(draft, status=409)
    assert not desk.screen["handovers"]


def test_earlier_handovers_open_as_they_were(start, flood):
    desk = start(flood, zone="Europe/Paris")
    desk.decide("note", subject="First shift")
    first = desk.hand_over()
    pages = [exported(desk, first, "html")]
    desk.decide("pin", "third umbrella")
    second = desk.hand_over(desk.preview(only_new=True))
    pages.append(exported(desk, second, "html"))
    desk = start()
    desk.decide("strike", statement=desk.screen["lines"][0]["statement"])
    reopened = [desk.preview(handover=number) for number in (1, 2)]
    assert [each["text"] for each in reopened] == [first["text"], second["text"]]
    assert [exported(desk, each, "html") for each in reopened] == pages
    desk.hand_over(reopened[0], status=400)


def test_what_cron_was_told_can_be_opened_on_the_desk(desk):
    update = tidings.update(desk.later(SANDBAGS), desk.state)
    (handover,) = desk.until(lambda answer: answer["screen"]["handovers"])["screen"]["handovers"]
    assert handover["author"] is None
    assert desk.preview(handover=1)["text"] == update.render()


def test_a_deleted_post_leaves_the_screen_the_handovers_and_the_file(start, state):
    def tweet(id, text):
        created = "Wed Oct 08 01:00:00 +0000 2025"
        return {"id_str": id, "text": text, "created_at": created, "user": {"screen_name": f"user{id}"}}

    toll = "Police confirm 40 people have died in the Averley flood."
    desk = start([tweet("1001", toll), tweet("1002", "Mill Bridge is closed to all traffic.")])
    desk.decide("pin", "Police")
    draft = desk.hand_over()
    screen = desk.drop("notice.jsonl", json.dumps({"delete": {"status": {"id_str": "1001"}}}))["screen"]
    assert "deleted by its author" in screen["alerts"][0]["text"]
    assert "have died" not in json.dumps(screen) + desk.preview(handover=1)["text"]
    assert desk.client.get(f"drafts/{draft['key']}/html").status_code == 409
    update = tidings.update([tweet("1002", "Mill Bridge is closed to all traffic.")], state)
    assert [figure.value for figure in update.withdrawn] == [40]
    assert b"have died" not in state.read_bytes()
