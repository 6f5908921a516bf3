"""What the reader of a forwarded brief sees, in every format."""

import io
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import docx
import polars as pl
import pytest

import tidings
from tidings.documents import Account, Documents
from tidings.facts.figure import Claim, Figure
from tidings.summarizers.brief import Brief, Line
from tidings.text.units import Quote
from tidings.updates.news import Update

FORMATS = ["text", "markdown", "html", "notebook", "docx"]
TIME = datetime(2025, 3, 14, 22, 5, tzinfo=UTC)
CALL = "Marta Quill, 81, is trapped at 1407 Heron Close. Please send help, call 555-010-0142"
NEWS = Line("The bridge is shut.", "1", "roads", TIME, "https://posts.example/1", sources=("1",))
BRIEF = Brief("s", (NEWS,), Account(2), volume=((TIME - timedelta(hours=3), 1), (TIME, 1)))


def shown(result, format, unmasked=False):
    if format != "docx":
        return result.render(format, unmasked).replace("\\", "")
    with ZipFile(io.BytesIO(result.to_docx(unmasked))) as parts:
        return "".join(
            parts.read(name).decode()
            for name in parts.namelist()
            if name.endswith(("document.xml", ".rels", "core.xml"))
        )


@pytest.fixture(scope="module")
def private():
    call = Quote(CALL, "https://social.example/@joq/7", "joq", TIME, "https://social.example/@joq/7")
    rows = {
        "id": ["8", "9"],
        "text": ["She is out", "Ring Tomas Vell on 555 0177"],
        "author": ["joq", "relay"],
    }
    documents = Documents.of(pl.DataFrame(rows).with_columns(reposted_by=pl.lit("joq"))).table
    closing = Line(
        "She is out", "8", "joq", sources=("8", "9"), replaces=(call,), is_call=True, documents=documents
    )
    figure = Figure("trapped", Claim(1, call, ("7",), (call,)), earlier=(Claim(2, call),))
    return replace(BRIEF, lines=(NEWS, closing), figures=(figure,), title="Marta Quill flood")


@pytest.mark.parametrize("format", FORMATS)
def test_no_part_of_a_brief_gives_a_caller_away(private, format):
    details = "Marta", "Quill", "1407", "0142", "joq"
    masked, whole = shown(private, format), shown(private, format, unmasked=True)
    assert [detail for detail in (*details, "Tomas", "0177", "relay") if detail in masked] == []
    assert all(detail in whole for detail in details)
    assert all(kept in masked for kept in ("Heron Close", "https://posts.example/1", "details are masked"))
    assert "details are masked" not in whole + shown(BRIEF, format)


@pytest.mark.parametrize("format", FORMATS)
def test_a_masked_call_has_no_id_to_trace_it_by(format):
    brief = replace(BRIEF, lines=(NEWS, Line(CALL, "43694", "joq", sources=("43694",), is_call=True)))
    assert "43694" not in shown(brief, format)
    assert "43694" in shown(brief, format, unmasked=True)


def test_quotes_are_masked_in_a_list_as_in_a_tuple(private):
    figure = replace(private.figures[0], earlier=list(private.figures[0].earlier))
    assert "Marta" not in replace(private, figures=[figure]).render("html")
    assert "details are masked" not in replace(BRIEF, lines=(replace(NEWS, aspects=["where"]),)).render()


@pytest.mark.parametrize("format", FORMATS)
def test_an_updates_alerts_come_before_its_lines(format):
    page = shown(Update("s", (NEWS,), Account(1), alerts=("The wire is down.",)), format)
    assert page.index("The wire is down.") < page.index(NEWS.text)


def test_a_verifiers_name_stays_text_in_markdown():
    figure = Figure("dead", Claim(5, Quote("5 dead.", "5")), verified_by="<img src=x>")
    assert "<img" not in replace(BRIEF, figures=(figure,)).render("markdown")


def test_json_keeps_the_text_and_adds_its_masked_form(private):
    data = private.to_dict()
    for quote in data["lines"][1]["replaces"][0], data["figures"][0], data["figures"][0]["quotes"][0]:
        assert quote["text"] == CALL
        assert (
            quote["masked"]
            == "[name], 81, is trapped at [number] Heron Close. Please send help, call [phone]"
        )
    assert "Marta" not in str(private)


