import json
import re

import polars as pl
import pytest

from tidings import InputError, UsageError, read, summarize
from tidings.readers.drafts import Export

X_CUT = {"cut": [10]}
FOURCAT = {"cut": [10], "unrelated": [4]}
FEED = {"unrelated": [3, 4, 7], "names": True}
DIFFERENCES = {
    "twarc1_v11.jsonl": X_CUT,
    "twarc2_flat.jsonl": X_CUT,
    "twarc2_pages.jsonl": X_CUT,
    "twarc_csv.csv": X_CUT,
    "snscrape_twitter.jsonl": {},
    "zeeschuimer_x.ndjson": {},
    "4cat_x.ndjson": {},
    "4cat_x.csv": FOURCAT,
    "zeeschuimer_x.csv": FOURCAT,
    "bluesky_feed.json": {},
    "bluesky_search.json": {"absent": [3]},
    "bluesky_jetstream_v1.jsonl": {"skipped": 2},
    "bluesky_jetstream_v2.jsonl": {"skipped": 2},
    "mastodon_statuses.json": {},
    "reddit_*.ndjson": {"skipped": 1, "replies": [7]},
    "telegram_result.json": {"skipped": 2, "replies": [7], "names": True},
    "feed_rss2.xml": FEED,
    "feed_atom.xml": FEED,
}
RELATIONS = ("repost_of", "reply_to", "quote_of")


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def words(text, platform):
    return (re.sub(r"https://\S+", "", text) if platform == "x" else text).removeprefix("@ex_council").split()


@pytest.mark.parametrize(("name", "differences"), DIFFERENCES.items())
def test_each_sample_gives_the_expected_posts(samples, name, differences):
    posts = {post["n"]: post for post in json.loads((samples / "expected.json").read_bytes())}
    documents = read(samples / name, strict=True)
    by_time = {document["reposted_at"] or document["time"]: document for document in documents}
    found = {n: by_time.get(post["time"].replace(".000", "")) for n, post in posts.items()}
    assert [n for n in posts if not found[n]] == differences.get("absent", [])
    assert documents.account.skipped == differences.get("skipped", 0)
    for n, document in found.items():
        if document is None:
            continue
        post, platform = dict(posts[n]), document["platform"]
        if n in differences.get("unrelated", []):
            post |= dict.fromkeys(RELATIONS)
        if n in differences.get("replies", []):
            post |= {"reply_to": post["quote_of"], "quote_of": None}
        assert document["cut"] == (n in differences.get("cut", []))
        text = post["text"].removesuffix(" safe to drink.") if document["cut"] else post["text"]
        assert words(document["text"], platform) == words(text, platform)
        assert [document[each] for each in RELATIONS] == [
            post[each] and found[post[each]]["id"] for each in RELATIONS
        ]
        written = posts[post["repost_of"] or n]
        assert document["time"] == written["time"].replace(".000", "")
        if "jetstream" not in name:
            author = document["author"].replace("-", "_").removesuffix(".example.com")
            assert author == written["author_name" if differences.get("names") else "author"]
        assert (document["reposted_by"] is not None) == bool(post["repost_of"])
        assert document["url"] == found[written["n"]]["url"]
        assert document["language"] in (post["lang"], None) or name == "feed_rss2.xml"
        if platform == "x":
            assert document["id"] == post["x_id"]
            assert document["url"] == f"https://x.com/{written['author']}/status/{written['x_id']}"


def test_a_post_in_several_exports_counts_once_with_its_fullest_text(samples):
    documents = read([samples / "twarc_csv.csv", samples / "snscrape_twitter.jsonl", samples / "4cat_x.csv"])
    assert (len(documents), documents.account.reasons) == (10, {"repeated": 20})
    assert documents.table["text"][0].endswith("safe to drink.")


def test_formats_may_be_joined_in_one_file(samples, file):
    names = ("twarc2_pages.jsonl", "reddit_submissions.ndjson", "bluesky_jetstream_v2.jsonl")
    joined = file("all", b"".join((samples / name).read_bytes() for name in names) + b'{"text": "Hello"}')
    assert list(read(joined)) == list(read([*(samples / name for name in names), {"text": "Hello"}]))


def test_equal_ids_on_two_platforms_are_two_posts():
    tweet = {"id_str": "7", "text": "Bridge shut", "user": {"screen_name": "a"}}
    toot = {
        "id": "7",
        "uri": "https://s.example/7",
        "content": "<p>Bridge shut</p>",
        "account": {"acct": "a"},
    }
    assert read([tweet, toot]).table.select("id", "platform").rows() == [("7", "x"), ("7", "mastodon")]


def test_damaged_ids_are_reported_and_neither_merge_nor_link(samples):
    documents = read(samples / "twarc_csv_spreadsheet_damaged.csv")
    assert documents.table["id"].n_unique() == 10 and not documents.table["url"].count()
    assert any("1.90071E+18 is damaged" in note for note in documents.account.notes)
    assert documents.table.filter(reposted_by="ex_walker")["author"].to_list() == ["ex_council"]


