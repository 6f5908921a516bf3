import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tidings import InputError, read, summarize
from tidings.readers.markup import html_text

NAMESPACES = (
    'xmlns:media="http://search.yahoo.com/mrss/" xmlns:content="http://purl.org/rss/1.0/modules/content/" '
    'xmlns:cap="urn:oasis:names:tc:emergency:cap:1.1"'
)
PICTURE = "<media:content><media:title>IMG_7.jpg</media:title>{}</media:content>"
CAPTION = "<media:description>A photograph of the bridge in a dry summer long ago</media:description>"


def rss(item):
    channel = f"<title>Herald</title><link>https://www.herald.example/</link><item>{item}</item>"
    return f'<rss version="2.0" {NAMESPACES}><channel>{channel}</channel></rss>'


@pytest.mark.parametrize(
    ("item", "text"),
    [
        (
            "<title>M 5.1 near Tarn</title><description>Depth 9 km</description>",
            "M 5.1 near Tarn\n\nDepth 9 km",
        ),
        (
            "<title>The bridge is…</title><description>The bridge is shut.</description>",
            "The bridge is shut.",
        ),
        (f"{PICTURE.format('')}<title>Shut</title>", "Shut"),
        (f"<description>Shut</description>{PICTURE.format(CAPTION)}", "Shut"),
        (f"{PICTURE.format(CAPTION)}<description>Shut</description>", "Shut"),
        (
            "<title>Film</title><media:group><media:description>Shut</media:description></media:group>",
            "Film\n\nShut",
        ),
        ("<description>A…</description><content:encoded>A <p>b</p> c</content:encoded>", "A\n\nb\n\nc"),
        ("<title>Shut</title><description>&lt;a href='x'&gt;Comments&lt;/a&gt;</description>", "Shut"),
        ("<title>Depth &lt; 2 m</title>", "Depth < 2 m"),
        (
            "<title>Gale</title><cap:areaDesc>Tarn</cap:areaDesc><cap:status>Actual</cap:status>",
            "Gale\n\nTarn",
        ),
    ],
)
def test_an_entrys_words(file, item, text):
    assert [each["text"] for each in read(file("feed", rss(item)))] == [text]


@pytest.mark.parametrize(
    ("item", "author"),
    [
        ("<link>https://herald.example/1</link>", "Herald"),
        ("<link>https://other.example/1</link>", "other.example"),
        ("<link>https://herald.example/@ana/1</link>", "ana"),
        ('<source url="https://wire.example">The Wire</source>', "The Wire"),
        ("<author>ada@herald.example (Ada Quill)</author>", "Ada Quill"),
    ],
)
def test_a_feed_is_not_credited_with_what_it_gathers(file, item, author):
    assert read(file("feed", rss(f"<title>Shut</title>{item}"))).table["author"].to_list() == [author]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<dl><dt>Dead</dt><dd>7</dd></dl><h2>Roads</h2>Shut<br>now", "Dead\n\n7\n\nRoads\n\nShut\nnow"),
        ("<blockquote><blockquote>a</blockquote><p>b</blockquote>False", "False"),
        ('<a title="a > b">#<span>flood</span></a> <s>9</s> 7 <q>dead</q>', "#flood 7 “dead”"),
        ("<div>" * 5000 + "Deep", "Deep"),
        ("<table><tr><td>7<td>12</table>", "7 12"),
    ],
)
def test_html_as_text(html, text):
    assert html_text(html) == text


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["<p>", "</p>", "<b>", "</b>", "<br>", "<li>", "</div>", "a", "é", "&lt;"])))
def test_no_arrangement_of_tags_loses_a_letter(pieces):
    letters = "".join(piece for piece in pieces if piece[0] != "<").replace("&lt;", "<")
    assert "".join(html_text("".join(pieces)).split()) == letters


def alert(id="A-1", status="Actual", kind="Alert", more="", sender="w@a.example", words="Leave\n  Eastbank."):
    return f"""<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2"><identifier>{id}</identifier>
    <sender>{sender}</sender><sent>2025-10-08T03:00:00+02:00</sent><status>{status}</status>
    <msgType>{kind}</msgType>{more}<info><language>fr</language><headline>Crue</headline></info>
    <info><senderName>Rivers Agency</senderName><headline>Flood warning</headline>
    <description>{words}</description><instruction>Go uphill.&lt;br/&gt;Take pets.</instruction>
    <area><areaDesc>Averley</areaDesc></area></info></alert>"""


def test_an_alert_alone(file):
    documents = read(file("a.cap", f'<?xml version="1.0" encoding="ISO-8859-1"?>{alert()}'))
    (found,) = documents
    assert found["text"] == "Flood warning\n\nAverley\n\nLeave Eastbank.\n\nGo uphill.\n\nTake pets."
    assert (found["author"], found["time"]) == ("Rivers Agency", "2025-10-08T01:00:00Z")
    assert documents.account.reasons == {"translations": 1}
    with pytest.raises(InputError, match="damaged"):
        read(file("cut.cap", alert()[:-20]))


