import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

CANDIDATES, REFERENCES = "bridge shut\ncafé open now\n", "bridge is shut\ncafé open\n"
SENTENCES = ["The dam held.", "Two roads are shut."]
RECALLS = [2 / 3, 1]


def records(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    """Write the files, then score the names at their top level, in order."""
    monkeypatch.chdir(tmp_path)

    def scored(files, *options):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return cli("score", *dict.fromkeys(name.split("/")[0] for name in files), *options)

    return scored


def recalls(ran):
    assert ran.code == 0, ran.err
    return json.loads(ran.out)["metrics"]["rouge-1"]["recall"]["values"]


@pytest.mark.parametrize(
    "files",
    [
        {"c.txt": CANDIDATES, "r.txt": REFERENCES},
        {"c.txt": CANDIDATES.replace("\n", "\r\n").encode("utf-16"), "r.txt": REFERENCES.rstrip()},
        {"c.txt": CANDIDATES.replace("\n", "\r").encode("utf-8-sig"), "r.txt": REFERENCES + "\n \n"},
        {"c.txt": CANDIDATES.replace(" ", "\u2028"), "r.txt": REFERENCES, "again.txt": REFERENCES},
        {"c.jsonl": records("bridge shut", "café open now"), "r.json": '[["bridge is shut"], "café open"]'},
        {"c.jsonl": records({"text": "bridge shut"}, {"text": ["café open", "now"]}), "r.txt": REFERENCES},
        {"c.jsonl": json.dumps([{"text": "bridge shut"}, {"text": "café open"}]), "r.txt": REFERENCES},
        {"c.out": records({"Summary": "bridge shut"}, {"Summary": "café open now"}), "r.txt": REFERENCES},
        {
            "c.jsonl": records({"id": 7, "prediction": "bridge shut"}, {"id": 8, "prediction": "café open"}),
            "r.jsonl": records(
                {"id": 8, "references": ["café", "open"]}, {"id": 7, "references": "bridge is shut"}
            ),
        },
        {"both.csv": 'Candidate;Ref 1;Ref 2\nbridge shut;bridge is;shut\n"café\nopen";café open;\n'},
        {"c.txt": CANDIDATES, "r.jsonl": records({"refs": ["bridge is", "shut"]}, {"refs": ["café\ud83c"]})},
        {"both.csv": 'candidate,reference\n[1] bridge shut,bridge is shut\n"[""café open""]",café open\n'},
        # Lists as pandas saves Python's and NumPy's.
        {"both.csv": ",pred,refs\n0,bridge shut,\"['bridge is', 'shut']\"\n1,café open,['café' 'open']\n"},
        {"both.csv": "summary,model_output\nbridge is shut,bridge shut\ncafé open,café open\n"},
        {"both.csv": "output,Reference A,Reference B\nbridge shut,bridge is,shut\ncafé open,café,\n"},
        {"c.txt": CANDIDATES, "r.txt": records(["bridge is", "shut"], ["café", "open"])},
        {"c.txt": CANDIDATES, "r.jsonl": records({"refs": [{"text": "bridge is shut"}]}, {"refs": "café"})},
        {"c.json": '{"a": "bridge shut", "b": "café"}', "r.json": '{"b": ["café"], "a": "bridge is shut"}'},
        {
            "c.csv": "doc_id,summary,predicted_summary\n7,x,bridge shut\n8,x,café open\n",
            "r.csv": "Doc ID,summary\n8,café open\n7,bridge is shut\n",
        },
        # Rows in another order, paired by whatever tells them apart.
        {
            "c.csv": "gold,pred\ncafé open,café open\nbridge is shut,bridge shut\n",
            "r.csv": "gold\nbridge is shut\ncafé open\n",
        },
        *(
            {
                "c.jsonl": records(
                    {ours: "r-1", "response": "café open"}, {ours: "r-0", "response": "bridge shut"}
                ),
                "r.csv": f",{theirs},gold\n0,r-0,bridge is shut\n1,r-1,café open\n",
            }
            for ours, theirs in (
                ("custom_id", "custom_id"),
                ("sampleId", "id"),
                ("url", "URL"),
                ("Article", "article"),
            )
        ),
        {
            "c.csv": "id,pred\n8.0,café open\n7.0,bridge shut\n",
            "r.txt": "007\tbridge is shut\n008\tcafé open\n",
        },
        {
            "c/x.txt": "bridge shut",
            "c/y.txt": "café open",
            "r.csv": "id,ref\ny,café open\nx,bridge is shut\n",
        },
        {
            "c.txt": CANDIDATES,
            "r.jsonl": records({"highlights": ["bridge is", "shut"]}, {"highlights": "café"}),
        },
        {
            "c.jsonl": records(
                *(
                    {"response": {"body": {"choices": [{"message": {"content": text}}]}}}
                    for text in ("bridge shut", "café open")
                )
            ),
            "r.txt": REFERENCES,
        },
        {"c.txt": "H-1\t-0.31\tcafé open\nH-0\t-0.27\tbridge shut\n", "r.txt": REFERENCES},
        {
            "generate.txt": "| loading\nT-1\tcafé open\nH-1\t-1\tca@@ fé\nD-1\t-1\tcafé open\n"
            "D-1\t-2\tworse\nP-1\t-1 -2\nT-0\tbridge is shut\nD-0\t-1\tbridge shut\n"
        },
        {"c.txt": "bridge shut\ncafé\\nopen\n", "r.txt": "bridge is <q> shut\n<t> café open </t>\n"},
        *(
            {f"c/{ours.format(row)}": text for row, text in ((9, "bridge shut"), (10, "café open"))}
            | {
                f"r/{name.format(row)}": text
                for row, text in ((9, "bridge is shut"), (10, "café open"))
                for name in theirs
            }
            for ours, *theirs in (
                ("some_name.{:03}.txt", "some_name.A.{:03}.txt", "some_name.B.{:03}.txt"),
                ("{:06}_decoded.txt", "{:06}_reference.txt"),
                ("cand.{}.txt", "ref.{}.txt"),
                ("bart2_out{}", "ref{}.1", "ref{}.2"),
            )
        ),
        {
            **{"c/a.txt": "bridge\nshut", "c/a.b.txt": "café open", "c/.DS_Store": "x"},
            **{"r/a.1.txt": "bridge is", "r/a.2.txt": "shut", "r/a.b/first": "café open"},
            **{"r/a.1.txt~": "a backup", "r/a.txt.bak": "another", "r/desktop.ini": "x"},
        },
    ],
)
def test_every_layout_gives_the_same_scores(run, files):
    assert sorted(recalls(run(files, "--format", "json"))) == RECALLS


@pytest.mark.parametrize("content", [CANDIDATES, records({"text": "bridge shut"}, {"text": "café open"})])
def test_standard_input(run, cli, monkeypatch, content):
    Path("r.txt").write_text(REFERENCES, encoding="utf-8")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert recalls(cli("score", "-", "r.txt", "--format", "json")) == RECALLS


def test_a_blank_last_line_is_a_candidate_where_a_reference_faces_it(run):
    ran = run({"c.txt": "bridge shut\n\n\n", "r.txt": REFERENCES}, "--format", "json")
    assert recalls(ran) == [2 / 3, 0]
    assert "no words at row 2" in ran.err


def test_an_empty_candidate_in_json_lines_stays(run):
    files = {"c.jsonl": records({"text": ""}, {"text": "café open"}), "r.txt": REFERENCES}
    assert recalls(run(files, "--format", "json")) == [0, 1]


def test_columns_can_be_named_and_those_read_are_told(run):
    files = {"t.csv": "system,Their Text,output\nbridge shut,bridge is shut,x\ncafé,café,x\n"}
    ran = run(files, "--candidate-column", "System", "--reference-column", "their text", "--format", "json")
    assert recalls(ran) == RECALLS
    assert ran.err == "t.csv: candidates from System.\nt.csv: references from their text.\n"
    assert "no 'mine' column" in run(files, "--candidate-column", "mine").err


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ([{"model": name, "pred": "a", "ref": "a"} for name in ("one", "two")], "systems (one, two)"),
        ([{"pred": "A b.<n>C d.", "ref": "A b."}], "Separators such as <n> were read as line breaks in 1"),
        ([{"pred": "<think>Hm.</think> A b.", "ref": "A b."}], "reasoning block"),
    ],
)
def test_what_reading_changed_or_doubts_is_told(run, rows, warning):
    ran = run({"both.jsonl": records(*rows)})
    assert ran.code == 0 and warning in ran.err


