import csv
import io
import json
import re
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import tidings
from tidings.collection.events import Collection, Event
from tidings.collection.folder import write_folder
from tidings.collection.key_facts import KeyFact
from tidings.spec import Parameter
from tidings.summarizers.methods import METHODS

PLACES = ["Alder", "Birch", "Cedar", "Dale", "Elm", "Fern"]


def event(place, **changes):
    posts = [
        f"The bridge at {place} is shut",
        f"Two people are missing near {place} after the flood",
        "Lovely weather for ducks",
        f"The school in {place} is open as a shelter tonight and tomorrow",
        "Thinking of you all",
    ]
    references = {"a": f"{posts[0]}\n{posts[1]}", "b": f"{place} bridge is shut and two people are missing"}
    return replace(Event(place, tidings.read(posts), references), **changes)


@pytest.fixture(scope="module")
def collection():
    return Collection("Floods", [event(place) for place in PLACES])


@pytest.fixture
def folder(collection, tmp_path):
    write_folder(collection, tmp_path / "floods")
    return tmp_path / "floods"


def one(**changes):
    return Collection("One", [event("Alder", **changes)])


def test_scores_are_those_of_summarize_and_score(collection):
    result = tidings.compare(collection, ["lexrank", "random"], words=15, draws=4, stem=True, seed=3)

    def scores(spec):
        texts = [tidings.summarize(each.documents, 15, spec).text for each in collection]
        references = [list(each.references.values()) for each in collection]
        return tidings.score(texts, references, "rouge-2", stem=True)["rouge-2"].f

    draws = np.array([scores(f"random(seed={seed})") for seed in range(3, 7)])
    assert result.values("lexrank", "rouge-2") == pytest.approx(scores("lexrank"))
    assert result["random"]["rouge-2"].mean == pytest.approx(draws.mean())
    assert result.parts[0].spreads["random"]["rouge-2"] == pytest.approx(draws.mean(axis=1).std(ddof=1))
    assert result.baseline == "random"


def test_identical_systems_give_p_of_one(collection):
    result = tidings.compare(collection, {"first": "lead", "second": "lead"})
    assert {(test.p_t, test.p_permutation, test.ties, test.significant) for test in result.tests} == {
        (1, 1, 6, False)
    }


def test_marks_follow_the_corrected_p(collection):
    nothing = dict.fromkeys(PLACES, "ducks")
    alone = tidings.compare(collection, "lead", {"poor": nothing}, baseline="poor", metrics="rouge-1")
    assert alone.tests[0].p_permutation == 2 / 2**6 and "▲" in str(alone)
    both = tidings.compare(collection, ["lead", "coverage"], {"poor": nothing}, baseline="poor")
    assert (
        not any(test.significant for test in both.tests) and "No difference can be marked" in both.notes[-1]
    )
    pairs = tidings.compare(
        collection, ["lead", "coverage"], {"poor": nothing}, all_pairs=True, metrics="rouge-1"
    )
    assert len(pairs.tests) == 3 and "Against" in str(pairs)


def test_budgets():
    def budget(collection, **settings):
        return tidings.compare(collection, "lead", **settings).events[0].budget

    assert (budget(one()), budget(one(words=40)), budget(one(words=40), words=7)) == (12, 40, 7)
    linked = one(words=40, references={"a": "Bridge shut https://example.org/x\nStay home"})
    assert budget(linked, words="reference") == 4


def test_the_tweet_papers_length_rule():
    result = tidings.compare(
        one(references={"gold": "Bridge shut\nTwo missing"}), "random", protocol="tweet-paper"
    )
    drawn = result.events[0].outcomes["random"]
    assert len(drawn.texts[0].splitlines()) == 2 and result.events[0].budget == round((drawn.words + 4) / 2)


