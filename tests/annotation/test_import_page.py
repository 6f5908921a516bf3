"""Imports and annotators, in Chromium."""

from pathlib import Path

import pytest

from tidings.collection.judgments.verdicts import read_verdicts

LIBREOFFICE = Path(__file__).with_name("saved") / "libreoffice"


@pytest.fixture
def lead(visit, address):
    return visit(address, "Lead").press("i")


@pytest.fixture
def choose(lead, tmp_path):
    def choose(name, text):
        (tmp_path / name).write_text(text)
        lead.page.set_input_files("[type=file]", tmp_path / name)
        return lead.wait()

    return choose


def name(lead, annotator):
    lead.page.fill("[name=annotator]", annotator)
    return lead.press("Enter")


def test_one_persons_name_does_not_pass_to_the_next_file(lead, choose, api, folder):
    name(choose("sheet.csv", "id,new\nf1,yes\nf2,yes\n"), "Ann").click("Import")
    choose("Bo.csv", "id,new\nf1,no\nf2,no\n")
    assert "Bo, a new annotator: 2 added, 0 changed" in lead.text(".outcome")
    assert "Ann's answers: 0 added, 2 changed" in name(lead, "Ann").text(".outcome")
    assert "Ann: New → Already known" in lead.text(".outcome li")
    assert read_verdicts(folder)["flood"].new == {"f1", "f2"}
    lead.click("Import, and replace 2 answers")
    assert not read_verdicts(folder)["flood"].new
    lead.click("Undo the import of Bo.csv")
    assert (read_verdicts(folder)["flood"].new, api.get("annotators")) == ({"f1", "f2"}, [["Ann", 2]])


def test_an_older_correction_is_named_and_can_be_applied(lead, choose, api, folder):
    api.judge("new")
    choose("Ann.csv", "id,new\nf1,no\n")
    assert "older than the stored answer: Ann.csv, row 2" in lead.text(".outcome")
    lead.page.get_by_label("Apply the older rows").check()
    lead.wait().click("Import, and replace 1 answer")
    assert read_verdicts(folder)["flood"].known == {"f1": None}


def test_messages_name_the_pages_fields_and_no_flags(lead, choose):
    problem = choose("Ann (1).csv", "id,new\nf1,no\n").text("#problem")
    assert problem.startswith("Ann (1).csv is named like a second copy") and problem.endswith("name below.")
    assert "Ann, a new annotator" in name(lead, "Ann").text(".outcome")
    problem = choose("dates.csv", "event,date,text\nflood,03/04/2025,It rains\n").text("#problem")
    assert "--" not in problem and "order of dates below" in problem


def test_a_lead_renames_merges_and_removes_annotators(lead, api):
    api.judge("new")
    api.but(annotator="Anne").judge("known", "new")
    lead.press("h", "i")
    for old, new in (("Anne", "Annie"), ("Annie", "ann")):
        lead.page.get_by_label(f"Rename or merge {old}").click()
        lead.page.fill("dialog input", new)
        lead.press("Enter")
    assert api.get("annotators") == [["Ann", 2]]
    assert "No one has judged" in lead.click("Remove Ann", confirm=True).text(".annotators")
    assert "2 judgments" in lead.click("Undo the removal of Ann").text(".annotators")


def test_a_sheet_as_libreoffice_saves_it(lead, folder):
    """It has a title, empty rows and a cell of two lines. The CSV has semicolons, and is in Windows-1252."""
    for file in ("Zoe.csv", "Zoe.ods", "Zoe.xlsx"):
        lead.page.set_input_files("[type=file]", LIBREOFFICE / file)
        assert lead.wait().page.locator(".outcome p").all_inner_texts()[1:] == [
            "Zoe, a new annotator: 3 added, 0 changed.",
            f"Skipped 1 with no answer: {file}, row 6.",
            f"Skipped 1 for posts that are not in the collection: {file}, row 9.",
            f"Skipped 1 whose “repeats” is not an earlier candidate: {file}, row 10.",
        ]
        lead.click("Import")
        assert (read_verdicts(folder)["flood"].new, read_verdicts(folder)["flood"].known) == (
            {"f1", "f2"},
            {"f4": "f2"},
        )
        lead.click(f"Undo the import of {file}")