@pytest.mark.parametrize(("lists", "recall"), [("sentences", 3 / 7), ("references", 1)])
def test_what_a_list_is_can_be_said(run, lists, recall):
    files = {"c.txt": "The dam held.", "r.jsonl": records({"summary": SENTENCES})}
    assert recalls(run(files, "--lists", lists, "--combine", "best", "--format", "json")) == [recall]


def test_the_id_column_can_be_named_or_ignored(run):
    files = {"c.csv": "a_id,b_id,pred\nx,p,a\ny,q,b\n", "r.csv": "a_id,b_id,ref\ny,p,a\nx,q,b\n"}
    found = [
        recalls(run(files, "--id-column", name, "--format", "json")) for name in ("A id", "b_id", "none")
    ]
    assert found == [[0, 0], [1, 1], [1, 1]]
    assert "Did you mean" in run(files, "--id-column", "c_id").err


def test_rows_without_a_reference_can_be_skipped_and_are_counted(run):
    files = {"c.txt": "a\nb\nc\n", "r.txt": "a\n\nx\n"}
    assert "--skip-empty" in run(files).err
    ran = run(files, "--skip-empty", "--format", "json")
    assert recalls(ran) == [1, 0] and "1 of 3 rows" in ran.err
    assert (json.loads(ran.out)["names"], json.loads(ran.out)["skipped"]) == (["1", "3"], 1)


