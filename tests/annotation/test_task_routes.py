import csv
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import tidings
from tidings.collection.folder import read_folder, write_folder
from tidings.collection.judgments.store import open_store
from tidings.collection.judgments.verdicts import read_verdicts


def ids(cards):
    return [card["id"] for card in cards]


def words(text, marks, kind):
    return [text[start:end] for start, end, its in marks if its == kind]


def test_posts_come_in_time_order_without_the_filtered(api):
    assert [id for id, *_ in api.get()["strip"]] == ["f1", "f2", "f3", "f4", "f6", "f7", "f8", "f9"]
    assert api.judge("new", "new", "new", "known")["post"]["id"] == "f6"


def test_memory_is_the_earlier_new_posts_with_the_most_similar_first(api):
    assert ids(api.judge("new", "new", "new")["beside"])[0] == "f2"
    assert sorted(ids(api.judge("known")["beside"])) == ["f1", "f2", "f3"]
    assert ids(api.get(post="f2")["beside"]) == ["f1"]
    assert ids(api.get(search="POLICE miss")["beside"]) == ["f3"]


def test_shared_words_and_changed_figures_are_marked(api):
    view = api.judge(*["new"] * 7)
    post, nearest = view["post"]["text"], view["beside"][0]
    assert words(post, nearest["against"], "changed") == ["7"]
    assert words(nearest["text"], nearest["marks"], "changed") == ["12"]
    assert {"Wexcombe", "police", "missing"} <= {*words(post, nearest["against"], "shared")}


def test_judgments_reach_the_gold(api, folder):
    api.judge("new", "new", "new", "known")
    assert api.but(task="filter").get()["beside"][0]["id"] == "f3"
    api.but(task="filter").judge("restored")
    gold = read_folder(folder)["flood"].references["gold"]
    assert "19 people" in gold
    assert "ring road" not in gold
    assert "f5" in ids(api.get()["beside"])


@pytest.mark.parametrize("seed", range(3))
def test_undo_retraces_every_step(api, folder, seed):
    chance, states = random.Random(seed), []
    for _ in range(25):
        before = api.get()["strip"]
        if states and chance.random() < 0.3:
            assert api.undo()["strip"] == states.pop()
        elif api.judge(chance.choice(["new", "known"]), post=chance.choice(before)[0])["strip"] != before:
            states.append(before)
    while states:
        assert api.undo()["strip"] == states.pop()
    assert api.get()["undo"] is None
    assert not read_verdicts(folder)


def test_a_post_judged_out_of_turn_has_the_skipped_ones_in_its_memory(api):
    view = api.get(post="f4")
    assert (view["post"]["skipped"], view["beside"][0]["id"], view["beside"][0]["is_judged"]) == (
        3,
        "f2",
        False,
    )
    view = api.judge("new", post="f9")
    assert view["post"]["id"] == "f1"
    assert [card["id"] for card in api.get(post="f3")["beside"] if card["is_later"]] == ["f9"]


def test_a_stale_tab_replaces_nothing_and_a_repeated_request_is_harmless(api, folder):
    step = api.post("judge", answers=[{"post": "f1", "value": "new"}])["undo"]
    api.post("judge", answers=[{"post": "f1", "value": "new"}])
    api.post("judge", 409, answers=[{"post": "f2", "value": "new"}, {"post": "f1", "value": "known"}])
    with open_store(folder) as store:
        assert [(one.post, one.value) for one in store.history()] == [("f1", "new")]
    api.judge("new")
    api.post("undo", 409, step=step)


def test_annotators_who_write_at_once_keep_all_their_answers(api, folder):
    with ThreadPoolExecutor(4) as pool:
        views = list(pool.map(lambda name: api.but(annotator=name).judge(*["new"] * 8), "ABCD"))
    assert [view["done"] for view in views] == [8] * 4
    with open_store(folder) as store:
        assert len(store.history()) == 32


def test_an_annotator_sees_nothing_of_anothers_answers(api):
    bo = api.but(annotator="Bo")
    before = [bo.get(post="f4"), bo.get("list"), bo.but(task="filter").get()]
    api.judge("new", "known", "new", "known")
    api.post("flag", post="f4", flagged=True)
    assert [bo.get(post="f4"), bo.get("list"), bo.but(task="filter").get()] == before
    assert api.but(annotator=" ann ").get()["done"] == 4


def test_a_subevent_added_later_is_unjudged(api, folder):
    coverage = api.but(task="coverage")
    first = api.post("subevents", text="The quay floods")["subevents"][0]["id"]
    api.post("subevents", text="The bridge shuts")
    view = coverage.post("judge", answers=[{"post": "f1", "subevent": first, "value": "none"}])
    assert (view["done"], view["post"]["id"]) == (0, "f1")
    assert read_verdicts(folder)["flood"].coverage == {("f1", first): "none"}


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"answers": [{"post": "f1", "value": "whole"}]}, 400),
        ({"answers": [{"post": "s1", "value": "new"}]}, 400),
        ({"answers": [{"post": "f1", "value": "known", "repeats": "f2"}]}, 400),
        ({"answers": [{"post": "f1", "value": "new", "seen": 2**70}]}, 422),
        ({"answers": []}, 422),
        ({"task": "filter", "answers": [{"post": "f1", "value": "restored"}]}, 400),
        ({"task": "coverage", "answers": [{"post": "f1", "value": "none"}]}, 400),
        ({"event": "fire"}, 400),
        ({"annotator": " "}, 400),
        ({"annotator": "a\0b"}, 400),
    ],
)
def test_a_bad_request_is_explained_and_saves_nothing(api, folder, change, status):
    assert api.post("judge", status, **{"answers": [{"post": "f1", "value": "new"}]} | change)["error"]
    assert not read_verdicts(folder)


def test_a_new_build_is_served_without_a_restart(api, folder):
    collection = read_folder(folder)
    write_folder(type(collection)("Fewer", collection.events[1:]), folder)
    assert ids(api.get("home")["events"]) == ["storm"]


def test_replaying_the_papers_judgments_gives_its_1170_posts(data, tmp_path, connect):
    trecis, folder = data / "trecis", tmp_path / "trecis"
    excluded = ["fireYMM2016C", "shootingDallas2017D"]
    tidings.gold.build(trecis / "tweets", trecis / "labels-2018-2019.json", folder, exclude=excluded)
    with (trecis / "annotations" / "annotations_redundancy.txt").open() as file:
        paper = {row["id"]: "new" if row["new"] == "True" else "known" for row in csv.DictReader(file)}
    api = connect(folder)
    for event in api.get("home")["events"]:
        queue = ids(api.get("list", event=event["id"])["posts"])
        for start in range(0, len(queue), 10):
            answers = [{"post": id, "value": paper[id]} for id in queue[start : start + 10]]
            api.post("judge", event=event["id"], answers=answers)
    gold = [id for event in read_folder(folder) for id, stage, *_ in event.stages.rows() if stage is None]
    assert len(gold) == 1170
    assert set(gold) == {id for id, value in paper.items() if value == "new"}
