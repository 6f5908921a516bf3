import pytest

from tidings import InputError, read, summarize

AT_ONE = "2025-10-08T01:00:00Z"
SHUT = "The bridge is shut."
RIGHT = {
    "bsky-thread.json": [{"text": SHUT, "author": "a.example", "time": AT_ONE}],
    "cap-in.atom": [{"text": "Leave Eastbank now.", "author": "w@a.example", "time": AT_ONE}],
    "compact-time.csv": [{"time": "2025-10-14T06:05:00Z"}],
    "crowdtangle.csv": [{"text": SHUT, "author": "averley", "time": "2025-10-08T04:00:00Z"}],
    "guid-only.rss": [{"url": "https://n.example/1"}],
    "messenger.json": [{"text": "Le pont est fermé à cause de la crue"}, {"time": "2023-11-14T22:14:20Z"}],
    "nested-quote.rss": [{"text": "This is false."}],
    "outbox.json": [{"text": SHUT, "author": "a@m.example", "url": "https://m.example/@a/1", "time": AT_ONE}],
    "pandas-user.csv": [{"author": "ann"}],
    "reddit-link.rss": [{"text": "Seven dead as the Senn floods Averley", "author": "ann"}],
    "squarespace.rss": [{"title": "Update"}],
    "telegram-control.json": [{"author": "Averley News"}, {"text": "Pasted\nfrom Word"}],
    "telegram-deleted-sender.json": [{"author": None}],
    "tweets.js": [{"url": "https://x.com/i/status/1600000000000000000"}, {"language": "en"}, {}],
    "twint.csv": [{"time": "2020-12-29T19:18:50Z"}],
    "user-name.csv": [{"author": "AverleyPolice"}],
    "ushahidi.csv": [{"id": "1", "title": "Bridge shut", "time": AT_ONE}],
    "whatsapp.txt": [{"time": "2025-10-08T01:12:00Z"}, {}, {"author": "Bo Tan"}],
    "zone-column.csv": [{"time": "2020-12-29T19:18:50Z"}],
}


@pytest.mark.parametrize(("name", "right"), RIGHT.items())
def test_each_case_gives_its_right_values(cases, name, right):
    documents = read(cases / name, strict=True, include_private=True, day_first=True)
    assert [{key: found[key] for key in each} for found, each in zip(documents, right, strict=True)] == right


@pytest.mark.parametrize("name", ["whatsapp.txt", "messenger.json"])
def test_chats_are_private(cases, name):
    with pytest.raises(InputError, match="--include-private"):
        read(cases / name)


def test_no_senders_number_reaches_a_brief(cases):
    brief = summarize(cases / "whatsapp.txt", include_private=True, day_first=True)
    assert brief.lines and "7700" not in brief.render("json")