def test_a_cancellation_cancels_and_an_exercise_does_not(file):
    earlier = "<references>w@a.example,A-1,2025-10-08T03:00:00+02:00</references>"
    alerts = [alert(), alert(sender="other@b.example"), alert("B", "Exercise", "Cancel", earlier)]

    def feed(*alerts):
        entries = "".join(f"<entry><content type='text/xml'>{each}</content></entry>" for each in alerts)
        return read(file("feed", f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'))

    assert (len(feed(*alerts)), feed(*alerts).account.reasons["tests and exercises"]) == (2, 1)
    after = feed(*alerts, alert("C", kind="Cancel", more=earlier))
    cancelled, other = feed(*alerts).table["id"]
    assert (after.table["id"].to_list(), after.deleted.rows()) == ([other], [("cap", cancelled)])
    assert "example" not in cancelled
    worded = feed(alert("C", kind="Cancel", more=earlier, words="The warning is cancelled."))
    assert worded.table["text"].to_list() == ["The warning is cancelled."]


def test_meteoalarms_entries(file):
    entry = (
        "<cap:event>Gale</cap:event><cap:areaDesc>Tarn</cap:areaDesc><cap:sent>2025-10-08T03:00:00Z</cap:sent>"
        "<cap:message_type>{}</cap:message_type>"
    )
    documents = read(file("feed", rss("</item><item>".join(map(entry.format, ["Alert", "Cancel"])))))
    assert [(each["text"], each["time"]) for each in documents] == [("Gale\n\nTarn", "2025-10-08T03:00:00Z")]
    assert documents.account.reasons == {"cancellations": 1}


def test_a_masked_brief_shows_no_address_in_an_id(file):
    item = "<guid isPermaLink='false'>tag:jo@mail.example,2025:7</guid><title>The bridge is shut.</title>"
    brief = summarize(file("feed", rss(item)))
    assert "The bridge is shut." in brief.render("text")
    assert "jo@" not in brief.render("text")
    assert "jo@" in brief.render("text", True)


def test_an_alert_in_teleprinter_style_keeps_its_sentences(file):
    words = (
        "...FLOOD WARNING IN EFFECT...\n\nTHE SERVICE HAS ISSUED A\n\n"
        "* FLOOD WARNING FOR...\nTARN COUNTY...\n\n"
        "* UNTIL 600 AM\n\n* AT 254 AM...RADAR SHOWED RAIN...MOVING\nEAST.\n\n* WHAT...Flooding.\n$$"
    )
    (found,) = read(file("a.cap", alert(words=words)))
    assert found["text"].split("\n\n")[2:-2] == [
        "FLOOD WARNING IN EFFECT.",
        "THE SERVICE HAS ISSUED A FLOOD WARNING FOR TARN COUNTY UNTIL 600 AM",
        "AT 254 AM, RADAR SHOWED RAIN, MOVING EAST.",
        "WHAT: Flooding.",
    ]
    assert "We wait... Stay in." in read(file("b.cap", alert(words="We wait... Stay in."))).table["text"][0]


def test_an_alert_that_a_feed_cuts_off_is_counted_and_not_read(file):
    entries = f"<entry>{alert()}</entry><entry>{alert('B')[:-80]}"
    documents = read(file("feed", f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}'))
    assert (len(documents), documents.account.reasons["unreadable"]) == (1, 1)


@pytest.mark.parametrize(
    "feed",
    [
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Herald</title></channel>'
        "<item><title>Shut</title><dc:date>2025-03-14T06:05:00Z</dc:date></item></rdf:RDF>",
        '<feed xmlns="http://purl.org/atom/ns#"><title>Herald</title>'
        "<entry><title>Shut</title><issued>2025-03-14T06:05:00Z</issued></entry></feed>",
    ],
)
def test_older_versions_of_rss_and_atom(file, feed):
    (entry,) = read(file("feed", feed))
    assert (entry["text"], entry["author"], entry["time"]) == ("Shut", "Herald", "2025-03-14T06:05:00Z")


def test_an_invalid_entry_is_mended_or_counted_and_spoils_no_other(file):
    items = [
        "<title><![CDATA[Cars & vans]]></title><description>Wait<br>here\v&ndash; now</description>",
        "<title>Lost</title><link>a < b</link>",
        "<description>Water is &amp;gt;1 m &lt;b&gt;deep&lt;/b&gt;</description>",
    ]
    documents = read(file("feed", rss("</item><item>".join(items))))
    assert documents.table["text"].to_list() == ["Cars & vans\n\nWait\nhere – now", "Water is >1 m deep"]
    assert documents.account.skipped == 1 and "record 2" in documents.account.notes[-1]
