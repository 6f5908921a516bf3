import json
from datetime import date

import pytest

import tidings
from tidings.collection.public.formats import open_collection
from tidings.collection.public.timeline17 import read_timelines

TOPICS = """<?xml version="1.0" encoding="ISO-8859-1"?>
<!DOCTYPE TACtaskdata [<!ELEMENT topic (title, docsetA, docsetB)>]>
<TACtaskdata year="2010" track="SUMMARIZATION" task="GUIDED" dataset="TEST">
<topic id = "D1099A" category = "1">
  <title> Rivière Flood </title>
  <docsetA id = "D1099A-A"> <doc id = "APW19990101.0001" /> <doc id = "XIE19990102.0002" /> </docsetA>
  <docsetB id = "D1099A-B"> <doc id = "NYT_ENG_20041003.0113" />
    <doc id = "NYT_ENG_20041004.0001" /> </docsetB>
</topic>
</TACtaskdata>"""
TAC = {
    "GuidedSumm10_test_topics.xml": TOPICS,
    "docs/D1099A/D1099A-A/APW19990101.0001": """<DOC><DOCNO> APW19990101.0001 </DOCNO><BODY>
<HEADLINE> River floods town </HEADLINE><TEXT><P>
The river flooded the town
of Alder on Friday. Smith &amp; Sons & others shut.
</P><P>Two people died</P></TEXT></BODY></DOC>""",
    "docs/D1099A/D1099A-A/XIE19990102.0002": "<TEXT>\n\tCrews searched the\nruins\n\tRain goes on.</TEXT>",
    "docs/D1099A/D1099A-B/NYT_ENG_20041003.0113.xml": """<doc id="NYT_ENG_20041003.0113">
  <headline/>
  <text>
    <p>The river flooded the town of Alder on Friday.</p>
    <p>The bridge reopened on Monday.</p>
  </text>
</doc>""",
    "eval/ROUGE/models/D1099-A.M.100.A.C": "Alder’s river flooded.\nTwo people died.\n",
    "eval/ROUGE/models/D1099-A.M.100.A.H": "The river flooded the town.",
    "eval/ROUGE/models/D1099-B.M.100.A.C": "The bridge reopened.",
    "eval/ROUGE/models/D1099-B.M.100.A.H": "On Monday the bridge reopened.",
    "eval/ROUGE/peers/D1099-A.M.100.A.22": "Two people died.",
    "eval/ROUGE/peers/D1099-A.M.100.A.H": "The river flooded the town.",
    "eval/manual/models/D1099-A.M.100.A.C": "Alder’s river flooded. Two people died.",
    "eval/BE/peers/D1099-A.M.100.A.3": "died|people|subj",
}


def write(folder, files, encoding="cp1252", newline="\n"):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding=encoding, newline=newline)
    return folder


