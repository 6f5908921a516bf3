import csv
import io
import json
import random

import numpy as np
import pytest
from scipy import stats

import tidings

WORDS = ["river", "bridge", "school", "storm", "road", "town", "rain", "police", "shelter", "water", "power"]


def invented():
    """Sets A and B of four topics, each with four machines, and three of four people."""
    generator, rows = random.Random(0), []
    for subset in "AB":
        for topic in range(4):
            for system in ["1", "2", "3", "4", *(name for name in "EFGH" if name != "EFGH"[topic])]:
                text = " ".join(generator.sample(WORDS, 7 if system.isalpha() else 2 * int(system)))
                human = len(text) + generator.randint(0, 9)
                rows.append(
                    {"set": subset, "topic": f"t{topic}", "system": system, "summary": text, "human": human}
                    | {"is_reference": system.isalpha(), "mine": generator.random()}
                )
    return rows


@pytest.fixture
def table(tmp_path):
    rows = invented()
    for row in rows:
        row["system"] = row["system"].replace("4", "<b>=4_&")
    with (tmp_path / "rated.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return tmp_path / "rated.csv"


@pytest.mark.parametrize("case", ["no-models", "all-peers"])
def test_each_case_and_set_is_scored_as_nist_does(case):
    rows = [row for row in invented() if row["set"] == "B"]
    by_system = {}
    for row in rows:
        others = (each for each in rows if each["topic"] == row["topic"] and each is not row)
        references = [each["summary"] for each in others if each["is_reference"]]
        combine = "jackknife" if case == "all-peers" and not row["is_reference"] else "pooled"
        recall = tidings.score([row["summary"]], [references], "rouge-1", combine=combine)["rouge-1"].recall[
            0
        ]
        if case == "all-peers" or not row["is_reference"]:
            by_system.setdefault(row["system"], []).append((recall, row["human"]))
    means = {system: np.mean(pairs, axis=0) for system, pairs in by_system.items()}
    result = tidings.meta(invented(), "rouge-1", resamples=0)
    panel = next(each for each in result.panels if (each.set, each.case) == ("B", case))
    judged = panel.metrics["rouge-1 recall"]
    assert len(result.panels) == 4 and judged.means.keys() == means.keys()
    assert all(list(judged.means[system].values()) == pytest.approx(means[system]) for system in means)
    found = result.correlation("rouge-1", "system", case=case, subset="B").value
    assert found == pytest.approx(stats.pearsonr(*np.transpose(list(means.values())))[0])
    assert sum(list(judged.discrimination.values())[2:]) == len(means) * (len(means) - 1) // 2


def test_the_order_of_rows_changes_nothing_and_the_seed_only_the_intervals():
    first, backwards, reseeded = (
        tidings.meta(rows, "rouge-2", resamples=50, seed=seed)
        for rows, seed in ((invented(), 0), (invented()[::-1], 0), (invented(), 1))
    )
    assert first.render("text") == backwards.render("text")
    ours, theirs = first.correlation("mine"), reseeded.correlation("mine")
    assert ours.value == pytest.approx(theirs.value) and ours[1:3] != theirs[1:3]


def test_a_paired_test_uses_only_the_summaries_that_both_metrics_scored():
    rows = [row | {"copy": row["mine"] if row["topic"] != "t0" else None} for row in invented()]
    result = tidings.meta(rows, [], resamples=50)
    copy = result.correlation("copy")
    assert (copy.difference, copy.p) == (0, 1) and copy.value != result.correlation("mine").value
    assert "copy: 3 topics used; skipped: 1 with under two summaries" in " ".join(str(result).split())


def test_a_topic_that_people_tie_is_counted():
    scores = {"t1": [(1, 1), (2, 2), (3, 3)], "t2": [(1, 2), (2, 2), (3, 2)]}
    rows = [
        {"topic": topic, "system": f"s{system}", "mine": mine, "human": human}
        for topic, pairs in scores.items()
        for system, (mine, human) in enumerate(pairs)
    ]
    text = str(tidings.meta(rows))
    assert "1 topic used; skipped: 1 tied by people" in text and "tau-b" in text and "summary level" in text


def test_every_format(cli, table):
    def run(format):
        return cli(
            "meta", table, "--resamples", 20, "--set", "a", "--case", "No Models", "--format", format
        ).out

    value = json.loads(run("json"))["panels"][0]["metrics"]["mine"]["summary"]["pearson"]["value"]
    rows = list(csv.DictReader(io.StringIO(run("csv"))))
    row = next(row for row in rows if (row["metric"], row["level"]) == ("mine", "summary"))
    assert len(rows) == 7 * 2 * 3 and float(row["value"]) == pytest.approx(value, abs=1e-4)
    for format in ("text", "markdown", "latex", "html"):
        assert f"{abs(value):.3f}" in run(format)
    assert run("html").count("<svg") >= 8 and "<b>=4" not in run("html")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--metric", "contnet"], "Did you mean content"),
        (["--metric", "pyramid"], "content units"),
        (["--human", "stars"], "Unknown column"),
        (["--column", "mien"], "Did you mean mine"),
        (["--baseline", "rouge-l"], "Unknown metric"),
        (["--set", "C"], "Choose from: A, B"),
        (["--confidence", "95"], "between 0 and 1"),
        (["--resamples", "-1"], "resamples"),
        (["--scores", "absent.csv"], "absent.csv"),
        (["--language", "czech"], "MultiLing"),
    ],
)
def test_mistakes_exit_2_with_the_remedy(cli, table, options, message):
    ran = cli("meta", table, *options)
    assert (ran.code, ran.out) == (2, "") and message in ran.err


def test_realsumm_s_own_rouge_scores_correlate_as_ours_do(data):
    result = tidings.meta(data / "realsumm", "rouge-2", columns="rouge_2_recall", resamples=0)
    assert result.correlation("rouge-2").value == pytest.approx(
        result.correlation("rouge_2_recall").value, abs=0.01
    )


def test_functions_are_judged_as_metrics_are():
    def copied(summary, source):
        return sum(word in source for word in summary.split())

    rows = [
        {
            "topic": topic,
            "system": system,
            "summary": "dam " * size + "x",
            "reference": "dam",
            "source": "a dam",
            "grade": size,
        }
        for topic in "ab"
        for size, system in enumerate("pqr")
    ]
    result = tidings.meta(
        rows, {"copied": copied, "short": lambda summary: -len(summary), "r1": "rouge-1"}, tokens=str.split
    )
    assert [result.correlation(name).value for name in ("copied", "short")] == pytest.approx([1, -1])
    assert "function:copied" in result.signature


def test_a_tokenizer_s_file_is_not_written_over(cli, table, tmp_path):
    (file := tmp_path / "mine.py").write_text("split = str.split\n")
    ran = cli("meta", table, "--tokens", f"{file}:split", "-o", file)
    assert ran.code == 2 and file.read_text() == "split = str.split\n"
