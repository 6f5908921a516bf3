"""What must hold for any input."""

import csv
import gzip
import io
import json
from contextlib import suppress
from datetime import UTC, datetime
from unittest.mock import patch
from xml.sax.saxutils import escape

from hypothesis import given, settings
from hypothesis import strategies as st

from tidings import InputError, read
from tidings.documents import SCHEMA
from tidings.readers import limits

quick = settings(derandomize=True, max_examples=40, deadline=None, database=None)
pieces = st.sampled_from(["a", "é", "£5", ",", ";", "\t", "|", '"', "'", "\n", " ", "\\"])
texts = st.lists(pieces, max_size=8).map(lambda inner: f"Shut{''.join(inner)}now")
times = st.datetimes(datetime(2001, 1, 1), datetime(2029, 1, 1)).map(
    lambda time: time.replace(microsecond=0, tzinfo=UTC)
)
SPELLINGS = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%S%z",
    "%a %b %d %H:%M:%S %z %Y",
    "%a, %d %b %Y %H:%M:%S GMT",
    "%B %d, %Y at %I:%M:%S %p",
    "%d/%m/%Y %H:%M:%S",
    "%Y%m%d%H%M%S",
]
# What each format's files open with, so that random content reaches its parser.
OPENINGS = [
    b"",
    b"id,text\n",
    b'{"text": "a"}\n{',
    b"[",
    b"\xff\xfe",
    b"PK\3\4",
    b"\x1f\x8b",
    b"%PDF",
    b"PAR1",
]
OPENINGS += [b"<rss><item>", b"<DOC><TEXT>", b"window.YTD.tweets.part0 = ", b"14/03/2025, 18:05 - a: b\n" * 2]
OPENINGS += [b'<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2">']


def table(rows, separator=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue()


@quick
@given(
    posts=st.lists(st.tuples(texts, times), min_size=1, max_size=6),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    titles=st.sampled_from([[], [["Flood posts"]], [["Flood posts"], []]]),
    spelling=st.sampled_from(SPELLINGS),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_a_table_reads_the_same_however_it_is_written(
    posts, separator, quoting, case, titles, spelling, end, encoding, pack
):
    rows = [[number, text, time.strftime(spelling)] for number, (text, time) in enumerate(posts)]
    header = map(case, ["post id", "full text", "created at"])
    saved = table([*titles, header, *rows], separator, quoting=quoting).replace("\n", end).encode(encoding)
    assert read(io.BytesIO(pack(saved)), strict=True, day_first=True).table["text", "time"].rows() == posts


@quick
@given(st.lists(st.sampled_from(["1", "a b", ",", ",", '"', '""', "\n", "\n", " "]), max_size=40))
def test_polars_and_python_parse_any_rows_alike(marks):
    def parsed(block_bytes):
        with patch.object(limits, "BLOCK_BYTES", block_bytes):
            found = read(io.StringIO("id,text,author\n0,Shut,ana\n" + "".join(marks) + "\n"))
        return list(found), found.account

    assert parsed(500) == parsed(limits.BLOCK_BYTES)  # a block that is small for its limit is left to Python


@settings(quick, max_examples=150)
@given(
    st.sampled_from(OPENINGS),
    st.binary(max_size=40) | st.text('{}[]<>/",:;\n\\&a1é', max_size=40).map(str.encode),
)
def test_any_bytes_give_documents_or_a_clear_error(opening, rest):
    with suppress(InputError):
        found = read(io.BytesIO(opening + rest), include_private=True).table
        assert found.schema == SCHEMA and not found["id"].has_nulls() and found["text"].str.len_bytes().min()


@quick
@given(
    st.lists(
        st.tuples(st.sampled_from("1234"), texts | st.sampled_from(["", "NA", "[deleted]"]), st.booleans())
    ),
    st.booleans(),
)
def test_every_row_is_read_or_counted(posts, as_json):
    rows = [("0", "Open", "public"), *((id, text, "direct" * is_private) for id, text, is_private in posts)]
    header = ["id", "text", "visibility"]
    lines = "".join(json.dumps(dict(zip(header, row, strict=True))) + "\n" for row in rows)
    account = read(io.StringIO(lines if as_json else table([header, *rows]))).account
    assert account.read + account.skipped == len(rows)


words = st.sampled_from(["Shut", "Depth < 2 m", "A & B", "<p>One</p><p>two…</p>", "a\nb", "é &amp; ü", ""])
RSS = [
    "<title>{}</title>",
    "<description>{}</description>",
    "<content:encoded>{}</content:encoded>",
    "<guid>https://n.example/2</guid>",
    "<link>https://n.example/1?utm_source=a</link>",
    "<dc:creator>Ada Quill</dc:creator>",
    "<pubDate>Fri, 14 Mar 2025 06:05:00 GMT</pubDate>",
    "<media:content url='a.jpg'><media:title>IMG</media:title></media:content>",
]
ATOM = [
    "<title>{}</title>",
    "<summary type='html'>{}</summary>",
    "<content type='xhtml'><div xmlns='http://www.w3.org/1999/xhtml'><p>{}</p>Then</div></content>",
    "<id>tag:n.example,2025:1</id>",
    "<link rel='enclosure' href='https://n.example/a.jpg'/><link href='https://n.example/1'/>",
    "<author><name>Ada Quill</name><email>ada@n.example</email></author>",
    "<updated>2025-03-14T06:05:00Z</updated>",
    "<source><title>The Wire</title></source>",
]
SPACES = (
    'xmlns:media="http://search.yahoo.com/mrss/" xmlns:dc="http://purl.org/dc/elements/1.1/" '
    'xmlns:content="http://purl.org/rss/1.0/modules/content/"'
)
FEEDS = {
    f"<rss {SPACES}><channel><title>Herald</title><item><title>First</title></item>"
    "<item>{}</item></channel></rss>": RSS,
    '<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en"><title>Herald</title>'
    "<entry><title>First</title></entry><entry>{}</entry></feed>": ATOM,
}


@settings(quick, max_examples=80)
@given(st.sampled_from(list(FEEDS)), st.dictionaries(st.integers(0, 7), words, min_size=3))
def test_a_feed_reads_alike_whole_and_entry_by_entry(feed, chosen):
    text = feed.format("".join(FEEDS[feed][at].format(escape(each)) for at, each in chosen.items()))
    assert list(read(io.StringIO(text))) == list(read(io.StringIO(f"{text}<not valid")))
