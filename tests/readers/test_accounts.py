"""Chats, and the archives that platforms give an account's owner."""

import json
import shutil

import pytest

from tidings import read


@pytest.mark.parametrize(
    "head",
    [
        "14/03/2025, 18:05 - ",
        "3/14/25, 6:05\u202fPM - ",
        "\u200e[14.03.25, 18:05:00] ",
        "14/3/2025 6:05 p.\xa0m. - ",
        "[2025-03-14, 18.05.00] ",
        "2025/3/14 下午6:05 - ",
        "2025. 3. 14. 오후 6:05 - ",
        "14.03.25, 6:05 nachm. - ",
        "14.3.2025 klo 18.05 - ",
        "14\u200f/3\u200f/2025، 6:05 م - ",
        "[18:05, 14/03/2025] ",
        "[6:05 PM, 3/14/2025] ",
    ],
)
def test_whatsapp_in_each_countrys_layout(file, head):
    entries = [
        "Street: \u200eMessages are protected.",
        'Ana changed the subject to "Flood: help"',
        "Ana: Note: the bridge\nis shut <This message was edited>",
        "Bo: <Multimedia omitido>",
        "Bo: This message was deleted",
        "\u202a+44 7700 900123\u202c: IMG-01.jpg (file attached)\nThe ford now",
    ]
    documents = read(
        file("_chat.txt", "".join(f"{head}{each}\r\n" for each in entries)), include_private=True
    )
    assert [(each["author"][:6], each["text"], each["time"]) for each in documents] == [
        ("Ana", "Note: the bridge\nis shut", "2025-03-14T18:05:00Z"),
        ("member", "The ford now", "2025-03-14T18:05:00Z"),
    ]
    assert documents.account.skipped == 4


def test_prose_with_times_is_no_chat(file):
    for text in (
        "Chats are end-to-end encrypted.",
        "14/03/2025 06:05 - Bridge shut\n14/03/2025 07:05 - Open\n",
    ):
        assert read(file("a.txt", text)).table["kind"].to_list() == ["article"]


def test_xs_archive_as_a_folder_and_as_its_zip(file, tmp_path):
    def script(name, *items):
        file(
            f"x/data/{name}.js", f"window.YTD.{name.replace('-', '_')}.part0 = {json.dumps(items, indent=1)}"
        )

    time, whole = "Fri Mar 14 06:05:00 +0000 2025", "The bridge is shut. Tap water is not safe."
    script("account", {"account": {"username": "ana", "email": "ana@a.example"}})
    script("direct-messages", {"dmConversation": {"messages": [{"text": "A secret"}]}})
    script("like", {"like": {"fullText": "Someone else's"}})
    script("note-tweet", {"noteTweet": {"createdAt": "2025-03-14T06:05:00.000Z", "core": {"text": whole}}})
    texts = "The bridge is shut. Tap…", "RT @police: Stay inside"
    script(
        "tweets",
        *(
            {"tweet": {"id_str": str(id), "full_text": text, "created_at": time}}
            for id, text in enumerate(texts, 1)
        ),
    )
    for name in ("Your archive.html", "assets/js/main.js", "data/README.txt", "data/tweets_media/1.jpg"):
        file(f"x/{name}", "Not a post")
    for archive in (tmp_path / "x", shutil.make_archive(tmp_path / "all", "zip", tmp_path / "x")):
        documents = read(archive, strict=True)
        assert documents.table.select("text", "author", "reposted_by").rows() == [
            (whole, "ana", None),
            ("Stay inside", "police", "ana"),
        ]
        assert documents.account.reasons == {"other files of an archive": 2}


def test_mastodons_archive_keeps_direct_posts_out(cases, file, tmp_path):
    outbox = json.loads((cases / "outbox.json").read_bytes())
    (post,) = outbox["orderedItems"]
    direct = post | {"to": ["https://m.example/users/Public"], "object": post["object"] | {"id": "2"}}
    outbox["orderedItems"] += [direct, {"type": "Announce", "object": "https://m.example/9"}]
    file("m/outbox.json", json.dumps(outbox))
    file("m/actor.json", '{"summary": "About me"}')
    documents = read(tmp_path / "m")
    assert (len(documents), documents.account.reasons) == (1, {"private": 1, "reposts of absent posts": 1})


def test_a_bluesky_thread_gives_the_posts_above_and_below(cases):
    view = json.loads((cases / "bsky-thread.json").read_bytes())["thread"]

    def node(key, **more):
        return {"post": view["post"] | {"uri": view["post"]["uri"] + key}} | more

    thread = node("b", parent=node("a"), replies=[node("c", replies=[node("d")]), {"notFound": True}])
    documents = read({"thread": thread})
    assert [each["id"][-1] for each in documents] == list("abcd")
    assert documents.account.reasons == {"blocked or gone": 1}
