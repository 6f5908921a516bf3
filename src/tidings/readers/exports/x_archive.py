"""The archive that X gives an account's owner: scripts that each hold a JSON array."""

import re
from pathlib import PurePath
from typing import Any

from tidings.readers.json_records import json_items, load
from tidings.readers.log import Log
from tidings.readers.schema import Row
from tidings.readers.sources import Source

OPENING = r"\s*window\.(?:YTD\.(\w+)\.part\d+|__THAR_CONFIG) ?= ?"
_POSTS = ("tweet", "tweets", "community_tweet")


def posts(source: Source, log: Log) -> list[Row]:
    """Files come in order of name, so the account and the whole of long posts are known before the posts."""
    opening: Any = re.match(OPENING, source.opening, re.IGNORECASE)
    if opening[1] not in ("account", "note_tweet", *_POSTS):  # direct messages, likes, contacts
        return [{"skip": "other files of an archive"}]
    known, rows = log.archives.setdefault(str(PurePath(source.name).parent), {}), []
    for item in json_items(source.text()[opening.end() :].rstrip("; \n"), source.name, lambda _: None):
        match load(item[0]):
            case {"account": {"username": str(name)}}:
                known["author"] = name
            case {"noteTweet": {"createdAt": str(time), "core": {"text": str(text)}}}:
                known[time[11:19], text[:10]] = text
            case {"tweet": {"id_str": str(), "full_text": str()} as post} | (
                {"id_str": str(), "full_text": str()} as post
            ):
                rows.append(_row(post, known))
            case _:
                rows.append({"skip": "unreadable"})
    return rows


def _row(post: dict[str, Any], known: dict[Any, str]) -> Row:
    id, text, time = post["id_str"], post["full_text"], str(post.get("created_at"))
    # Only its time and its first words tie the whole of a long post to the post.
    whole = known.get((time[11:19], text[:10])) or known.get(
        (time[11:19], re.sub(r"^(@\w+ )+", "", text)[:10])
    )
    return {
        "id": id,
        "platform": "x",
        "key": f"x {id}",
        "text": whole or text,
        "time": post.get("created_at"),
        "author": known.get("author"),
        "url": f"https://x.com/{known.get('author', 'i')}/status/{id}",
        "language": post.get("lang"),
        "reply_to": post.get("in_reply_to_status_id_str"),
        "capped": not whole,
    }