def test_an_article_that_quotes_a_call_keeps_its_credit_and_masks_its_context():
    text = f"{CALL}. {'It rained. ' * 5}Please help us, they cried."
    documents = Documents.of(pl.DataFrame({"text": [text], "kind": "article", "author": "Bo Lind"})).table
    start = text.index("Please help us")
    line = replace(NEWS, text=text[start:], author="Bo Lind", start=start, end=len(text), documents=documents)
    page = replace(BRIEF, lines=(line,)).render("html")
    assert all(kept in page for kept in ("Bo Lind", NEWS.url, "[number] Heron Close"))
    assert "Marta" not in page


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("zone", "time"),
    [
        (None, "14 Mar 2025, 22:05 UTC"),
        ("Asia/Tokyo", "15 Mar 2025, 07:05 JST"),
        ("-03:30", "14 Mar 2025, 18:35 UTC-03:30"),
    ],
)
def test_times_are_in_the_zone(format, zone, time):
    line = replace(NEWS, time=None, reposted_at=TIME)
    page = shown(replace(BRIEF, lines=(line,), zone=zone), format)
    assert f"As of {time}" in page
    assert f"reposted {time}" in page


@pytest.mark.parametrize("format", FORMATS)
def test_title_marks_statuses_and_replaced_statements(format):
    old = Quote("It was long open. " * 20, "2"), Quote("The bridge is open.", "3"), Quote("Still open.", "4")
    second = Quote("Five have died.", "6", "radio", TIME, "https://posts.example/6")
    first = Quote("5 dead.", "5")
    figure = Figure("dead", Claim(5, first, ("5", "6"), (first, second)), status="disputed")
    line = replace(NEWS, mark="correction", replaces=old)
    page = shown(replace(BRIEF, title="Averley flood", lines=(line,), figures=(figure,)), format)
    assert all(part in page.lower() for part in ("averley flood", "correction", "disputed", "2 more"))
    in_view, _, folded = page.partition("Replaces:")[2].partition("<details")
    assert "The bridge is open." in in_view
    assert "Still open." not in in_view
    if format in ("html", "notebook"):
        assert "Still open." in folded
        assert all(part in page for part in (second.text, "radio", second.url))


def test_a_word_file_holds_any_text_and_links_only_to_the_web():
    odd = replace(NEWS, text="<w:p>&\x00\uffff\ud800", id="2", url="file:///etc/passwd")
    paragraphs = docx.Document(io.BytesIO(replace(BRIEF, lines=(NEWS, odd)).to_docx())).paragraphs
    lines = [paragraph.text for paragraph in paragraphs if paragraph.style.name == "Line"]
    assert lines == ["1.\tThe bridge is shut.", "2.\t<w:p>&\ufffd\ufffd\ufffd"]
    assert [link.url for paragraph in paragraphs for link in paragraph.hyperlinks] == [NEWS.url]
    with pytest.raises(tidings.UsageError, match="to_docx"):
        BRIEF.render("docx")


@pytest.mark.parametrize("command", ["summarize", "update", "timeline"])
def test_each_command_masks_and_writes_word(command, cli, tmp_path):
    posts = tmp_path / "posts.jsonl"
    posts.write_text(json.dumps({"text": CALL, "time": "2025-03-14T22:05:00Z"}))

    def run(name, *more):
        state = ["--state", tmp_path / name] * (command == "update")
        return cli(command, posts, *state, "--title", "Averley flood", "--zone", "Asia/Tokyo", *more)

    assert ": Averley flood" in run("a").out
    assert "Marta Quill" in run("b", "--unmasked").out
    assert run("c", "-o", tmp_path / "out.docx").code == 0
    text = "\n".join(paragraph.text for paragraph in docx.Document(tmp_path / "out.docx").paragraphs)
    assert "[name], 81" in text
    assert "07:05 JST" in text
    refused = run("d", "--format", "docx")
    assert (refused.code, (tmp_path / "d").exists()) == (2, False)