def test_a_missing_author_is_read_and_a_cut_off_line_is_named(samples, file):
    first, second, third = records(samples / "4cat_x.ndjson")[:3]
    second["core"]["user_results"] = {}
    path = file("x.ndjson", f"{json.dumps(first)}\n{json.dumps(second)}\n{json.dumps(third)[:300]}")
    documents = read(path)
    assert (documents.table["author"].to_list(), documents.account.skipped) == (["ex_council", None], 1)
    assert "line 3: it is not valid JSON" in documents.account.notes[-1]
    with pytest.raises(InputError, match="line 3"):
        read(path, strict=True)


def test_a_v2_repost_whose_original_is_not_included_is_credited_and_cut(samples):
    page = records(samples / "twarc2_pages.jsonl")[1]
    stream = {"data": page["data"][2], "includes": {"users": page["includes"]["users"]}}
    (repost,) = read(stream)
    assert (repost["author"], repost["reposted_by"], repost["cut"]) == ("ex_council", "ex_walker", True)
    assert repost["repost_of"] == "1900436732113854471"


def test_private_posts_are_left_out_unless_asked_for(samples):
    statuses = json.loads((samples / "mastodon_statuses.json").read_bytes())
    statuses[0]["visibility"], statuses[1]["visibility"] = "direct", "private"
    assert read(statuses).account.reasons == {"private": 2}
    assert len(read(statuses, include_private=True)) == 10
    chat = json.loads((samples / "telegram_result.json").read_bytes())
    account = {"chats": {"list": [chat, chat | {"id": 5, "type": "personal_chat"}]}}
    assert (len(read(account)), read(account).account.reasons["private"]) == (10, 10)
    with pytest.raises(InputError, match="--include-private"):
        read(chat | {"type": "personal_chat"})


def test_a_post_that_the_stream_later_deletes_is_left_out_with_its_reposts(samples):
    events = records(samples / "bluesky_jetstream_v1.jsonl")
    deletion = events[1] | {"commit": events[1]["commit"] | {"operation": "delete", "record": None}}
    documents = read([*events, deletion])
    assert documents.account.reasons["deleted"] == 2
    assert not documents.table["text"].str.contains("is closed").any()


def test_bluesky_distrusts_a_wrong_clock_and_wrong_offsets(samples):
    event = records(samples / "bluesky_jetstream_v1.jsonl")[0]
    record = event["commit"]["record"]
    record["createdAt"] = "2031-01-01T00:00:00Z"
    record["facets"][0]["index"] = {"byteStart": 31, "byteEnd": 900}
    (post,) = read(event)
    assert (post["time"][:19], post["text"]) == ("2025-03-14T06:05:00", record["text"])


def test_reddit_marks_go_and_a_listing_is_opened():
    body = "&gt; The dam burst\n\n**Not** true, ~~5~~ 2 hurt: [report](https://a.example/r)\n&gt;1 m deep"
    comment = {"id": "c", "body": body, "link_id": "t3_p", "created_utc": "1741936500", "author": "[deleted]"}
    (post,) = read({"kind": "Listing", "data": {"children": [{"kind": "t1", "data": comment}]}})
    assert post["text"] == "Not true,  2 hurt: report https://a.example/r\n>1 m deep"
    assert (post["author"], post["url"]) == (None, "https://www.reddit.com/comments/p/_/c")


def test_an_export_in_a_nested_frame_is_recognised(samples):
    path = samples / "twarc2_flat.jsonl"
    assert list(read(pl.read_ndjson(path))) == list(read(path))


def test_a_feed_opens_nothing_and_keeps_the_entries_before_a_break(file):
    secret = file("secret.txt", "PASSWORD")
    feed = f"""<?xml version="1.0"?><!DOCTYPE rss [<!ENTITY x SYSTEM "{secret.as_uri()}">]>
    <rss><channel><title>Herald</title><item><link>https://a.example/1?utm_source=r&p=2</link>
    <description>Cars & vans&nbsp;wait. &x; More to [&#8230;]</description></item><item><title>Cut"""
    documents = read(file("feed.xml", feed))
    (entry,) = documents
    assert entry["text"] == "Cars & vans\xa0wait. &x; More to […]" and entry["cut"]
    assert (entry["url"], entry["author"], documents.account.skipped) == (
        "https://a.example/1?p=2",
        "Herald",
        1,
    )


def test_a_saved_page_gives_its_article(file):
    body = "The River Ondle rose to 4.2 m on Friday, and the café on Quay Street flooded before dawn. " * 3
    page = f"""<!DOCTYPE html><html lang="en-GB"><head><title>River floods town</title>
    <meta name="author" content="Ada Quill"><link rel="canonical" href="https://news.example/flood">
    <meta property="article:published_time" content="2025-03-14T07:05:00+01:00"></head>
    <body><nav><a href="/">Home</a></nav><article><h1>River floods town</h1><p>{body}</p>
    <blockquote>The dam has burst!</blockquote><p>That claim is false.</p></article></body></html>"""
    (article,) = read(file("saved.html", page))
    assert article["text"] == f"{body.strip()}\n\nThat claim is false."
    assert (article["title"], article["author"], article["kind"]) == (
        "River floods town",
        "Ada Quill",
        "article",
    )
    assert (article["time"], article["url"]) == ("2025-03-14T06:05:00Z", "https://news.example/flood")