def test_links_and_mentions_go_from_both_sides():
    collection = one(
        references={"a": "@kim bridge shut http://a.example/x"}, systems={"s": "bridge @lee shut"}
    )
    scores = [
        tidings.compare(collection, [], strip=strip)["s"]["rouge-1"].mean for strip in ("mentions", "links")
    ]
    assert scores == pytest.approx([1, 2 / 3])


def test_jackknife():
    collection = one(references={"a": "x y", "b": "x z z z", "c": "w"}, systems={"s": "x y"})
    result = tidings.compare(collection, [], jackknife=True, measure="recall", metrics="rouge-1")
    assert result["s"]["rouge-1"].mean == pytest.approx((1 / 5 + 2 / 3 + 3 / 6) / 3)
    assert result["references"]["rouge-1"].mean == pytest.approx((1 / 5 + 1 / 3 + 0) / 3)


def test_failures_score_zero_and_are_reported(collection):
    def flaky(documents, words):
        text = next(iter(documents))["text"]
        if "Birch" in text:
            raise KeyError("no model")
        return {"Cedar": "", "Dale": None}.get(text.split()[3], [text])

    result = tidings.compare(collection, [flaky], {"partial": {"Alder": "bridge is shut"}})
    values = result.values("flaky", "rouge-1")
    assert (values > 0).tolist() == [True, False, False, False, True, True]
    assert result["flaky"]["rouge-1"].mean == pytest.approx(values.sum() / 6)
    assert ("flaky", "Birch", "KeyError: 'no model'") in result.failures and len(result.failures) == 8
    assert "partial failed on Birch, Cedar, Dale, Elm, Fern (missing)" in str(result)


def test_a_function_gets_what_it_names():
    seen = []

    def mine(documents, words, query, after):
        seen.append((words, query, after and len(after)))
        return tidings.summarize(documents, words)

    events = [event("Alder", title="Flood"), event("Birch", after="Alder")]
    assert not tidings.compare(Collection("Two", events), mine, words=20, workers=1).failures
    assert seen == [(20, "Flood", None), (20, None, 5)]


def test_a_function_works_in_an_unguarded_script(folder, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, tidings\n"
        "print(tidings.compare(sys.argv[1], {'mine': lambda documents, words: 'bridge'}, workers=2).failures)"
    )
    assert subprocess.run([sys.executable, script, folder], capture_output=True, text=True).stdout == "[]\n"


def test_long_summaries_are_reported_or_cut():
    collection = one(words=2, systems={"s": "bridge is\nshut for good"})
    assert "over their budget" in tidings.compare(collection, []).notes[0]
    assert tidings.compare(collection, [], truncate=True).events[0].outcomes["s"].texts[0] == "bridge is"


def test_what_must_be_said():
    events = [event("Alder", id="albertaFloods2013"), event("Birch", references={})]
    notes = " ".join(tidings.compare(Collection("Two", events), ["brief"]).notes)
    assert "no reference: Birch" in notes and "do not report" in notes


def test_a_score_on_training_events_is_marked_in_every_table():
    result = tidings.compare(one(id="albertaFloods2013"), ["brief", "lead"])
    assert "brief †" in str(result) and "lead †" not in str(result) and "was trained" in result.verdict
    assert "unicodeor" not in result.render("latex")
    rows = csv.DictReader(io.StringIO(result.render("csv")))
    assert {(row["system"], row["trained_on"]) for row in rows} == {("brief", "1"), ("lead", "0")}


def test_a_function_gets_a_list_and_may_not_fail_everywhere(collection):
    def first(documents, words):
        assert isinstance(documents, list) and documents.table.height == len(documents)
        return [*documents[:1], documents[1]["text"]]

    assert tidings.compare(collection, first).events[0].outcomes["first"].texts[0].endswith("after the flood")
    with pytest.raises(tidings.UsageError, match=r"failed on every event.*KeyError: 'body'"):
        tidings.compare(collection, ["lead", lambda documents, words: documents[0]["body"]])


