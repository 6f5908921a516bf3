"""The archive that X gives an account's owner: scripts that each hold a JSON array."""

import re
from pathlib import PurePath
from typing import Any

from tidings.readers.drafts import BAD, Row
from tidings.readers.input_file import InputFile
from tidings.readers.json_records import json_items, load

_POSTS = ("tweet", "tweets", "community_tweet")


def read(file: InputFile) -> list[Row]:
    """Files come in order of name, so the account and the whole of long posts are known before the posts."""
    kind = re.match(r"\s*window\.YTD\.(\w+)", file.opening)
    if not kind or kind[1] not in ("account", "note_tweet", *_POSTS):  # direct messages, likes, contacts
        return [{"skip": "other files of an archive"}]
    known, rows = file.log.archives.setdefault(str(PurePath(file.name).parent), {}), []
    for item in json_items(file.text().partition("=")[2].rstrip("; \n"), file.name, lambda _: None):
        record = load(item[0])
        record = record.get("tweet", record) if isinstance(record, dict) else record
        match record:
            case {"account": {"username": str(name)}}:
                known["author"] = name
            case {"noteTweet": {"createdAt": str(time), "core": {"text": str(text)}}}:
                known[time[11:19], text[:10]] = text
            case {"id_str": str(), "full_text": str()}:
                rows.append(_row(record, known))
            case _:
                rows.append({"skip": BAD})
    return rows


def _row(post: dict[str, Any], known: dict[Any, str]) -> Row:
    id, text, time = post["id_str"], post["full_text"], str(post.get("created_at"))
    # Only its time and its first words tie the whole of a long post to the post.
    beginnings = text[:10], re.sub(r"^(@\w+ )+", "", text)[:10]
    whole = next(filter(None, (known.get((time[11:19], words)) for words in beginnings)), None)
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
