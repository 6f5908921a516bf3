"""Telegram Desktop's `result.json`, of one chat or of a whole account."""

import re
from typing import Any

from tidings.readers.drafts import NOT_A_POST, Row, in_python


def _messages(export: Any) -> list[Row] | None:
    if not isinstance(export, dict):
        return None
    lists = [export[key].get("list") for key in ("chats", "left_chats") if isinstance(export.get(key), dict)]
    chats = [chat for each in (*lists, [export]) if isinstance(each, list) for chat in each if _is_chat(chat)]
    return [_row(message, chat) for chat in chats for message in chat["messages"]] if chats else None


def _is_chat(value: Any) -> bool:
    if not isinstance(value, dict) or not isinstance(value.get("messages"), list) or "id" not in value:
        return False
    return str(value.get("type")).endswith(("chat", "group", "channel", "messages", "replies", "codes"))


def _row(message: Any, chat: dict[str, Any]) -> Row:
    if not isinstance(message, dict) or message.get("type") != "message":
        return {"skip": NOT_A_POST}
    id, parent = f"{chat['id']}:{message.get('id')}", message.get("reply_to_message_id")
    parent_chat = re.sub("^(?:channel|chat)", "", str(message.get("reply_to_peer_id", chat["id"])))
    # Only a channel speaks for itself. In a group, a sender without a name has deleted their account.
    sender = message.get("from") or (chat.get("name") if chat["type"].endswith("channel") else None)
    is_forward = "forwarded_from" in message
    return {
        "id": id,
        "platform": "telegram",
        "key": f"telegram {id}",
        "text": _words(message.get("text") or message.get("rich_message"), bool(parent)),
        "time": message.get("date_unixtime") or message.get("date"),  # `date` is in the exporter's own zone
        "edited": message.get("edited_unixtime"),
        "author": message["forwarded_from"] if is_forward else sender,
        "reposted_by": (sender or "a deleted account") if is_forward else None,
        "reply_to": parent and f"{parent_chat}:{parent}",
        "private": not chat["type"].startswith("public"),
    }


def _words(piece: Any, is_reply: bool) -> str:
    if isinstance(piece, list):
        return "".join(_words(each, is_reply) for each in piece)
    if not isinstance(piece, dict):
        return piece if isinstance(piece, str) else ""
    if isinstance(blocks := piece.get("blocks") or piece.get("items"), list):
        words = "\n".join(_words(block, is_reply) for block in blocks)
    else:
        words = _words(piece.get("text"), is_reply)
    if piece.get("type") == "blockquote":  # in a reply, it is the claim that is being answered
        return "" if is_reply else f"“{words}”"
    return "" if piece.get("type") == "strikethrough" else words


EXPORTS = (in_python("Telegram", _messages),)
