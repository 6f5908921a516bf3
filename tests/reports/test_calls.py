"""The register of calls for help."""

import csv
import io
import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from markdown_it import MarkdownIt

from tidings.documents import Account
from tidings.errors import UsageError
from tidings.facts.call import Call
from tidings.text.units import Quote
from tidings.updates.calls import Calls

TIME = datetime(2025, 3, 14, 22, 5, tzinfo=UTC)
CLOSING = Quote("Marta is safe", "3", "jo", TIME)
RESOLVED = Call(
    "Marta Quill is trapped", "1", "jo", TIME, place="14 Heron Close", sources=("1",), closed_by=CLOSING
)
OPEN = Call(
    "=SOS <img src=x> ring 555 0177", "2", time=TIME, url="javascript:x", need="rescue", sources=("2", "4")
)
REGISTER = Calls("s", (RESOLVED, OPEN), Account(4), "Averley flood", "Asia/Tokyo", ((TIME, 4),))


@pytest.mark.parametrize("format", ["text", "markdown", "html", "notebook"])
def test_open_calls_come_first_and_nothing_is_masked(format):
    page = REGISTER.render(format)
    expected = ["Averley flood", "1 open, 1 resolved", "07:05 JST", "rescue", "555 0177", "2 posts"]
    expected += ["14 Heron Close", "Marta Quill", "Marta is safe"]
    places = [page.index(part) for part in expected]
    assert places == sorted(places)


def test_a_call_stays_text():
    for page in REGISTER.render("html"), MarkdownIt().render(REGISTER.render("markdown")):
        assert "<img" not in page
        assert "javascript:" not in page


def test_csv_has_a_row_a_call():
    first, second = csv.DictReader(io.StringIO(REGISTER.render("csv")))
    assert (first["status"], first["text"], first["sources"]) == ("open", f"'{OPEN.text}", "2 4")
    assert (second["place"], second["closed_text"]) == ("14 Heron Close", "Marta is safe")
    assert datetime.fromisoformat(second["time"]) == TIME


def test_json_has_each_status():
    assert [call["status"] for call in json.loads(REGISTER.render("json"))["calls"]] == ["resolved", "open"]


def test_an_empty_register_says_so():
    empty = replace(REGISTER, calls=())
    assert "No call for help was found" in str(empty)
    assert empty.render("csv").startswith("number,status,")
    with pytest.raises(UsageError, match="no latex form"):
        empty.render("latex")