def test_trec_is_keeps_every_labelled_post_and_takes_the_time_from_the_id(data):
    documents = read(data / "trecis" / "tweets" / "past.hurricaneFlorence2018.json.gz", strict=True).table
    labels = pl.read_json(data / "trecis" / "labels-2018-2019.json").filter(
        pl.col("eventID").str.contains("Florence")
    )
    assert set() < set(labels["postID"]) <= set(documents["id"])
    assert documents["time"].dt.epoch("s").to_list() == [
        ((int(id) >> 22) + 1288834974657) // 1000 for id in documents["id"]
    ]


def test_a_brief_quotes_the_end_of_a_long_post_only_where_the_export_has_it(samples):
    assert "Tap water is not safe to drink." in summarize(samples / "zeeschuimer_x.ndjson").text
    cut = summarize(samples / "twarc_csv.csv").text
    assert "all weekend" in cut and "Tap water" not in cut


@pytest.mark.parametrize(
    "error",
    [
        {"errors": [{"message": "Rate limit exceeded", "code": 88}]},
        {"errors": [{"title": "Not Found Error"}], "__twarc": {"version": "2"}},
        {"title": "Too Many Requests", "status": 429},
        {"error": "AuthMissing", "message": "Authentication Required"},
    ],
)
def test_an_apis_error_message_is_no_post(samples, file, error):
    posts = (samples / "twarc1_v11.jsonl").read_text(encoding="utf-8")
    documents = read(file("a.jsonl", posts + json.dumps(error)))
    assert (len(documents), documents.account.reasons) == (10, {"error messages": 1})
    with pytest.raises(InputError, match="1 error messages"):
        read(file("b.json", json.dumps(error)))


def test_a_reddit_threads_nested_replies_are_read(file):
    def listing(*children):
        return {"kind": "Listing", "data": {"children": children}}

    def comment(id, replies=""):
        return {"kind": "t1", "data": {"id": id, "body": "Shut", "link_id": "t3_a", "replies": replies}}

    more = {"kind": "more", "data": {"id": "e", "count": 5, "children": ["f"]}}
    thread = [listing(comment("b", listing(comment("c", listing(comment("d"), more)))))]
    documents = read(file("a.json", json.dumps(thread)))
    assert (documents.table["id"].to_list(), documents.account.skipped) == (["b", "c", "d"], 1)


def test_a_second_list_of_posts_is_read_too():
    page = {"posts": [{"text": "Shut"}], "users": [{"name": "ana"}], "comments": [{"text": "Open"}]}
    assert read(page).table["text"].to_list() == ["Shut", "Open"]


def test_newswire_sgml_gives_articles_without_markup(file):
    first = (
        "<DOC><DOCNO> ABC19990421.0284 </DOCNO><HEADLINE>Dam</HEADLINE><TEXT><P>It\nheld.</P></TEXT></DOC>"
    )
    second = '<DOC id="ABC_ENG_20041003.0113" type="story"><TEXT><P>Rain &amp; wind.</P></TEXT></DOC>'
    found = [
        (row["id"], row["title"], row["text"], row["time"]) for row in read(file("wire", first + second))
    ]
    assert found == [
        ("ABC19990421.0284", "Dam", "It held.", "1999-04-21T00:00:00Z"),
        ("ABC_ENG_20041003.0113", None, "Rain & wind.", "2004-10-03T00:00:00Z"),
    ]


def test_a_new_export_needs_only_its_marks_and_paths(monkeypatch):
    columns = {"text": "words", "author": "by.name", "private": "hidden"}
    monkeypatch.setattr("tidings.readers.records.exports", lambda: [Export("Chat", ["by"], columns.copy)])
    documents = read([{"words": "Shut", "by": {"name": "ana"}, "hidden": flag} for flag in (False, True)])
    assert (documents.table["text", "author"].rows(), documents.account.skipped) == ([("Shut", "ana")], 1)
    columns["autor"] = "by.name"
    with pytest.raises(UsageError, match="Did you mean author"):
        read({"words": "Shut", "by": {"name": "ana"}})


def test_the_csv_of_twarc_1(file):
    header = "id,text,user_screen_name,tweet_type,retweet_or_quote_id,retweet_or_quote_screen_name"
    (post,) = read(file("a.csv", f"{header}\n8,Shut,bo,retweet,7,ana\n"))
    assert (post["author"], post["reposted_by"], post["url"]) == ("ana", "bo", "https://x.com/ana/status/7")
