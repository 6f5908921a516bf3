"""The files here are invented, in each set's format."""

import json
import math

import pytest

from tidings.errors import TidingsError
from tidings.evaluation.rated.formats import open_ratings

HEADER = "topic,system,summary,reference,human\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def table(tmp_path, text, **options):
    return open_ratings(write(tmp_path, {"t.csv": text}) / "t.csv", **options)


def test_a_table_as_people_save_it(tmp_path):
    ratings = table(
        tmp_path,
        "Our ratings\n\nDoc ID;Model;Prediction;Reference 1;Reference 2;Rater;Relevance;My Metric;Comment\n"
        "d1;Lead;Rain.;Rain fell.;It rained.;1;3,5;0,250;fine\n"
        "D1;lead;Rain.;Rain fell.;It rained.;2;4,5;1,250;\n"
        "d1;Best;;Rain fell.;;1;2;n/a;\n",
    )
    assert (ratings.measures, ratings.columns) == (["Relevance"], ["My Metric"])
    assert [(each.system, each.text, each.values) for each in ratings.summaries] == [
        ("Lead", "Rain.", {"Relevance": 4, "My Metric": 0.75}),
        ("Best", "", {"Relevance": 2}),
    ]
    assert list(ratings.references["", "d1"].values()) == ["Rain fell.", "It rained."]
    assert "averaged: 1" in ratings.notes[0] and "Comment" in ratings.notes[1]


