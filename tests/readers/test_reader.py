import contextlib
import json
import random
import subprocess
import sys

import pandas
import polars as pl
import pytest

import tidings
from tidings import InputError, TidingsError, UsageError, read
from tidings.documents import SCHEMA
from tidings.errors import TidingsWarning

THREE = "The bridge is shut. The school is open. The river is rising."


def test_a_lone_string_is_an_article_and_a_list_is_posts():
    assert read(THREE).table.schema == SCHEMA
    assert [each["kind"] for each in (*read(THREE), *read([THREE, THREE * 20]))] == [
        "article",
        "post",
        "article",
    ]
    assert tidings.summarize(THREE, words=8).words == 8


@pytest.mark.parametrize(
    "path", ["psots.csv", "exports", "my data/flood posts.csv", "https://a.example/b", ["a.csv", "b/c d.csv"]]
)
def test_a_mistyped_path_is_an_error(path):
    with pytest.raises(InputError, match=r"no file or folder|tidings.Address"):
        read(path)


@pytest.fixture
def working_folder(file, tmp_path, monkeypatch):
    file("work/help/notes.txt", "In the folder")
    file("work/a.csv", "text\nIn the table\n")
    monkeypatch.chdir(tmp_path / "work")


@pytest.mark.parametrize(
    "post", [".", "..", "../", "/", "-", "~", "*", "?", "*/*", "24/7", "and/or", "[a-z]*"]
)
def test_a_lone_post_in_a_list_opens_nothing(working_folder, post):
    assert read([post]).table["text"].to_list() == [post]


@pytest.mark.parametrize(
    "posts", [["help"], ["a.csv", "Shut"], ["help/notes.txt", "Shut"], [["a.csv"], ["Shut"]]]
)
def test_a_post_that_is_a_files_name_opens_nothing_and_is_pointed_out(working_folder, posts):
    with pytest.warns(TidingsWarning, match="pathlib.Path"):
        assert not read(posts).table["text"].str.starts_with("In the").any()


@pytest.mark.parametrize(
    "paths", [["help", "a.csv"], ["help/", "*.csv"], ["./help", ["a.csv"]], ["help/*", "a.csv"]]
)
def test_a_list_of_paths_is_opened(working_folder, paths):
    assert read(paths).table["text"].to_list() == ["In the folder", "In the table"]


@pytest.mark.parametrize(
    "source", ["", [], [" "], [{"text": None}], {"title": None}, pl.DataFrame({"a": [1]}), 7, None]
)
def test_nothing_readable_is_an_error(source):
    with pytest.raises(TidingsError):
        read(source)


def test_an_unknown_option_is_refused():
    with pytest.raises(UsageError, match="text_column"):
        read(THREE, text_colum="a")


@pytest.mark.parametrize(
    ("posted", "text", "author", "reposter"),
    [
        ("RT @ana: Cars &amp; vans &#8211; wait", "Cars & vans – wait", "ana", "me"),
        ("RT @bo: RT @ana.example.com Shut", "Shut", "ana.example.com", "me"),
        ("False! RT @ana: The dam burst", "False! RT @ana: The dam burst", "me", None),
        ("&amp;lt; https://a.example/?b=1&copy=2", "&lt; https://a.example/?b=1&copy=2", "me", None),
    ],
)
def test_entities_and_repost_prefixes(posted, text, author, reposter):
    (document,) = read({"text": posted, "author": "@me"})
    assert (document["text"], document["author"], document["reposted_by"]) == (text, author, reposter)


def test_only_a_platforms_ellipsis_is_a_cut():
    long = "The bridge is shut. " * 10
    texts = {
        f"RT @ana: {long}"[:139] + "…": True,
        long[:115] + "… https://t.co/EXAMPLE001": True,
        f"RT @ana: {long}"[:135] + " htt…": False,
        "And now we wait…": False,
        "RT @ana: And now we wait...": False,
        long[:137] + "...": False,
    }
    assert read(list(texts)).table["cut"].to_list() == list(texts.values())


def test_the_posted_text_can_be_asked_for():
    assert read(["RT @ana: A &amp; B"], posted=True).table.select("text", "posted").row(0) == (
        "A & B",
        "RT @ana: A & B",
    )


def test_different_posts_never_count_as_one(file):
    first, second = file("a.csv", "id,text\n1,Shut\n2,Open\n"), file("b.csv", "id,text\n1,Shut\n2,Flooded\n")
    assert read([first, second]).table.select("id", "text").rows() == [
        ("1", "Shut"),
        ("2", "Open"),
        ("2~2", "Flooded"),
    ]
    assert read(["Shut now"] * 5).table["id"].n_unique() == 5
    assert read(["Shut now"]).table["id"][0] == read(["Open now", "Shut now"]).table["id"][1]


def test_a_text_files_title_and_date_line(file):
    (dated,) = read(file("a", f"River floods\n\nFriday, March 14, 2025\n\n{THREE}"))
    assert (dated["title"], dated["time"], dated["text"]) == ("River floods", "2025-03-14T00:00:00Z", THREE)
    for text in (
        f"The bridge is shut.\n\n{THREE * 5}",
        "Bridge shut\nSchool open\nRiver rising",
        "Time, author and text, he said\nNo, not now",
    ):
        assert read(file("b.txt", text)).table.select("title", "text").row(0) == (None, text)
    assert len(read(file("c.txt", "Bridge shut\n\nSchool open\n"), kind="post")) == 2