def test_functions_are_named_by_their_file(run):
    Path("mine.py").write_text(
        "def letters(text):\n    return list(text)\n"
        "def shorter(summary, source):\n    return len(summary) / len(source)\n"
    )
    files = {"c.txt": "ab", "r.csv": "source,article,gold\nBBC,a b c d e,bd\n"}
    ran = run(
        files,
        "--metric",
        "rouge-1",
        "--metric",
        "mine.py:shorter",
        "--tokens",
        "mine.py:letters",
        "--format",
        "json",
    )
    assert recalls(ran) == [0.5] and json.loads(ran.out)["metrics"]["shorter"]["value"]["mean"] == 2 / 9
    assert "has no attribute 'longer'" in run(files, "--metric", "mine.py:longer").err
    assert (
        "Cannot find the sources"
        in run({"c.txt": "a", "r.txt": "a"}, "--metric", "rouge-1", "--metric", "mine.py:shorter").err
    )
    assert "is an input" in run(files, "--metric", "mine.py:shorter", "-o", "mine.py").err


def test_the_output_never_replaces_an_input(run):
    assert run({"c.txt": CANDIDATES, "r.txt": REFERENCES}, "-o", "r.txt").code == 2
    assert Path("r.txt").read_text(encoding="utf-8") == REFERENCES


def test_whole_files(run):
    assert recalls(
        run({"c.txt": "bridge\nshut", "r.txt": "bridge is shut"}, "--whole", "--format", "json")
    ) == [2 / 3]


def test_tables(run):
    files = {"c.txt": CANDIDATES, "r.txt": REFERENCES}
    text = run(files, "--metric", "rouge-su4", "--stem").out
    assert "rouge-su4|stem=true|" in text
    assert "95% bootstrap" in text
    each = run(files, "--metric", "rouge-1", "--each", "--format", "csv").out.splitlines()
    assert each[0].startswith("Candidate,rouge-1 recall,rouge-1 precision,rouge-1 f")
    assert each[2].startswith("2,1")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"c.txt": CANDIDATES, "r.txt": "a\nb\nc\n"}, "c.txt has 2 summaries and r.txt has 3"),
        ({"c.txt": CANDIDATES, "r.txt": "a\n"}, "c.txt has 2 summaries and r.txt has 1"),
        ({"c.txt": CANDIDATES, "r.txt": "\nb\n"}, "r.txt: A reference has no words at row 1"),
        ({"c.txt": "", "r.txt": ""}, "nothing to score"),
        ({"c.txt": CANDIDATES}, "Name the references"),
        ({"c/a": "x", "c/b": "x", "r/a": "x"}, "c has 2 files and r has 1"),
        ({"c/a": "x", "r.txt": "x"}, "c is a folder, and r.txt has no ids"),
        (
            {"c.jsonl": records({"id": 1, "text": "x"}), "r.jsonl": records({"id": 2, "text": "x"})},
            "only one",
        ),
        ({"c.jsonl": records({"other": "x"}), "r.txt": "x"}, "no candidate column"),
        ({"c.jsonl": records({"text": {"a": "x"}}), "r.txt": "x"}, "c.jsonl"),
        ({"c.jsonl": records({"summary": SENTENCES}), "r.jsonl": records({"summary": SENTENCES})}, "--lists"),
        ({"c.txt": "x", "r.jsonl": records({"target": SENTENCES})}, "--lists"),
        ({"c.jsonl": records(SENTENCES), "r.jsonl": records(SENTENCES)}, "--lists"),
        ({"c.jsonl": records({"summary": "a", "llm_summary": "b"}), "r.txt": "a"}, "--candidate-column"),
        (
            {"c.jsonl": records({"text": "An article.", "gpt": "The dam held."}), "r.txt": "a"},
            "text or in gpt",
        ),
        ({"c.jsonl": records({"output": "a", "mine": "The dam held."}), "r.txt": "a"}, "output or in mine"),
        (
            {"c.txt": "a", "r.jsonl": records({"text": "An article.", "tl": "The dam held."})},
            "--reference-column",
        ),
        (
            {"c.csv": "request_id,pred\nrow-1,b\nrow-0,a\n", "r.txt": "a\nb"},
            "not in the order of its request_id",
        ),
        (
            {"c.csv": "a_id,b_id,pred\nx,p,a\ny,q,b\n", "r.csv": "a_id,b_id,ref\nx,q,a\ny,p,b\n"},
            "--id-column",
        ),
        ({"c.csv": "id,pred\nx,a\nx,a\ny,b\n", "r.csv": "id,ref\ny,b\nx,a\nx,a\n"}, "Both repeat"),
        ({"c.csv": ",doc_id,pred\n0,x,a\n1,y,b\n", "r.csv": ",doc_id,gold\n0,x,a\n1,z,b\n"}, "only one"),
        ({"c.csv": "id,pred\nx,a\n,b\n", "r.txt": "a\nb"}, "line 3 has no id"),
        ({"c.txt": "H-0\t-0.3\ta\nH-2\t-0.3\tb\n", "r.txt": "a\nb"}, "lacks row 1"),
        ({"c.txt": "x", "r.jsonl": records(["the", "dam", "has", "burst"])}, "lists of words"),
        ({"c/a.html": "<p>x</p>", "r/a.txt": "x"}, "a.html: a summary must be plain text"),
        ({"c.jsonl": records("x", {"choices": 1}), "r.txt": "x\ny"}, "item 2 holds"),
        ({"c.jsonl": records("x", 5), "r.txt": "x\ny"}, "item 2 holds 5"),
        ({"c.jsonl": '{"text": "x"}\n{"text": "cut', "r.txt": "x\ny"}, "line 2"),
    ],
)
def test_mistakes(run, files, message):
    ran = run(files)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