@pytest.mark.parametrize(
    "text",
    [
        ",topic,system,summary,references,human\n0,7.0,a,Rain.,\"['It fell.', 'Wet.']\",3\n",
        "topic,system,text,generation,Ref A,Ref B,Relevance (1-5)\n7,a,Long.,Rain.,It fell.,Wet.,3\n",
        'topic,system,summary,prediction,human\n7,a,"[""It fell."", ""Wet.""]",Rain.,3\nAverage,a,,,3\n',
        "topic,system,summary,human summary 1,human summary 2,Rater 1,Rater 2\n7,a,Rain.,It fell.,Wet.,2,4\n",
    ],
)
def test_every_layout_gives_the_same_summary(tmp_path, text):
    ratings = table(tmp_path, text, scores=[[{"topic": 7, "system": "a", "mine": 1}]])
    (rated,), (measure,) = ratings.summaries, ratings.measures
    assert (rated.text, rated.values[measure], ratings.columns) == ("Rain.", 3, ["mine"])
    assert list(ratings.references[rated.topic].values()) == ["It fell.", "Wet."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,a,x,r,3\n1,b,x,r,good\n", "line 3, human: 'good' is not"),
        (HEADER + "1,a,x,r,inf\n", "line 2, human: 'inf' is not"),
        (HEADER + '1,a,x,r,"1,234"\n', "thousands or decimals"),
        (HEADER + "1,a,x,r,3\n1,a,y,r,4\n", "lines 2 and 3: a has two summaries"),
        (HEADER + "1,,x,r,3\n", "line 2: the system is empty"),
        (HEADER, "no rated summaries"),
        ("topic,system,stars\n1,a,3\n", "--human"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(TidingsError, match=message):
        table(tmp_path, text)


def test_a_name_typed_another_way_is_one_system_and_a_misspelt_one_is_named(tmp_path):
    ratings = table(tmp_path, HEADER + "1,lead,x,r,3\n2,Lead.,x,r,3\n3,ｌｅａｄ,x,r,3\n4,laed,x,r,3\n")
    assert [each.system for each in ratings.summaries] == ["lead", "lead", "lead", "laed"]
    assert "misspelt: lead, laed" in ratings.notes[0]


def test_outside_scores_are_joined_and_strays_counted(tmp_path):
    rows = [{"topic": 1, "system": "A", "mine": 0.5}, {"topic": 2, "system": "a", "mine": 0.1}]
    ratings = table(tmp_path, HEADER + "1,a,x,r,3\n", scores=[rows])
    assert ratings.summaries[0].values == {"human": 3, "mine": 0.5} and ratings.notes[-1].endswith(": 1.")
    for bad, message in ((rows[1:], "named like '1'"), (rows + rows, "scored twice")):
        with pytest.raises(TidingsError, match=message):
            table(tmp_path, HEADER + "1,a,x,r,3\n", scores=[bad])


def test_outside_scores_may_not_take_a_name_or_be_of_two_sets(tmp_path):
    text = "set,topic,system,human\nA,1,a,3\nB,1,a,4\n"
    for row, message in (({"human": 1}, "already scores named"), ({"mine": 1}, "in several sets")):
        with pytest.raises(TidingsError, match=message):
            table(tmp_path, text, scores=[[{"topic": 1, "system": "a", **row}]])


def test_tac_s_manual_files_with_aesop_s_table_and_a_run(tmp_path):
    files = {
        "eval/manual/manual.peer.A": "D1007-A 22 0.286 5 0 A A 0.276 4 2\n",
        "eval/manual/manual.model.A": "D1007-A H 16 A A 0.905 3 5\n",
        "eval/ROUGE/peers/D1007-A.M.100.A.22": "Rain fell.",
        "eval/ROUGE/models/D1007-A.M.100.A.H": "It rained.",
        "aesop/data/aesop_allpeers_A": "summarizer topic m1 m2\nS22 T7 0.1 NaN\nSH T7 0.3 0.4\n",
        "run": "NoModels D1007-A.M.100.A.22 0.7\nAllPeers D1007-A.M.100.A.22 0.6\n",
    }
    ratings = open_ratings(write(tmp_path, files), scores=[tmp_path / "run"])
    model, peer = ratings.summaries
    assert ratings.columns == ["aesop-1", "aesop-2", "run"]
    assert ratings.references == {("A", "D1007-A"): {"H": "It rained."}}
    names = [*ratings.measures, "aesop-1", "run"]
    assert [peer.value(name, "no-models") for name in names] == [0.286, 2, 4, 0.1, 0.7]
    assert [peer.value(name, "all-peers") for name in names] == [0.276, 2, 4, 0.1, 0.6]
    assert [model.value(name, "all-peers") for name in names[:4]] == [0.905, 5, 3, 0.3]
    assert model.is_model and peer.text == "Rain fell." and math.isnan(peer.value("aesop-2", "all-peers"))


def test_tac_2008_has_one_column_fewer(tmp_path):
    ratings = open_ratings(write(tmp_path, {"manual.peer": "D0801-B 3 0.5 5 0 A 0.4 1 2\n"}))
    scores = {name: ratings.summaries[0].value(name, "no-models") for name in ratings.measures}
    assert scores == {"pyramid": 0.5, "responsiveness": 2, "linguistic_quality": 1}
    with pytest.raises(TidingsError, match="line 2"):
        open_ratings(write(tmp_path, {"manual.peer": "\nD0801-B 3 0.5\n"}))


def test_summeval_s_own_json_lines_average_the_experts(tmp_path):
    experts = [dict.fromkeys(("coherence", "consistency", "fluency", "relevance"), grade) for grade in (2, 5)]
    row = {
        "id": "x",
        "model_id": "M1",
        "decoded": "Rain.",
        "references": ["A.", "B."],
        "expert_annotations": experts,
    }
    ratings = open_ratings(write(tmp_path, {"annotations.jsonl": json.dumps(row)}))
    assert ratings.summaries[0].values["relevance"] == 3.5 and ratings.combine == "mean"
    with pytest.raises(TidingsError, match="not SummEval as distributed"):
        open_ratings(write(tmp_path, {"annotations.jsonl": json.dumps(row)[:-5]}))


@pytest.mark.parametrize(
    ("folder", "summaries", "references"),
    [("realsumm", 2500, 1), ("summeval", 1600, 11), ("multiling2011", 100, 3)],
)
def test_the_public_sets_are_read_whole(data, folder, summaries, references):
    ratings = open_ratings(data / folder)
    assert sum(bool(each.text) for each in ratings.summaries) == summaries
    assert max(map(len, ratings.references.values())) == references