def test_own_metrics_and_tokens(collection):
    def share(summary, sources):
        return summary.count("\n") / len(sources)

    result = tidings.compare(collection, "lead", metrics=[share, "rouge-1"], tokens=list, words=15)
    assert result["lead"]["share"].mean == pytest.approx(1 / 5)
    assert "tokens=function:list" in result.signature and json.loads(result.render("json"))


def test_a_protocol_asks_brief_to_fill_its_budget(monkeypatch):
    brief = METHODS["brief"]
    monkeypatch.setitem(
        METHODS, "brief", replace(brief, parameters={**brief.parameters, "fill": Parameter(False, "")})
    )
    specs = tidings.compare(one(), ["brief", "brief(fill=false)"], protocol="posts").systems
    assert "fill=true" in specs["brief"] and "fill=false" in specs["brief(fill=false)"]
    assert "fill=false" in tidings.compare(one(), "brief").systems["brief"]


def test_references_can_be_cut_too():
    collection = one(references={"a": "a b c d e f g h"}, systems={"s": "a b c d e f"})
    recalls = [
        tidings.compare(collection, [], words=4, measure="recall", **{cut: True})["s"]["rouge-1"].mean
        for cut in ("truncate", "truncate_references")
    ]
    assert recalls == [0.5, 1]


@pytest.mark.parametrize(("name", "options"), [("posts.txt", []), ("stream.txt", ["--kind", "post"])])
def test_posts_in_a_text_file_stay_whole(name, options, cli, tmp_path):
    (event := tmp_path / "events" / "a" / "documents").mkdir(parents=True)
    (event / name).write_text("Mill Lane is shut. Use the ring road.\nRain. More rain.\n")
    (event.parent / "references.txt").write_text("Mill Lane is shut.")
    (tmp_path / "collection.json").write_text('{"version": 1}')
    ran = cli("compare", tmp_path, "--method", "lead", "--words", "5", "--format", "json", *options)
    assert json.loads(ran.out)["events"][0]["systems"]["lead"]["text"] in ("Rain. More rain.", "")


def test_key_facts_are_averaged_over_the_events_that_have_them(tmp_path):
    facts = [KeyFact("Shut", True, "bridge.*shut"), KeyFact("Missing", False, "two.*missing")]
    systems = {"s": "The BRIDGE is shut\nTwo are\nmissing", "t": "Ducks"}
    events = [
        event("Alder", key_facts=facts, systems=systems),
        event("Birch", key_facts=facts[1:], systems=systems, references={}),
        event("Cedar", systems=systems),
    ]
    write_folder(Collection("Floods", events), tmp_path / "floods")
    result = tidings.compare(tmp_path / "floods", ["oracle"], words=20)
    assert (result["s"]["key-facts"].mean, result["s"]["vital-facts"].mean) == (0.25, 1)
    assert result["s"]["key-facts"][1:] == (0, 0.5) and result["oracle"]["key-facts"].mean == 1
    assert result["s"]["rouge-1"].mean == pytest.approx(np.nanmean(result.values("s", "rouge-1")))
    assert "key-facts is over the 2 events" in " ".join(str(result).split())
    assert all(result.render(format) for format in ("html", "csv", "json", "latex"))
    assert "on key-facts" in tidings.compare(tmp_path / "floods", [], metrics="key-facts").verdict


def test_the_oracles_text_has_its_score_on_the_first_metric():
    collection = one(key_facts=[KeyFact("Ducks", False, "ducks")])
    best = tidings.compare(collection, "oracle", words=6).events[0].outcomes["oracle"].to_dict()
    own = tidings.score([best["text"]], [list(collection["Alder"].references.values())], "rouge-1")[
        "rouge-1"
    ].f[0]
    assert best["scores"]["rouge-1"]["f"] == own > 0 and best["scores"]["key-facts"]["value"] == 1


