import json
import random

import lightgbm
import numpy as np
import polars as pl
import pytest

import tidings
from tidings.collection.events import LABELS, Collection, Event
from tidings.collection.folder import write_folder
from tidings.summarizers.priority.event_features import priority
from tidings.training.examples import Examples
from tidings.training.stages import as_forest, fit
from tidings.training.train import bare

# An invented desk for which station life is urgent, and faults are not: unlike what the reader knows.
CALM = ["signal fault", "points failure", "overhead wires", "train stalled"]
URGENT = ["lovely sunset", "great coffee", "new timetable poster", "station cat", "busker singing"]
FILLER = "north south east west morning evening platform line stop town park lane hill green old new".split()  # noqa: SIM905


def event(name, count=120, urgent_share=0.2):
    generator = random.Random(name)
    urgent = [generator.random() < urgent_share for _ in range(count)]
    posts = [
        {
            "id": f"{name}{at}",
            "text": " ".join(
                [generator.choice(URGENT if flag else CALM), "at", *generator.sample(FILLER, 6)]
            ),
        }
        for at, flag in enumerate(urgent)
    ]
    rows = [(post["id"], "High" if flag else "Low", []) for post, flag in zip(posts, urgent, strict=True)]
    return Event(name, tidings.read(posts), labels=pl.DataFrame(rows, LABELS, orient="row"))


def test_a_trained_model_learns_the_users_priorities(tmp_path, cli):
    write_folder(Collection("rail", [event(name) for name in "abcd"]), tmp_path / "rail")
    ran = cli("train", tmp_path / "rail", "-o", tmp_path / "rail.model", "--format", "json")
    report = json.loads(ran.out)
    assert report["trained"]["urgent"]["mean"] > report["shipped"]["urgent"]["mean"]
    brief = tidings.summarize(event("unseen").documents, 32, f"brief(model={tmp_path / 'rail.model'})")
    assert sum(line.text.startswith(tuple(URGENT)) for line in brief.lines) >= 3


def test_one_event_is_split_by_time_and_the_report_says_so(tmp_path):
    assert "periods of time" in str(tidings.train(Collection("rail", [event("a", 400)]), tmp_path / "m"))


def test_an_event_without_labels_is_left_out_and_named(tmp_path):
    unlabelled = Event("later", event("d").documents)
    training = tidings.train(Collection("rail", [*map(event, "abc"), unlabelled]), tmp_path / "m")
    assert training.events == 3 and training.notes == ("later has no labels, and was left out.",)


def test_a_language_without_word_vectors_is_learned_from_its_stems():
    def spanish(name):
        table = event(name).documents.table.select("id", text="el de la que en los " + pl.col("text"))
        return Examples(Event(name, tidings.read(table), labels=event(name).labels))

    model, unseen = fit([spanish(name) for name in "abc"]), spanish("d")
    assert model.table.language == "es" and not model.table.vectors.any()
    factors, is_urgent = priority(unseen.units, unseen.rows, model), unseen.targets[:, 0] == 1
    assert factors[is_urgent].min() > factors[~is_urgent].mean()


@pytest.mark.parametrize(
    ("events", "message"),
    [
        ([event("a", 50)], "needs 200"),
        ([event("a", 300, 0)], "0 of 300"),
        ([event("a", 300, 1)], "300 of 300"),
    ],
)
def test_too_little_to_learn_from_is_refused(tmp_path, events, message):
    with pytest.raises(tidings.InputError, match=message):
        tidings.train(Collection("rail", events), tmp_path / "m")
    assert not list(tmp_path.iterdir())


def test_trees_as_arrays_predict_what_lightgbm_does():
    generator = np.random.default_rng(0)
    rows = generator.normal(size=(500, 5))
    data = lightgbm.Dataset(rows, rows[:, 0] * rows[:, 1] + (rows[:, 2] > 1))
    booster = lightgbm.train({"max_depth": 3, "num_leaves": 5, "verbose": -1, "num_threads": 1}, data, 20)
    forest = as_forest(booster.dump_model())
    np.testing.assert_allclose(forest.predict(rows), booster.predict(rows))


def test_what_is_scored_has_no_link_even_in_mid_sentence():
    assert bare(["Go to www.relief.example/help to register"]) == "Go to to register"
