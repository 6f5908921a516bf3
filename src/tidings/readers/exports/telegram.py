"""Telegram Desktop's `result.json`, of one chat or of a whole account."""

from typing import Any

import polars as pl

from tidings.readers.drafts import NOT_A_POST
from tidings.readers.exports.export import Columns, Export, on_platform, reason

_KEPT = (
    "id",
    "type",
    "date",
    "date_unixtime",
    "edited_unixtime",
    "from",
    "forwarded_from",
    "reply_to_message_id",
    "reply_to_peer_id",
)


def messages(export: Any) -> list[Any] | None:
    """Each message with its chat, and with its pieces of text joined; None for other JSON."""
    if not isinstance(export, dict):
        return None
    lists = [export[key].get("list") for key in ("chats", "left_chats") if isinstance(export.get(key), dict)]
    chats = [chat for each in (*lists, [export]) if isinstance(each, list) for chat in each if _is_chat(chat)]
    return [_flat(message, chat) for chat in chats for message in chat["messages"]] if chats else None


def _is_chat(value: Any) -> bool:
    if not isinstance(value, dict) or not isinstance(value.get("messages"), list) or "id" not in value:
        return False
    return str(value.get("type")).endswith(("chat", "group", "channel", "messages", "replies", "codes"))


def _flat(message: Any, chat: dict[str, Any]) -> Any:
    if not isinstance(message, dict):
        return message
    flat = {key: message[key] for key in _KEPT if key in message}
    text = message.get("text") or message.get("rich_message")
    return flat | {
        "text": text if isinstance(text, str) else _words(text, "reply_to_message_id" in message),
        "is_forward": "forwarded_from" in message,
        "telegram_chat": chat["id"],
        "chat_name": chat.get("name"),
        "chat_type": chat["type"],
    }


def _words(piece: Any, is_reply: bool) -> str:
    if isinstance(piece, list):
        return "".join(_words(each, is_reply) for each in piece)
    if not isinstance(piece, dict):
        return piece if isinstance(piece, str) else ""
    if isinstance(blocks := piece.get("blocks") or piece.get("items"), list):
        return "\n".join(_words(block, is_reply) for block in blocks)
    words = _words(piece.get("text"), is_reply)
    if piece.get("type") == "blockquote":  # in a reply, it is the claim that is being answered
        return "" if is_reply else f"“{words}”"
    return "" if piece.get("type") == "strikethrough" else words


def _columns() -> Columns:
    chat, sender = pl.col("telegram_chat") + ":", pl.coalesce("from", "chat_name")
    is_forward = pl.col("is_forward") == "true"
    parent_chat = pl.coalesce(pl.col("reply_to_peer_id").str.extract(r"(\d+)") + ":", chat)
    return {
        **on_platform("telegram", chat + pl.col("id")),
        "text": pl.col("text"),
        "time": pl.coalesce("date_unixtime", "date"),  # `date` is the exporting computer's local time
        "edited": pl.col("edited_unixtime"),
        "author": pl.when(is_forward).then("forwarded_from").otherwise(sender),
        "reposted_by": pl.when(is_forward).then(sender),
        "reply_to": parent_chat + pl.col("reply_to_message_id"),
        "private": ~pl.col("chat_type").str.starts_with("public"),
        "skip": reason(pl.col("type") != "message", NOT_A_POST),
    }


MESSAGES = Export("Telegram", ("telegram_chat chat_type",), _columns)