def test_two_processes_print_the_same(run):
    expected = run({"c.txt": CANDIDATES * 3, "r.txt": REFERENCES * 3}).out
    command = [sys.executable, "-m", "tidings", "score", "c.txt", "r.txt"]
    ended = subprocess.run(command, capture_output=True, text=True, check=True)
    assert ended.stdout == expected


@pytest.mark.parametrize("name", ["qid", "name"])
def test_the_other_files_ids_pair_the_rows_under_any_name(run, name):
    ours = records({name: "b", "prediction": "two"}, {name: "a", "prediction": "one"})
    theirs = records({"id": "a", "reference": "one"}, {"id": "b", "reference": "two"})
    assert recalls(run({"c.jsonl": ours, "r.jsonl": theirs}, "--format", "json")) == [1, 1]


def test_a_shuffled_pandas_index_is_not_paired_by_order(run):
    files = {"c.csv": ",prediction\n2,three\n0,one\n1,two\n", "r.txt": "one\ntwo\nthree\n"}
    assert "not in the order" in run(files).err
    assert recalls(run(files, "--id-column", "none", "--format", "json")) == [0, 0, 0]


@pytest.mark.parametrize("wrap", [lambda chat: chat, lambda chat: [{"generated_text": chat}]])
def test_of_a_saved_chat_only_the_answer_is_scored(run, wrap):
    chat = [{"role": "user", "content": "Sum up: dam"}, {"role": "assistant", "content": "held"}]
    files = {"c.jsonl": records({"output": wrap(chat), "reference": "dam held"})}
    assert recalls(run(files, "--format", "json")) == [0.5]


def test_several_predictions_are_not_joined_unasked(run):
    files = {"c.jsonl": records({"predictions": ["dam", "held"], "reference": "dam held"})}
    assert "--candidate-column predictions" in run(files).err
    assert recalls(run(files, "--candidate-column", "predictions", "--format", "json")) == [1]


@pytest.mark.parametrize("line", ["the bri@@ d@@ ge", "▁the ▁bri d ge", "H-0\t-0.2\t▁the ▁bri dge"])
def test_pieces_of_words_are_joined(run, line):
    ran = run({"c.txt": line, "r.txt": "the bridge"}, "--format", "json")
    assert recalls(ran) == [1] and "pieces" in ran.err


def test_a_timeline_may_be_a_table(run):
    files = {"c.csv": "Day,Event\n2025-03-01,Dam burst\n", "r.txt": "2025-03-01 Dam burst\n2025-03-02 Rain\n"}
    ran = run(files, "--metric", "date-f1", "--format", "json")
    assert ran.code == 0 and json.loads(ran.out)["metrics"]["date-f1"]["recall"]["values"] == [0.5]
