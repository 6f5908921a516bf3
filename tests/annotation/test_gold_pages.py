"""From the first post to the finished gold and its audit, in Chromium."""

from pathlib import Path

import pytest

import tidings
from tidings.collection.folder import read_folder


@pytest.fixture
def ann(visit, example):
    with tidings.annotate.serving(example, 0) as address:
        yield visit(address)


def gold_file(folder):
    return (folder / "events/event/references/gold.txt").read_text("utf-8").splitlines()


def test_the_app_leads_from_task_to_task_and_ends_on_the_gold(ann, example):
    assert (ann.text("#title"), ann.press("Enter").text("#title")) == ("Averley", "Averley")
    dropped, *kept = gold_file(example)
    ann.press("k", "l").click("New", confirm=True)
    assert gold_file(example) == kept
    assert "Continue: Removed posts" in ann.press("h").text(".primary")
    ann.press("Enter", "l").click("Keep removed", confirm=True)
    assert "need no answer" in ann.press("l").text("article")
    ann.press("Enter").submit("The river floods the town")
    ann.press("Escape", "Enter", "w", "Enter", "l").click("Not at all", confirm=True)
    assert f"The finished gold: {len(kept)} posts" in ann.press("l", "Enter").text("main")
    assert dropped not in ann.text(".gold") and "may be news" not in ann.text("main")

    audit = ann.press("a").text("main")
    assert "Questionable removals: 0" in audit and "reports 1 of 1 sub-event" in audit
    assert "`" not in audit and "--" not in audit
    with ann.page.expect_download() as download:
        ann.page.click("main .primary")
    assert "Averley" in Path(download.value.path()).read_text("utf-8")


def test_a_bulk_restore_takes_one_of_each_copy_and_leaves_nothing_to_judge(ann, example):
    before = gold_file(example)
    assert tidings.gold.audit(example).totals["questionable"] == 1
    ann.press("Enter", "l").click("New", confirm=True)
    ann.open("filter/event/list").click("Restore", confirm=True)
    gold = gold_file(example)
    assert len(set(gold)) == len(gold) > len(before)
    assert gold == read_folder(example)["event"].references["gold"].splitlines()
    totals = tidings.gold.audit(example).totals
    assert (totals["unjudged_posts"], totals["questionable"]) == (0, 0)


def test_copies_that_no_filter_removed_enter_the_gold_once(visit, tmp_path):
    texts = [
        "Mill Bridge is shut",
        "MILL BRIDGE IS SHUT! https://example.org",
        "Ferries stop",
        "Ferries stop",
    ]
    rows = "".join(f"{id},{text},High,News\n" for id, text in enumerate(texts, 1))
    (posts := tmp_path / "posts.csv").write_text(f"id,text,priority,types\n{rows}")
    tidings.gold.build(posts, posts, tmp_path / "out", threshold=None)
    with tidings.annotate.serving(tmp_path / "out", 0) as address:
        ann = visit(address).press("Enter", "n")
        ann.page.keyboard.press("n")
        assert "same words" in ann.text("dialog")
        ann.press("Escape", "l").click("New", confirm=True)
    assert gold_file(tmp_path / "out") == ["Mill Bridge is shut", "Ferries stop"]
