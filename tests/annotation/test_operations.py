import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

import tidings
from tidings.collection.folder import read_folder
from tidings.collection.judgments.records import standing
from tidings.collection.judgments.store import open_store
from tidings.collection.judgments.verdicts import read_verdicts

SAVED = Path(__file__).with_name("saved")


def state(folder):
    with open_store(folder) as store:
        return {one.key: one.content for one in standing(store.history())}


@pytest.fixture
def copy(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "copy")


@pytest.fixture
def worked(api, folder):
    api.judge("new", "new", "known", "new")
    api.undo()
    api.but(annotator="=Bo").judge("new", "known")
    api.post("judge", answers=[{"post": "f4", "value": "known", "repeats": "f2"}])
    api.post("rule", post="f2", value="new")
    api.but(task="filter").judge("restored")
    api.post("flag", post="f1", flagged=True, note='-2 "m"; =x', start=2, end=6)
    (one,) = api.post("subevents", text="=SUM(1), 🌊 ماء", date="2025-03-04")["subevents"]
    api.post("judge", task="coverage", answers=[{"post": "f1", "subevent": one["id"], "value": "partly"}])
    return folder


@pytest.mark.parametrize("export", [["out.csv"], ["out.json"], ["out.json", "--history"]])
def test_an_export_imports_whole_and_only_once(cli, copy, worked, tmp_path, export):
    file = tmp_path / export[0]
    assert cli("annotate", worked, "--export", file, *export[1:]).code == 0
    assert cli("annotate", copy, "--import", file).code == 0
    assert state(copy) == state(worked)
    again = json.loads(cli("annotate", copy, "--import", file, "--format", "json").out)
    assert (again["added"], again["changed"], again["skipped"]) == (0, 0, {})


def test_no_exported_cell_is_a_formula(worked):
    text = tidings.annotate.export_judgments(worked).render("csv")
    assert "'=Bo" in text
    assert ",=" not in text.replace('"', "")


def test_merging_both_ways_gives_one_state_and_an_old_copy_undoes_nothing(cli, connect, api, folder, copy):
    api.judge("new", "new")
    tidings.annotate.import_judgments(copy, folder)
    api.undo()
    api.judge("known", post="f1")
    connect(copy).but(annotator="Bo").judge("known", "new")
    assert "2 older than the store's" in cli("annotate", folder, "--merge", copy).out
    tidings.annotate.import_judgments(copy, folder / "judgments.sqlite")
    assert state(copy) == state(folder)
    assert (read_verdicts(folder)["flood"].known, read_verdicts(folder)["flood"].new) == (
        {"f1": None},
        {"f2"},
    )


def test_an_export_never_replaces_the_collection(cli, worked):
    assert "would lose it" in cli("annotate", worked, "--export", worked / "collection.json").err


def test_agreement_is_reported(cli, worked):
    (task,) = json.loads(cli("annotate", worked, "--agreement", "--format", "json").out)["tasks"]
    assert (task["items"], task["agreed"], task["disputed"], task["pairs"][0]["kappa"]) == (2, 1, 0, 0)
    assert "Cohen's κ" in cli("annotate", worked, "--agreement").out


def test_a_file_for_another_collection_is_an_error(cli, folder, tmp_path):
    (tmp_path / "other.csv").write_text("id,new\n77,true\n")
    ran = cli("annotate", folder, "--import", tmp_path / "other.csv")
    assert ran.code == 2
    assert "1 for posts that are not in the collection" in ran.err


def test_the_papers_shape_never_turns_unjudged_into_not_at_all(cli, api, worked, tmp_path):
    api.post("subevents", text="The bridge shuts")
    ran = cli("annotate", worked, "--export-paper", tmp_path / "paper")
    assert "unfinished: 1 left out" in ran.err
    assert len((tmp_path / "paper" / "annotations_coverage.txt").read_text().splitlines()) == 1
    assert cli("annotate", worked, "--export-paper", tmp_path / "paper").code == 2


def test_an_import_is_previewed_forced_and_undone(cli, api, folder, tmp_path):
    api.judge("new", "new")
    before, file = state(folder), tmp_path / "Ann.csv"
    file.write_text("id,new\nf2,no\nf3,yes\n")
    said = cli("annotate", folder, "--import", file, "--preview").out
    assert "Ann.csv, row 2" in said and "--overwrite" in said
    assert state(folder) == before
    for _ in range(2):
        assert (
            "Ann's answers: 1 added, 1 changed"
            in cli("annotate", folder, "--import", file, "--overwrite").out
        )
        assert read_verdicts(folder)["flood"].known == {"f2": None}
        assert "the import of Ann.csv" in cli("annotate", folder, "--undo").err
        assert state(folder) == before
    assert cli("annotate", folder, "--undo").code == 2