def test_the_oracle_is_the_best_extract_and_no_rival(collection):
    result = tidings.compare(collection, ["oracle", "lead", "random"], words=16, draws=5)
    for each, scored in zip(collection, result.events, strict=True):
        posts = each.documents.table["text"].to_list()
        extracts = ["\n".join(chosen) for size in (1, 2, 3) for chosen in combinations(posts, size)]
        extracts = [text for text in extracts if len(text.split()) <= 16]
        every = tidings.score(
            extracts, [list(each.references.values())] * len(extracts), result.protocol.metrics
        )
        for metric, found in scored.outcomes["oracle"].to_dict()["scores"].items():
            assert found["f"] == pytest.approx(every[metric].f.max())
    assert "oracle" not in result.verdict and all(test.system != "oracle" for test in result.tests)


def test_threads_and_a_cluster_give_the_same_bytes(collection):
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    methods = {"random": "random", "lexrank": "lexrank", "mine": lambda documents, words: "bridge is shut"}
    alone = tidings.compare(collection, methods, draws=3, workers=1).render("json")
    assert tidings.compare(collection, methods, draws=3, workers=2).render("json") == alone
    local = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 1, "threads_per_worker": 2}
    with distributed.LocalCluster(**local) as cluster, distributed.Client(cluster) as client:
        for scheduler in (cluster.scheduler_address, client):
            assert tidings.compare(collection, methods, draws=3, scheduler=scheduler).render("json") == alone


def test_the_command_reads_systems_and_writes_every_format(cli, folder, tmp_path):
    (system := tmp_path / "my_run").mkdir()
    (system / "alder.TXT").write_text("The bridge <script>is</script> shut", encoding="utf-16")
    (system / "Birch.json").write_text(tidings.summarize(["The bridge at Birch is shut"]).render("json"))
    (system / "README").write_text("Notes")
    arguments = ["compare", folder, "--method", "lead", "--system", system, "--system", f"again={system}"]
    ran = {
        format: cli(*arguments, "--format", format)
        for format in ("text", "markdown", "csv", "latex", "json", "html")
    }
    assert all(each.code == 0 and "again" in each.out for each in ran.values())
    assert "README" in ran["text"].out and "8 summaries are missing" in ran["csv"].err
    summaries = [each["systems"]["my_run"]["text"] for each in json.loads(ran["json"].out)["events"]]
    assert summaries[:3] == ["The bridge <script>is</script> shut", "The bridge at Birch is shut", ""]
    assert len(list(csv.DictReader(io.StringIO(ran["csv"].out)))) == 9 and r"my\_run" in ran["latex"].out
    assert "<svg" in ran["html"].out and "&lt;script&gt;is" in ran["html"].out
    for input in (system / "alder.TXT", folder / "collection.json"):
        assert "Name another file" in cli(*arguments, "-o", input).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--method", "lexrnk"], "Did you mean lexrank"),
        (["--metric", "rogue-2"], "Did you mean rouge-2"),
        (["--words", "0"], "words must be"),
        (["--protocol", "tak"], "Did you mean tac"),
        (["--method", "lead", "--baseline", "leed"], "Did you mean lead"),
        (["--event", "Oak"], "Unknown event"),
        (["--method", "none"], "nothing to compare"),
        (["--system", "nowhere"], "must be a folder"),
        (["--language", "czech"], "MultiLing"),
        (["--draws", "0"], "draws must be"),
        (["--seed", "-1"], "seed must be"),
        (["--jackknife", "--combine", "mean"], "Jackknifing needs"),
        (["--metric", "key-facts"], "key_facts.csv"),
        (["--level", "5"], "between 0 and 1"),
        (["--method", "guided-cover(aspects=nowhere.toml)"], "Cannot read the aspects"),
    ],
)
def test_mistakes_exit_2(cli, folder, arguments, message):
    ran = cli("compare", folder, *arguments)
    assert (ran.code, ran.out) == (2, "") and message in ran.err


def test_an_empty_reference_is_named():
    with pytest.raises(tidings.InputError, match="Reference a has no words at Alder"):
        tidings.compare(one(references={"a": " . "}), "lead")


