"""The chats in Facebook's and Instagram's "Download your information", and Messenger's own export."""

import re
from contextlib import suppress
from typing import Any

from tidings.readers.drafts import DELETED, NOT_A_POST, Row, in_python

_BY_THE_APP = re.compile(
    r"Reacted \S+ to your message ?|Liked a message"
    r"|.{1,60} (?:sent an attachment|poll (?:has|is) .*|(?:left|named|joined) the group.*)\."
)


def _messages(chat: Any) -> list[Row] | None:
    match chat:
        case {"messages": [{"sender_name": _, "timestamp_ms": _} | {"senderName": _, "timestamp": _}, *_]}:
            return [_row(each if isinstance(each, dict) else {}) for each in chat["messages"]]
    return None


def _row(message: dict[str, Any]) -> Row:
    text = _mended(message.get("content")) or message.get("text")
    is_event = "call_duration" in message or "users" in message or _BY_THE_APP.fullmatch(str(text))
    is_gone = message.get("is_unsent") or message.get("isUnsent")
    return {
        "text": text,
        "time": message.get("timestamp_ms") or message.get("timestamp"),
        "author": _mended(message.get("sender_name")) or message.get("senderName"),
        "platform": "messenger",
        "private": True,
        "skip": DELETED if is_gone else NOT_A_POST if is_event else None,
    }


def _mended(text: Any) -> Any:
    """Facebook writes each byte of UTF-8 as if it were a character."""
    with suppress(UnicodeError, AttributeError):
        return text.encode("latin-1").decode()
    return text


EXPORTS = (in_python("Messenger", _messages),)
