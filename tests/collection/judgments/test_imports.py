"""Tables as people write them, from the file to the settled view."""

import random
import sqlite3
from contextlib import closing

import polars as pl
import pytest

import tidings
from tidings import InputError
from tidings.collection.events import STAGES, Collection, Event
from tidings.collection.judgments.import_files import read_judgments
from tidings.collection.judgments.imports import plan_import, save_import
from tidings.collection.judgments.records import Judgment, latest
from tidings.collection.judgments.store import read_history
from tidings.collection.judgments.verdicts import read_verdicts
from tidings.documents import Documents


def event(id, candidates, others=()):
    posts = [*candidates, *others]
    table = pl.DataFrame({"id": posts, "text": [f"Post {post}" for post in posts]})
    stages = pl.DataFrame([(post, None, None, None) for post in candidates], STAGES, orient="row")
    return Event(id, Documents.of(table), stages=stages)


EVENTS = [event("flood", "123", others="5"), event("storm", "34")]
SUBEVENTS = "id,event,date,text\na,flood,2025-03-15,The bridge shuts\nb,flood,14 Mar 2025,The quay floods\n"


@pytest.fixture
def add(tmp_path):
    def add(options=None, **tables):
        for name, text in tables.items():
            (tmp_path / f"{name}.csv").write_text(text, "utf-8")
        files, collection = (
            [tmp_path / f"{name}.csv" for name in tables],
            Collection("c", EVENTS, path=tmp_path),
        )
        return tidings.annotate.import_judgments(collection, files, **options or {})

    return add


@pytest.mark.parametrize(
    "table",
    [
        "id,new\n1,True\n2,False\n",
        "Tweet ID;New\r\n1;VRAI\r\n;\r\n2;FAUX\r\n",
        "Our judgments\n\npost_id\tRedundant\n1\tno\n2\tYes\n",
        "Event,Id,Judgement,Text,Date\nFLOOD,1,New,x,soon\nflood,2,Already known,y,\n",
        "id,label\n1,new\n2,already_known\n",
        "id,label,new\n1,News,1\n2,News,0\n",
    ],
)
def test_redundancy_however_it_is_spelled(add, tmp_path, table):
    assert add(Ann=table).added == 2
    assert (read_verdicts(tmp_path)["flood"].new, read_verdicts(tmp_path)["flood"].known) == (
        {"1"},
        {"2": None},
    )


def test_every_row_is_placed_or_counted(add, tmp_path):
    imported = add(Ann="id,event,new\n3,,no\n1,,\n9,,yes\n1,fire,yes\n4,flood,yes\n")
    assert [read_verdicts(tmp_path)[event].known for event in ("flood", "storm")] == [{"3": None}] * 2
    assert sorted(imported.skipped.values()) == [1, 1, 1, 1]


def test_files_are_annotators_and_a_corrected_file_replaces_its_own_rows(add, tmp_path):
    assert add(Ann="id,new\n1,yes\n", Bo="id,new\n1,no\n").disputed == 1
    assert add(Bo="id,new\n1,yes\n").changed == 1
    assert read_verdicts(tmp_path)["flood"].new == {"1"}


def test_two_files_of_one_annotator_that_differ_are_refused(add, tmp_path):
    with pytest.raises(InputError, match=r"second\.csv, row 3: it contradicts first\.csv, row 2"):
        add({"annotator": "Ann"}, first="id,new\n1,yes\n", second="id,new\n2,yes\n1,no\n")
    assert not read_verdicts(tmp_path)


def test_a_row_with_no_time_never_replaces_one_with_a_time(add, tmp_path):
    add(Ann="id,new,judged_at\n1,yes,2001-01-01T00:00:00Z\n")
    assert add({"annotator": "ANN"}, old="id,new\n1,no\n").superseded == 1
    assert read_verdicts(tmp_path)["flood"].new == {"1"}


def test_pairs_that_a_table_leaves_out_stay_unjudged(add, tmp_path):
    add(subevents=SUBEVENTS, Ann="id,sub-event,coverage\n1,a,Whole\n2,a,not at all\n2,b,\n")
    assert read_verdicts(tmp_path)["flood"].coverage == {("1", "a"): "whole", ("2", "a"): "none"}
    assert [one.id for one in read_verdicts(tmp_path)["flood"].subevents] == ["b", "a"]


def test_the_papers_links_say_nothing_of_a_subevent_that_came_later(add, tmp_path):
    links = "id,content.event,Partly,TheWhole\n1,flood,\"['b']\",[]\n"
    add(texts="id,text\na,One\nb,Two\n", places="id,event,date\na,flood,\nb,flood,\n", links=links)
    add({"event": "flood"}, later="Sub-event\nThe school opens\n")
    assert add(links=links).added == 0
    assert read_verdicts(tmp_path)["flood"].coverage == {("1", "a"): "none", ("1", "b"): "partly"}
    assert len(read_verdicts(tmp_path)["flood"].subevents) == 3


