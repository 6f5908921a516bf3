import pytest

import tidings
from tidings.collection import manifests
from tidings.collection.folder import read_folder


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "posts.csv").write_text(
        "id,text,priority,types\n1,Mill Bridge is shut,High,News\n2,Ferries stop,High,News\n"
    )
    return rebuild(tmp_path / "out")


def rebuild(folder):
    tidings.gold.build(folder.with_name("posts.csv"), folder.with_name("posts.csv"), folder)
    return folder


def drop(folder, *ids):
    folder.with_name("Ann.csv").write_text("id,new\n" + "".join(f"{id},no\n" for id in ids))
    tidings.annotate.import_judgments(folder, folder.with_name("Ann.csv"))


def gold(folder):
    return folder / "events/event/references/gold.txt"


def test_the_files_are_those_that_a_rebuild_would_write(folder):
    drop(folder, 1)
    files = [gold(folder), folder / "events/event/stages.jsonl"]
    followed = [file.read_bytes() for file in files]
    rebuild(folder)
    assert followed == [file.read_bytes() for file in files]
    assert followed[0] == b"Ferries stop\n"


def test_an_empty_gold_has_no_file_until_a_post_returns(folder):
    drop(folder, 1, 2)
    assert not gold(folder).exists() and not read_folder(folder)["event"].references
    tidings.annotate.undo(folder)
    assert read_folder(folder)["event"].references == {"gold": "Mill Bridge is shut\nFerries stop"}


def test_a_gold_edited_by_hand_is_left_alone(folder):
    gold(folder).write_text("My own words.")
    drop(folder, 1)
    assert gold(folder).read_text() == "My own words."


@pytest.mark.parametrize("failing", ["stages.jsonl", "gold.txt"])
def test_a_failed_write_saves_no_judgment_and_makes_no_file_look_edited(folder, monkeypatch, failing):
    write = manifests.write_text

    def fail(path, text):
        if path.name == failing:
            raise tidings.UsageError("The disk is full.")
        write(path, text)

    with monkeypatch.context() as patch, pytest.raises(tidings.UsageError):
        patch.setattr(manifests, "write_text", fail)
        drop(folder, 1)
    assert read_folder(folder)["event"].references == {"gold": "Mill Bridge is shut\nFerries stop"}
    drop(folder, 1)
    assert (gold(folder).read_text(), read_folder(folder).notes) == ("Ferries stop\n", ())