@pytest.mark.parametrize(("encoding", "newline"), [("cp1252", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_tac(tmp_path, encoding, newline):
    collection = open_collection(write(tmp_path, TAC, encoding, newline))
    first, second = collection
    assert (first.id, first.title, first.category, first.words) == (
        "D1099-A",
        "Rivière Flood",
        "disaster",
        100,
    )
    assert (first.after, second.after) == (None, "D1099-A")
    assert first.references == {
        "C": "Alder’s river flooded.\nTwo people died.",
        "H": "The river flooded the town.",
    }
    assert first.systems == {"peer 22": "Two people died."}
    wrapped, indented = first.documents
    assert (wrapped["title"], wrapped["time"]) == ("River floods town", "1999-01-01T00:00:00Z")
    assert wrapped["text"] == (
        "The river flooded the town of Alder on Friday. Smith & Sons & others shut.\n\nTwo people died"
    )
    assert indented["text"] == "Crews searched the ruins\n\nRain goes on."
    assert [(each["id"], each["title"]) for each in second.documents] == [("NYT_ENG_20041003.0113", None)]
    assert collection.notes == ("D1099-B lacks documents that its topic lists: NYT_ENG_20041004.0001.",)


def test_tac_set_b_is_summarized_after_set_a_and_has_its_own_table(tmp_path):
    result = tidings.compare(write(tmp_path, TAC), ["guided-weight"], protocol="tac")
    assert [part.name for part in result.parts] == ["initial", "update"]
    assert result.events[1].outcomes["guided-weight"].texts[0] == "The bridge reopened on Monday."
    assert result.failures == [("peer 22", "D1099-B", "missing")]
    assert "Update summaries" in str(result) and not any("Inferred" in note for note in result.notes)


@pytest.mark.parametrize(("without", "message"), [("docs/", "not its documents"), ("D1099A-A", "come first")])
def test_tac_in_part(tmp_path, without, message):
    with pytest.raises(tidings.InputError, match=message):
        open_collection(write(tmp_path, {name: text for name, text in TAC.items() if without not in name}))


def test_multiling(tmp_path):
    files = {
        "SourceTexts/M0010.english": "Dam holds\n\nFriday, March 4, 2005\n\nThe dam held.",
        "SourceTexts/M0010.Czech": "Hráz drží\nPátek, 4. března 2005\nHráz vydržela.",
        "ModelSummaries/Czech/M001.A.250": "Hráz drží.",
        "correctedSubmissions/ID2/Czech/M001": "Vydržela.",
    }
    (event,) = open_collection(write(tmp_path, files, "cp1250"), "cs")
    (article,) = event.documents
    assert (article["title"], article["text"]) == ("Hráz drží", "Hráz vydržela.")
    assert article["time"] == "2005-03-04T00:00:00Z"
    assert (event.id, event.references, event.systems) == ("M001", {"A": "Hráz drží."}, {"ID2": "Vydržela."})
    with pytest.raises(tidings.InputError, match="no source texts in greek"):
        open_collection(tmp_path, "Greek")


def test_timeline17_in_both_layouts(tmp_path):
    text = "`` It did n't hold , '' he said -LRB- twice -RRB- . It cost $ 5 ."
    days = [
        {"date": "2011-02-03", "text": " It reopened . "},
        {"date": "2011-02-01", "text": " It shut .  Why ? "},
    ]
    files = {
        "a/articles.json": json.dumps([{"uid": "7", "dct": "2011-02-01", "text": text}]),
        "a/paper.txt.timeline.json": json.dumps(days),
        "b/InputDocs/2011-02-01/7.htm.txt": text,
        "b/timelines/paper.txt": "2011-02-03\nIt reopened .\n-----\n2011-02-01\nIt shut .\nWhy ?\n-----\n",
    }
    collection = open_collection(write(tmp_path, files))
    assert len(collection) == 2
    for event in collection:
        (article,) = event.documents
        assert (article["id"], article["text"]) == ("7", "“It didn't hold,” he said (twice). It cost $5.")
        assert event.references == {"paper": "It shut.\nWhy?\nIt reopened."}
        assert list(read_timelines(tmp_path / event.id)["paper"]) == [date(2011, 2, 1), date(2011, 2, 3)]


def test_an_article_that_is_the_timeline_is_left_out(tmp_path):
    entry = "The dam burst on Monday ."
    files = {
        "a/InputDocs/2011-02-01/1.htm.txt": "A dam has burst .",
        "a/InputDocs/2011-02-09/2.htm.txt": f"Day by day . {entry}",
        "a/timelines/paper.txt": f"2011-02-01\n{entry}\n",
    }
    collection = open_collection(write(tmp_path, files))
    assert [article["id"] for article in collection["a"].documents] == ["1"]
    assert collection.notes == ("a: skipped 1 (copies of the reference timeline).",)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": ""}, "is not a collection"),
        ({"a/articles.json": "[{", "a/x.timeline.json": "[]"}, "articles.json must be a JSON list"),
        ({"input.txt": "1<||>a<||>Hi\nbroken", "Test_Summaries/a.txt": "Hi"}, "line 2"),
        ({"M0010.english": "Hi", **TAC}, "holds TAC and MultiLing"),
        ({**TAC, "docs/D1099A/D1099A-A/notes": "mine"}, "notes has no <TEXT>"),
    ],
)
def test_bad_folders(tmp_path, files, message):
    with pytest.raises(tidings.InputError, match=message):
        open_collection(write(tmp_path, files))


@pytest.mark.parametrize("language", ["ar", "cs", "en", "fr", "el", "he", "hi"])
def test_the_real_multiling(data, language):
    collection = open_collection(data / "multiling2011", language)
    articles = [article for event in collection for article in event.documents]
    assert len(articles) == 100 and all(article["time"] and article["title"] for article in articles)
    assert len(collection) == 10 and all(
        len(each.references) > 1 and "ID9" in each.systems for each in collection
    )


def test_the_real_timeline17_and_fairsumm(data):
    stories = open_collection(data / "timeline17")
    assert len(stories) == 8 and all(len(event.references) == 1 for event in stories)
    assert sum(len(each.documents) + each.documents.account.skipped for each in stories) == 2157
    assert (
        sum(each.documents.account.reasons.get("copies of the reference timeline", 0) for each in stories)
        == 12
    )
    sets = open_collection(data / "fairsumm")
    assert [(len(event.documents), len(event.references)) for event in sets] == [(4037, 3), (2120, 3)]