def test_new_on_a_removed_post_is_said_not_to_restore_it(folder, tmp_path):
    (tmp_path / "Ann.csv").write_text("id,new\nf4,yes\nf5,yes\n")
    assert (
        "removed by the filter: 1" in tidings.annotate.import_judgments(folder, tmp_path / "Ann.csv").summary
    )


def test_a_renaming_or_removal_reaches_other_copies_and_can_be_undone(cli, api, folder, copy):
    api.judge("new", "new")
    api.but(annotator="Anne").judge("known", "known", "known")
    api.judge("known", "new", post="f2")
    tidings.annotate.import_judgments(copy, folder)
    before = state(folder)
    assert cli("annotate", folder, "--rename", "anne=ann").code == 0
    answers = {(key[2], key[4]): content[0] for key, content in state(folder).items()}
    assert answers == {("f1", "Ann"): "known", ("f2", "Ann"): "known", ("f3", "Ann"): "new"}
    tidings.annotate.import_judgments(copy, folder)
    assert state(copy) == state(folder)
    assert cli("annotate", folder, "--remove", "Ann").code == 0
    assert not state(folder)
    assert "Unknown annotator" in cli("annotate", folder, "--remove", "Ann").err
    tidings.annotate.undo(folder)
    tidings.annotate.undo(folder)
    assert state(folder) == before


def test_a_collection_annotated_with_format_1_opens_whole_and_its_gold_file_catches_up(connect, tmp_path):
    folder = shutil.copytree(SAVED / "format-1", tmp_path / "old")
    api = connect(folder)
    exported = tidings.annotate.export_judgments(folder).render("csv")
    assert exported.splitlines() == (SAVED / "format-1.csv").read_text("utf-8").splitlines()
    gold = (folder / "events/flood/references/gold.txt").read_text("utf-8")
    assert "19 people" in gold and "12 people" not in gold
    assert (read_folder(folder)["flood"].references["gold"], read_folder(folder).notes) == (gold.strip(), ())
    assert api.get(post="f1")["post"]["flag"]["note"] == "which quay?"
    assert api.undo()["post"]["flag"] is None
    assert api.undo()["post"]["id"] == "f4"


def test_the_papers_files_go_in_and_come_out(data, tmp_path):
    trecis, folder = data / "trecis", tmp_path / "trecis"
    tidings.gold.build(trecis / "tweets", trecis / "labels-2018-2019.json", folder)
    imported = tidings.annotate.import_judgments(folder, trecis / "annotations")
    assert imported.skipped == {"for posts that are not candidates": 7}
    events = read_verdicts(folder).values()
    pairs = Counter(value for event in events for (id, _), value in event.coverage.items() if id in event.new)
    assert pairs == {"none": 6562, "partly": 543, "whole": 29}
    written = tidings.annotate.export_paper_files(folder, tmp_path / "out")
    for path in written:
        ours, theirs = (file.read_text("utf-8") for file in (path, trecis / "annotations" / path.name))
        skipped = {row for part in imported.skipped_rows if part.file == path.name for row in part.rows}
        kept = (line for row, line in enumerate(theirs.splitlines(), 1) if row not in skipped)
        assert rows(ours) == rows("\n".join(kept))


def rows(text):
    """Without the order of rows, or of the links within one."""
    return sorted(
        [sorted(cell.strip("[]").split(", ")) for cell in row] for row in csv.reader(text.splitlines())
    )


@pytest.mark.parametrize("ending", [" 2", "-2", "_1"])
def test_a_numbered_copy_of_a_known_annotators_file_is_refused(folder, tmp_path, ending):
    for name in ("Ann", f"coder{ending}", f"ann{ending}"):
        (tmp_path / f"{name}.csv").write_text("id,new\nf1,no\n")
    tidings.annotate.import_judgments(folder, [tmp_path / "Ann.csv", tmp_path / f"coder{ending}.csv"])
    with pytest.raises(tidings.InputError, match="second copy"):
        tidings.annotate.import_judgments(folder, [tmp_path / f"ann{ending}.csv"])


def test_agreement_with_one_annotator_prints_no_empty_tables(folder):
    said = tidings.annotate.agreement(folder).render("text")
    assert "No item has been judged" in said and "Cohen" not in said


def test_one_annotators_export_has_the_subevents_and_no_one_elses_answers(worked):
    rows = tidings.annotate.export_judgments(worked, annotator="=bo").to_dict()["judgments"]
    assert [(row["task"], row["annotator"]) for row in rows] == [("redundancy", "=Bo")] * 2 + [
        ("subevent", "Ann")
    ]
    with pytest.raises(tidings.UsageError, match="Unknown annotator"):
        tidings.annotate.export_judgments(worked, annotator="Cy")


def test_the_undo_of_a_merge_says_what_it_took_back(copy, worked):
    tidings.annotate.import_judgments(copy, worked)
    assert tidings.annotate.undo(copy) == "Undid the import of another copy."
    assert not state(copy)
