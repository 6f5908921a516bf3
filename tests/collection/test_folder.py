import json
from datetime import UTC, datetime
from pathlib import Path

import polars as pl
import pytest

from tidings import InputError, UsageError
from tidings.collection.events import LABELS, STAGES, Collection, Event
from tidings.collection.folder import read_folder, write_folder
from tidings.documents import Documents

POSTS = Documents.of(
    pl.DataFrame(
        {
            "id": ["007", "2"],
            "text": ["RT @a: &amp;lt; 🌊\nsecond line", ""],
            "time": [datetime(2025, 3, 14, 6, 5, 0, 123456, UTC), None],
        }
    )
)


def by_hand(folder, files):
    for name, text in ({"collection.json": '{"version": 1}'} | files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def test_everything_comes_back_exactly(tmp_path):
    labels = pl.DataFrame([("007", "High", ["News"]), ("2", None, [])], LABELS, orient="row")
    stages = pl.DataFrame([("007", None, None, None), ("2", "filter", "007", 0.5)], STAGES, orient="row")
    later = Event("b", POSTS, {"x": "a\nb"}, "Title", "attack", "z", 100, labels, stages, {"s": ""}, "el")
    write_folder(Collection("name", [Event("z", POSTS), later], {"k": [1]}), tmp_path / "c")
    collection = read_folder(tmp_path / "c")
    assert (collection.name, collection.settings) == ("name", {"k": [1]})
    assert [event.id for event in collection] == ["z", "b"]
    found = collection["b"]
    assert found.documents.table.equals(POSTS.table)
    assert found.labels.equals(labels)
    assert found.stages.equals(stages)
    for key in ("references", "title", "category", "after", "words", "systems", "language"):
        assert getattr(found, key) == getattr(later, key)


def test_any_id_is_safe_as_a_name(tmp_path):
    names = ["../up", "/abs", "a/b", "", ".", "..", ".hidden", "CON", "A", "a", "σεισμός", "x" * 400, "n\0l"]
    events = [Event(name, POSTS, {other: other for other in names}) for name in names]
    write_folder(Collection("c", events), tmp_path / "c")
    assert [path.name for path in tmp_path.iterdir()] == ["c"]
    assert len({path.name.lower() for path in (tmp_path / "c" / "events").iterdir()}) == len(names)
    assert [(e.id, e.references) for e in read_folder(tmp_path / "c")] == [
        (e.id, e.references) for e in events
    ]


def test_a_collection_written_by_hand(tmp_path):
    files = {
        "events/quay/documents.csv": "id;text\n1;The quay is shut.\n2;Lovely day.\n",
        "events/quay/labels.csv": "ID,Priority,Types\n1,high,Report-News\n",
        "events/quay/references/first.txt": "\ufeffThe quay is shut.\r\nStay away.\r\n".encode("utf-16-le"),
        "events/later/documents/a.txt": "The quay has opened again.",
        "events/later/event.json": '{"after": "quay", "words": 20}',
    }
    collection = read_folder(by_hand(tmp_path, files))
    assert collection["quay"].references == {"first": "The quay is shut.\nStay away."}
    assert collection["quay"].labels.rows() == [("1", "High", ["News"])]
    assert (collection["later"].after, len(collection["later"].documents)) == ("quay", 1)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"collection.json": '{"version": 2, "new": 1}'}, "newer Tidings"),
        ({"collection.json": "{}"}, "no format version"),
        ({"collection.json": "{"}, "not valid JSON"),
        ({"events/a/event.json": '{"titel": "x"}'}, "Did you mean title"),
        ({"events/a/event.json": '{"words": "many"}'}, "whole number"),
        ({"events/a/event.json": '{"after": "b"}'}, "no other event"),
        ({"events/a/refrences/x.txt": "Shut."}, "references"),
        ({"events/b/references/x.txt": "Shut."}, "has no documents"),
        ({"events/b/documents.txt": "Shut.", "events/b/event.json": '{"id": "a"}'}, "two events"),
    ],
)
def test_mistakes_are_named(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_folder(by_hand(tmp_path, {"events/a/documents.txt": "The quay is shut."} | files))


def test_writing_again_keeps_what_the_user_added(tmp_path):
    write_folder(Collection("c", [Event("a", POSTS, {"old": "x"}), Event("gone", POSTS)]), tmp_path)
    (tmp_path / "events/a/references/mine.txt").write_text("Mine.")
    (tmp_path / "notes.txt").write_text("Notes.")
    details = tmp_path / "events/a/event.json"
    details.write_text(json.dumps(json.loads(details.read_text()) | {"title": "My title"}))
    write_folder(Collection("c", [Event("a", POSTS, {"new": "y"})]), tmp_path)
    (event,) = read_folder(tmp_path)
    assert (event.references, event.title) == ({"mine": "Mine.", "new": "y"}, "My title")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["collection.json", "events", "notes.txt"]
    with pytest.raises(UsageError, match=r"would lose.*mine\.txt"):
        write_folder(Collection("c", [Event("other", POSTS)]), tmp_path)
    assert read_folder(tmp_path)["a"].references == event.references


def test_edited_documents_are_read_and_checked(tmp_path):
    stages = pl.DataFrame([("007", None, None, None)], STAGES, orient="row")
    write_folder(Collection("c", [Event("a", POSTS, stages=stages)]), tmp_path)
    (tmp_path / "events/a/documents.jsonl").write_text('{"id": "007", "text": "Shut."}')
    assert read_folder(tmp_path)["a"].documents.table["text", "kind"].rows() == [("Shut.", "post")]
    (tmp_path / "events/a/documents.jsonl").write_text('{"id": "8", "text": "Shut."}')
    with pytest.raises(InputError, match="007 is not among"):
        read_folder(tmp_path)


def test_an_edited_reference_is_not_replaced(tmp_path):
    collection = Collection("c", [Event("a", POSTS, {"gold": "x"})])
    write_folder(collection, tmp_path)
    (tmp_path / "events/a/references/gold.txt").write_text("Edited.")
    with pytest.raises(UsageError, match=r"would lose.*gold\.txt"):
        write_folder(collection, tmp_path)


@pytest.mark.parametrize("name", ["thesis.txt", "events/a/documents.txt"])
def test_the_users_own_folder_is_not_written_over(tmp_path, name):
    by_hand(tmp_path, {name: "Mine."})
    if name == "thesis.txt":
        (tmp_path / "collection.json").unlink()
    with pytest.raises(UsageError, match="Choose a"):
        write_folder(Collection("c", [Event("a", POSTS)]), tmp_path)
    assert (tmp_path / name).read_text() == "Mine."


def test_version_1_opens(tmp_path):
    written = {"documents.jsonl": {}, "stages.jsonl": {}, "references/g-1.txt": {"name": "g/1"}}
    files = {
        "events/a/event.json": json.dumps({"id": "A", "written": written}),
        "events/a/documents.jsonl": '{"id":"1","text":"&amp;","time":"2025-03-14T06:05:00+00:00",'
        '"kind":"post","cut":false}\n',
        "events/a/stages.jsonl": '{"id":"1","stage":null,"repeats":null,"overlap":null}\n',
        "events/a/references/g-1.txt": "&amp;\n",
    }
    event = read_folder(by_hand(tmp_path, files))["A"]
    (document,) = event.documents
    assert (document["text"], document["time"]) == ("&amp;", "2025-03-14T06:05:00Z")
    assert (event.references, event.stages.height) == ({"g/1": "&amp;"}, 1)


def test_a_backup_is_no_reference_and_another_format_is_refused(tmp_path):
    files = {"documents.csv": "text\nThe quay is shut.\n", "references/first.txt": "Quay shut.\n"}
    files |= {
        f"references/{name}": "old" for name in ("first.txt~", "first.bak", "desktop.ini", "~$first.txt")
    }
    by_hand(tmp_path, {f"events/a/{name}": text for name, text in files.items()})
    assert read_folder(tmp_path)["a"].references == {"first": "Quay shut."}
    with pytest.raises(InputError, match=r"references\.jsonl: a summary must be plain text"):
        read_folder(by_hand(tmp_path, {"events/a/references.jsonl": '{"text": "Quay shut."}'}))


def test_the_first_releases_collection_opens_with_its_reposts_times_moved():
    (event,) = read_folder(Path(__file__).parent / "format-1")
    times = [(each["time"], each["reposted_at"]) for each in event.documents]
    assert times == [("2025-10-08T01:00:00Z", None), (None, "2025-10-08T02:00:00Z")]