def test_a_subevents_id_takes_a_correction_but_no_other_subevent(add):
    add(subevents=SUBEVENTS)
    assert add(subevents=SUBEVENTS.replace("shuts", "is shut")).changed == 1
    with pytest.raises(InputError, match="already that of"):
        add(subevents=SUBEVENTS.replace("The bridge shuts", "Power returns"))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,new\n1,yes\n2,maybe\n", "row 3: new is 'maybe'"),
        ("id,new\n1,yes\n1,no\n", "row 3: it contradicts bad.csv, row 2"),
        ("id,new\n1.90044E+18,yes\n", "damaged"),
        ("id,judgment\n1,true\n", "not a judgment"),
        ("id,label\n1,true\n", "holds no judgments"),
        ("id,new\n,yes\n", "no post id"),
        ("id,coverage\n1,whole\n", "needs the id of a sub-event"),
        ("id,subevent,coverage\n1,z,whole\n", "no sub-event 'z'"),
        ("id,partly,whole\n1,[],[]\n", "no sub-events"),
        ("id,text\na,It rains\n", "which event"),
        ("id,event,text,new\n1,flood,Post 1,\n", "lists posts"),
        ("event,date,text\nflood,03/04/2025,It rains\n", "day or the month"),
        ("event,date,text\nflood,soon,It rains\n", "row 2: 'soon' is not a date"),
        ("event,date,text\nflood,2025-03-14,\nflood,,It rains\n", "row 2: the sub-event has no text"),
        ("id,event,date\na,flood,2025-03-14\n", "gives no text for the sub-event 'a'"),
        ("id,subevent,whole\n1,a,yes\n", "one column, named coverage"),
        pytest.param(f"event,text\nflood,{'rain ' * 2001}\n", "over 10,000 characters", id="long"),
        ("id,new,format_version\n1,yes,2\n", "newer Tidings"),
    ],
)
def test_a_bad_table_is_explained_and_nothing_is_added(add, tmp_path, table, message):
    with pytest.raises(InputError, match=message) as raised:
        add(good="id,new\n1,no\n", bad=table)
    assert "bad.csv" in str(raised.value)
    assert not read_verdicts(tmp_path)


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_merges_does_not_matter(seed):
    chance = random.Random(seed)
    values = ["new", "known", "withdrawn"]
    rows = [
        Judgment(
            "redundancy",
            "flood",
            chance.choice("123"),
            "",
            chance.choice(values),
            chance.choice("AB"),
            time=f"{n:03}",
        )
        for n in range(40)
    ]
    history = []
    for part in [*(chance.sample(rows, 15) for _ in range(3)), chance.sample(rows, 40)]:
        history += plan_import(history, EVENTS, part)[0]
    assert len(history) == 40
    assert latest(history) == latest(rows)


@pytest.mark.parametrize("header", ["What happened", "Sub-event"])
def test_subevents_under_the_headings_that_people_give(add, tmp_path, header):
    add({"event": "flood"}, timeline=f"Date;{header}\n14/03/2025;Bridge shut\n15/03/2025;Evacuation\n")
    assert [one.text for one in read_verdicts(tmp_path)["flood"].subevents] == ["Bridge shut", "Evacuation"]


def test_ids_as_pandas_and_spreadsheets_write_them(add, tmp_path):
    add(ann="id,new,repeats\n'1,True,\n2.0,False,1.0\n")
    assert (read_verdicts(tmp_path)["flood"].new, read_verdicts(tmp_path)["flood"].known) == (
        {"1"},
        {"2": "1"},
    )


def test_rows_are_named_as_a_spreadsheet_numbers_them(add):
    table = 'Title\n\nid,new,repeats,note\n1,yes,,"a\nb\n"\n5,yes,,\n\n2,no,3,\n3,no,77,\n4,,,\n'
    assert add(Ann=table).sentences[2:] == [
        "Skipped 1 with no answer: Ann.csv, row 9.",
        "Skipped 1 for posts that are not candidates: Ann.csv, row 5.",
        "Skipped 2 whose “repeats” is not an earlier candidate: Ann.csv, rows 7–8.",
    ]


@pytest.mark.parametrize("name", ["Ann (1)", "Ann(2)", "Ann - Copy", "Ann copy 2", "Copy of Ann"])
def test_a_second_copy_of_a_file_needs_its_annotator_named(add, tmp_path, name):
    with pytest.raises(InputError, match="holds: Ann's, or someone else's"):
        add(**{name: "id,new\n1,no\n"})
    assert add({"annotator": name}, **{name: "id,new\n1,no\n"}).added == 1
    assert add(**{name: "id,new\n1,yes\n"}).changed == 1


def test_a_damaged_store_or_a_folder_without_judgments_is_refused(add, tmp_path):
    add(Ann="id,new\n1,yes\n")
    with closing(sqlite3.connect(tmp_path / "judgments.sqlite")) as connection, connection:
        connection.execute("UPDATE judgments SET value = 'maybe'")
    (other := tmp_path / "other").mkdir()
    (other / "README.txt").write_text("Our sheets go here.")
    for source, message in ((tmp_path, "damaged at row 1"), (other, "holds no judgments")):
        with pytest.raises(InputError, match=message):
            tidings.annotate.import_judgments(Collection("c", EVENTS, path=other), source)
    assert not (other / "judgments.sqlite").exists()


def test_a_long_list_of_skipped_rows_is_cut_in_words_but_whole_in_json(add):
    imported = add(Ann="id,new\n" + "1,yes\n9,yes\n" * 60)
    assert imported.sentences[-1].endswith("99, 101 and more.")
    assert imported.to_dict()["skipped_rows"][0]["rows"] == list(range(3, 123, 2))


def test_two_imports_of_one_file_that_were_planned_at_once_store_each_row_once(tmp_path):
    (tmp_path / "Ann.csv").write_text("id,new\n1,yes\n2,no\n")
    rows, _ = plan_import([], EVENTS, read_judgments([tmp_path / "Ann.csv"], {}, None, "", ""))
    save_import(tmp_path, EVENTS, rows)
    save_import(tmp_path, EVENTS, rows)
    assert [(one.post, one.annotator) for one in read_history(tmp_path)] == [("1", "Ann"), ("2", "Ann")]