def test_the_commands_output_reads_back(cli, samples, file, tmp_path):
    inputs = [samples, file("odd.jsonl", [{"text": "&amp;lt; \x9b31m \u2028 RT"}]), file("a.txt", THREE)]
    run = cli("read", *inputs)
    assert run.code == 0 and "\x9b" not in run.out and "Read " in run.err
    assert [json.loads(line) for line in run.out.splitlines()] == list(read(inputs))
    assert list(read(file("again", run.out))) == list(read(inputs))
    assert cli("read", inputs[1], "-o", inputs[1]).code == 2


def test_a_brief_reads_back_as_its_lines(file):
    brief = tidings.summarize(THREE)
    for source in (brief, file("brief.json", brief.render("json"))):
        assert read(source).table.select("id", "text").rows() == [
            (line.id, line.text) for line in brief.lines
        ]
    assert len(read(tidings.summarize(THREE, words=2))) == 0


def test_the_command_takes_the_options_and_names_its_columns(cli, file):
    path = file("a.csv", "Body,When\nShut,03/04/2025 07:05\n")
    refused = cli("read", path, "--time-column", "when")
    assert refused.code == 2 and "--day-first" in refused.err
    run = cli("read", path, "--time-column", "when", "--month-first", "--zone", "Europe/Paris")
    assert json.loads(run.out)["time"] == "2025-03-04T06:05:00Z"
    assert "text from 'Body', time from 'When'" in run.err


def mangled(value, chance):
    if chance.random() < 0.03:
        return chance.choice([None, "", "x", -1, 1e30, True, [], {}, [None], [[1]], {"a": {}}])
    if isinstance(value, dict):
        return {key: mangled(inner, chance) for key, inner in value.items() if chance.random() > 0.02}
    return [mangled(inner, chance) for inner in value] if isinstance(value, list) else value


@pytest.mark.parametrize("seed", range(2))
def test_damaged_exports_never_crash(samples, file, seed):
    chance = random.Random(seed)
    for sample in sorted(samples.iterdir()):
        data = bytearray(sample.read_bytes())
        if sample.suffix in (".csv", ".xml"):
            for _ in range(6):
                data[chance.randrange(len(data))] = chance.choice(b'",;\n<&x')
        else:
            values = [data] if sample.suffix == ".json" else data.splitlines()
            data = [mangled(json.loads(value), chance) for value in values]
        with contextlib.suppress(InputError):
            table = read(file(sample.name, data)).table
            assert (
                table.schema == SCHEMA
                and not table.select("id", "text", "kind", "cut").null_count().sum_horizontal()[0]
            )


@pytest.mark.parametrize("end", ["… [+2345 chars]", "... See more"])
def test_a_teasers_last_fragment_is_not_quoted(end):
    assert [line.text for line in tidings.summarize([f"The river rose. Tap water is{end}"]).lines] == [
        "The river rose."
    ]


def test_a_weibo_repost_is_credited_to_its_author():
    (row,) = read([{"text": "转发微博//@地震台网:桥已关闭", "author": "u5"}])
    assert (row["text"], row["author"], row["reposted_by"]) == ("桥已关闭", "地震台网", "u5")


def test_a_platforms_post_that_a_brief_can_hold_stays_whole():
    text = "The bridge is shut. " * 50
    assert read([{"text": text, "platform": "telegram"}, {"text": text}]).table["kind"].to_list() == [
        "post",
        "article",
    ]


def test_a_long_post_on_any_platform_can_be_quoted_by_the_sentence():
    long = " ".join(f"Street {number} is under {number}0 cm of water." for number in range(1, 60))
    reddit = {"id": "a", "created_utc": 1741932300, "title": "Flood report", "selftext": long}
    chat = {"id": 1, "type": "public_channel", "messages": [{"id": 1, "type": "message", "text": long}]}
    for record in (reddit, chat):
        assert 40 <= tidings.summarize(record, words=50).words <= 50
        assert read(record, kind="post").table["kind"][0] == "post"
    assert read(["@somebody " * 70 + "Shut. Stay away."]).table["kind"][0] == "post"


def test_rows_are_never_taken_for_lists_of_posts():
    frame = pandas.DataFrame({"id": ["7", "8"], "text": ["Shut", None]}, dtype="string")
    assert read(frame.head(1).itertuples()).table.select("id", "text").rows() == [("7", "Shut")]
    assert read(list(frame["text"])).account.reasons == {"without text": 1}
    with pytest.raises(UsageError, match="no column names"):
        read([("7", "Shut")])


def test_a_csv_imports_no_library_that_it_does_not_need(file):
    others = {"numpy", "lxml", "httpx", "charset_normalizer", "pypdfium2"}
    program = f"import sys, tidings; tidings.read(sys.argv[1]); print({others} & set(sys.modules))"
    command = [sys.executable, "-c", program, file("a.csv", "text\nShut\n")]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "set()\n"