def test_multilings_published_rouge(data):
    folder = data / "multiling2011"
    result = tidings.compare(folder, [], protocol="multiling", tokens="ascii")
    report = next(folder.rglob("englishDetailed.txt")).read_text()
    rows = re.findall(r"(ID\d+) (ROUGE-\S+) Eval (\d+)\.\S+ R:(\S+) P:(\S+) F:(\S+)", report)
    topics = [2, 3, 1, 0, 7, 5, 4, 6, 8, 9]  # the order in which the organisers' run numbered them
    assert len(rows) == 300
    for system, metric, topic, *published in rows:
        ours = result.events[topics[int(topic) - 1]].outcomes[system].to_dict()["scores"][metric.lower()]
        assert list(ours.values()) == pytest.approx(list(map(float, published)), abs=1e-5), (
            system,
            metric,
            topic,
        )


def test_lsum_does_not_depend_on_who_broke_their_lines():
    sentences = ["Two people are missing.", "The bridge is shut."]
    systems = {"lines": "\n".join(sentences), "prose": " ".join(sentences)}
    collection = one(references={"a": " ".join(reversed(sentences))}, systems=systems)
    for setting, expected in ((None, 1), ("lines", 0.5)):
        result = tidings.compare(collection, "none", metrics="rouge-lsum", sentences=setting)
        assert result["prose"]["rouge-lsum"].mean == expected
        assert result["lines"]["rouge-lsum"].mean == 1


def test_a_system_may_be_a_table(collection, tmp_path):
    table = tmp_path / "mine.csv"
    table.write_text("event,summary\nBirch,The bridge at Birch is shut\nOak,Rain\n")
    result = tidings.compare(collection, systems=table)
    assert [event.outcomes["mine"].texts[0] for event in result.events[:2]] == [
        "",
        "The bridge at Birch is shut",
    ]
    assert len(result.failures) == 5 and "named for no event, such as Oak" in result.notes[0]
    table.write_text("event,summary\nBirch,Rain\nBirch,Snow\n")
    with pytest.raises(tidings.InputError, match="two summaries of Birch"):
        tidings.compare(collection, systems=table)
    table.write_text("summary\nRain\n")
    with pytest.raises(tidings.InputError, match="no file or row with the id of an event"):
        tidings.compare(collection, systems=table)


def test_the_latex_caption_has_no_sign_that_pdflatex_lacks(collection):
    assert "unicodeor" not in tidings.compare(collection, ["lead", "random"], draws=2).render("latex")


def test_a_word_is_no_flag_and_no_measure():
    with pytest.raises(tidings.UsageError, match="truncate must be True or False"):
        tidings.compare(one(), "lead", truncate="no")
    with pytest.raises(tidings.UsageError, match="Unknown measure 'r'"):
        tidings.compare(one(), "lead").values("lead", "rouge-2", "r")


def test_a_lone_test_has_no_corrected_columns(collection):
    assert "corrected" not in str(tidings.compare(collection, ["lead", "coverage"]))
    assert "corrected" in str(tidings.compare(collection, ["lead", "coverage", "centroid"]))


@pytest.mark.parametrize("systems", [{"lead": {"Alder": "Rain"}}, {"references": {"Alder": "Rain"}}])
def test_a_name_is_given_once(systems):
    with pytest.raises(tidings.UsageError, match="Two systems are named"):
        tidings.compare(one(), "lead", systems, jackknife=True)


def test_two_files_for_one_event_are_refused(tmp_path):
    for name in ("Alder.txt", "alder.M.100"):
        (tmp_path / name).write_text("Rain")
    with pytest.raises(tidings.InputError, match="two summaries of Alder"):
        tidings.compare(one(), systems=tmp_path)


def test_events_are_picked_by_id_or_pattern(collection):
    result = tidings.compare(collection, "lead", events=["*E*r*", "Birch"])
    assert [each.id for each in result.events] == ["Alder", "Birch", "Cedar", "Fern"]
