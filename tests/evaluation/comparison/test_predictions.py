import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import tidings

REFERENCES = [f"the dam at place{row} held overnight" for row in range(12)]
GOOD = [f"dam at place{row} held" + " well" * (row % 3) for row in range(12)]
POOR = [f"a dam near place{row}" for row in range(12)]


def test_the_numbers_are_those_of_score_and_scipy():
    result = tidings.compare(references=REFERENCES, systems={"poor": POOR, "good": GOOD}, test="t")
    poor, good = (tidings.score(texts, REFERENCES)["rouge-1"].f for texts in (POOR, GOOD))
    assert result.values("good", "rouge-1").tolist() == good.tolist()
    assert result.tests[0].p_t == pytest.approx(stats.ttest_rel(good, poor).pvalue)
    assert result.verdict == (
        f"good is best on ROUGE-1 F ({good.mean():.4f}), ahead of poor (0.4000), "
        "and the lead is significant (p < 0.001 over 12 items)."
    )


def test_the_verdict_is_about_the_best_two_whatever_the_baseline():
    systems = {"poor": POOR, "good": GOOD, "better": [REFERENCES[0], *GOOD[1:]]}
    verdict = tidings.compare(references=REFERENCES, systems=systems).verdict
    assert (
        verdict.startswith("better is best") and "ahead of good" in verdict and "not significant" in verdict
    )


def test_any_files_in_any_order(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = list(enumerate(zip(REFERENCES, GOOD, POOR, strict=True)))
    Path("gold.csv").write_text(
        "id,gold,good,poor\n" + "".join(f"{id},{','.join(texts)}\n" for id, texts in rows)
    )
    for folder in ("good", "poor", "folder"):
        Path(folder).mkdir()
    Path("good/out.jsonl").write_text(
        "\n".join(
            json.dumps({"custom_id": id, "response": f"<think>Hm.</think>{texts[1]}"})
            for id, texts in rows[::-1]
        )
    )
    Path("poor/out.txt").write_text("\n".join(POOR))
    for id, texts in rows:
        Path(f"folder/{id}.txt").write_text(texts[1])
    expected = tidings.compare(references=REFERENCES, systems={"good": GOOD, "poor": POOR}).to_dict()[
        "parts"
    ][0]
    for arguments in (
        ["--system", "good/out.jsonl", "--system", "poor/out.txt"],
        ["--system", "good=folder", "--system", "poor=poor/out.txt"],
        ["--candidate-column", "good", "--candidate-column", "poor"],
    ):
        ran = cli("compare", "--references", "gold.csv", *arguments, "--format", "json")
        found = json.loads(ran.out.replace("/out", ""))["parts"][0]
        assert (found["systems"], found["tests"]) == (expected["systems"], expected["tests"])
    text = cli("compare", "--references", "gold.csv", "--system", "good/out.jsonl").out
    assert "on 12 items: A reasoning block" in text
    assert (
        "is an input"
        in cli("compare", "--references", "gold.csv", "--system", "folder", "-o", "gold.csv").err
    )


def test_timelines():
    gold = [{"2025-03-01": "dam burst", "2025-03-02": "rain"}, {"2025-04-01": "fire"}]
    systems = {"same": gold, "late": [{"2025-03-02": "dam burst"}, "2025-04-04 fire"]}
    result = tidings.compare(references=gold, systems=systems, metrics=["date-f1", "timeline-rouge"])
    assert (
        result.values("late", "date-f1") == pytest.approx([2 / 3, 0]) and result["same"]["date-f1"].mean == 1
    )
    assert result.values("late", "timeline-rouge")[1] == 1 / 4


def test_dicts_empty_rows_and_the_oracle():
    references, sources = (
        {"a": "dam held", "b": "", "c": "rain"},
        ["Sun came. The dam held. Cats too.", "x", "Rain."],
    )
    options = {
        "references": references,
        "systems": {"s": {"c": "", "b": "x", "a": "dam"}},
        "metrics": "rouge-1",
    }
    with pytest.raises(tidings.InputError, match="no words at b"):
        tidings.compare(**options)
    result = tidings.compare(methods="oracle", sources=sources, skip_empty=True, **options)
    assert result.values("s", "rouge-1") == pytest.approx([2 / 3, 0]) and result.failures == [
        ("s", "c", "empty")
    ]
    assert [event.outcomes["oracle"].texts[0] for event in result.events] == ["The dam held.", "Rain."]
    assert "1 of 3 rows" in result.notes[0] and "<svg" in result.render("html")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"systems": {"s": GOOD[1:]}}, "s has 11 summaries and the references has 12"),
        ({"systems": {}}, "nothing to compare"),
        ({"systems": {"s": GOOD}, "methods": "lead"}, "need a collection"),
        ({"systems": {"s": GOOD}, "methods": "oracle"}, "sources"),
        ({"systems": {"s": GOOD}, "collection": "floods"}, "or else --references"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(tidings.TidingsError, match=message):
        tidings.compare(references=REFERENCES, **options)


def test_the_oracles_own_lines_bring_no_note_on_rouge_l():
    texts = ["The dam held. Two roads are shut."]
    result = tidings.compare(references=texts, systems={"ours": texts}, sources=texts, methods=["oracle"])
    assert "several lines" not in " ".join(result.render("text").split())


def test_sources_without_ids_are_not_guessed_to_follow_either_order(tmp_path):
    (tmp_path / "gold.csv").write_text("id,gold\na,dam held\nb,rain\n")
    (tmp_path / "mine.csv").write_text("id,summary\nb,rain\na,dam\n")
    (tmp_path / "sources.txt").write_text("The dam held.\nRain.\n")
    files = {"references": "gold.csv", "systems": "mine.csv", "sources": "sources.txt"}
    with pytest.raises(tidings.InputError, match=r"sources\.txt has no ids"):
        tidings.compare(methods="oracle", **{role: tmp_path / name for role, name in files.items()})


def test_lists_arrays_and_files_may_be_mixed(tmp_path):
    (tmp_path / "poor.txt").write_text("\n".join(POOR))
    mixed = {"poor": tmp_path / "poor.txt", "good": np.array(GOOD)}
    result = tidings.compare(references=[(text,) for text in REFERENCES], systems=mixed)
    assert result.tests == tidings.compare(references=REFERENCES, systems={"poor": POOR, "good": GOOD}).tests
