"""Masking: which texts are calls for help, and what is hidden in them and in the texts around them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from tidings.privacy import contacts, homes
from tidings.privacy.names import is_organization, names_in_call, names_someone, places
from tidings.privacy.patterns import Detail, compiled, details, has

HELP_SECTION = "help and needs"
CALLER = "[caller]"
_HANDLE = r"(?<![\w@])@[^\W\d]\w*(?:[.-]\w+)*|(?<![\w@])@\d+[^\W\d]\w*"
_LINK = r"(?i)(?:https?://|\bwww\.)\S*[\w/]"
_PRIVATE_CHAT = (
    r"(?i)\b(?:wa\.me/|whatsapp\.(?:com|net)|t\.me/(?:\+|joinchat)|signal\.(?:me|group)/|discord\.gg/)"
)
_WORDS = r"[^\W\d_]+"


@dataclass(frozen=True)
class Passage:
    """A text, and what is known of it. The classic methods know nothing, so its words are read too."""

    text: str
    author: str | None = None
    is_call: bool = False  # it calls for help, or closes such a call
    section: str | None = None


class Masker:
    """Hides private details in the passages of one result.

    They are read together, so that a name which one of them calls for is hidden in all.
    """

    def __init__(self, passages: Iterable[Passage]) -> None:
        passages = list(dict.fromkeys(passages))
        self._calls = {passage.text for passage in passages if passage.is_call}
        self._offers = {passage.text for passage in passages if passage.section == HELP_SECTION}
        texts = list(dict.fromkeys(passage.text for passage in passages))
        self._calls.update(filter(reads_as_call, texts))
        authors = {passage.author for passage in passages if passage.author and passage.text in self._calls}
        self._callers = {_key(author) for author in authors if not is_organization(author)}
        self._news = "\n".join(text for text in texts if text not in self._calls)
        self._names = {
            tuple(re.findall(_WORDS, shown[start:end].casefold()))
            for shown in map(self._hide_numbers, self._calls)
            for start, end, is_sure in names_in_call(shown)
            if is_sure
        }
        self._names |= {key for key in self._callers if len(key) > 1 and all(map(str.isalpha, key))}
        self._names -= places(self._news)
        self._name_parts = {part for name in self._names for part in name if len(part) > 2}
        self._shown = {text: self._hide(text) for text in texts}

    def text(self, text: str) -> str:
        """A passage, with a word in brackets for each private detail."""
        return self._shown.get(text) or self._hide(text)

    def label(self, text: str) -> str:
        """A title or a note, without the names that the passages gave away."""
        return _hidden(text, self._known_names(text, False))

    def author(self, author: str, is_linked: bool) -> str:
        """A chat names people by their number or address. With a link, what looks so is a public account."""
        if _key(author) in self._callers or _key(author) in self._names:
            return CALLER
        found = [*contacts.phones(author, False), *contacts.addresses(author, False)]
        return author if is_linked else _hidden(author, found)

    def is_call(self, text: str) -> bool:
        return text in self._calls

    def gives_away(self, address: str) -> bool:
        """Whether a link or an id spells a caller's name, or is a private chat's."""
        spelled = f" {' '.join(_key(unquote(address)))} "
        known = (" ".join(key) for key in self._callers | self._names)
        is_named = any(f" {name} " in spelled for name in known if len(name) > 2)
        return is_named or has(_PRIVATE_CHAT, address)

    def _hide(self, text: str) -> str:
        shown, is_call = self._hide_numbers(text), text in self._calls
        # What the news lines name too is a place or an official, unless the call says that it is a person.
        found = [
            Detail(start, end, "name")
            for start, end, is_sure in (names_in_call(shown) if is_call else ())
            if is_sure or shown[start:end] not in self._news
        ]
        return _hidden(shown, [*found, *self._known_names(shown, is_call)])

    def _hide_numbers(self, text: str) -> str:
        is_call = text in self._calls
        is_private = is_call or has("$personal", text)
        is_help_point = not is_call and (
            has("$offer|$help_point", text) or (text in self._offers and not is_private)
        )
        is_notice = has("$to_everyone", text) or (
            has("(?!$venue)$organization", text) and not has("$distress", text)
        )
        is_public = not is_private and (is_help_point or is_notice)
        found = [*contacts.addresses(text, is_public), *homes.door_codes(text, is_call)]
        if is_private:
            found += homes.locations(text)
        if is_call:
            found += details(_LINK, text, "link")
        if not is_public:
            found += contacts.phones(text, is_call)
        text = _hidden(text, found)  # first, so that no part of a phone number is taken for a house's
        return text if is_help_point else _hidden(text, homes.house_numbers(text, is_call))

    def _known_names(self, text: str, is_call: bool) -> Iterator[Detail]:
        for handle in compiled(_HANDLE).finditer(text):
            if _key(handle[0]) in self._callers or (is_call and not is_organization(handle[0])):
                yield Detail(*handle.span(), "name")
        words = list(re.finditer(_WORDS, text)) if self._names else []
        folded = [word[0].casefold() for word in words]
        for at, word in enumerate(words):
            for length in (2, 3, 4):
                if at + length <= len(words) and tuple(folded[at : at + length]) in self._names:
                    yield Detail(word.start(), words[at + length - 1].end(), "name")
            if is_call and word[0][0].isupper() and folded[at] in self._name_parts:
                yield Detail(*word.span(), "name")
        for tag in re.finditer(r"#(\w+)", text):
            if any("".join(name) in tag[1].casefold() for name in self._names if len(name) > 1):
                yield Detail(*tag.span(), "name")


def reads_as_call(text: str) -> bool:
    """Whether the words alone call for help, or close such a call."""
    if has("$search", text) and not has("$news", text):
        return True
    is_plea = has("$plea", text)
    if not is_plea and not has("$distress", text):
        return False
    if has(r"(?i:\b(?:my|our|mis?|minha|meu|mon|ma|mi[ao]|mein\w*|unser\w*)) (?:\w+ )?$relative", text):
        return is_plea or not has("$news", text)
    has_home = any(homes.house_numbers(text, False))
    if has("$to_everyone|$offer", text):
        # "Trapped at 9 Mill Road, and the hotline is busy" is a call still.
        return has_home and has(r"(?i)\b(?:trapped|sos)\b", text)
    if is_plea and (has_home or not has("$news", text) or any(contacts.phones(text, False))):
        return True
    if has("$help_point", text) and not has(r"(?i)\b(?:trapped|stuck|missing|no (?:food|water))\b", text):
        return False
    if has("$news", text):
        return False
    return has_home or any(contacts.phones(text, False)) or names_someone(text)


def with_masked(result: dict[str, Any]) -> dict[str, Any]:
    """A result's JSON form, in which each quote has gained `masked`: its text, fit to forward."""
    quotes = list(_quotes(result, False))
    mask = Masker(passage for _, passage in quotes)
    for quote, passage in quotes:
        quote["masked"] = mask.text(passage.text)
    return result


def _quotes(part: dict[str, Any], is_call: bool) -> Iterator[tuple[dict[str, Any], Passage]]:
    is_call = part.get("is_call", is_call)
    if "text" in part:
        yield part, Passage(part["text"], part["author"], is_call, part.get("section"))
    for value in part.values():
        for inner in value if isinstance(value, list) else ():
            if isinstance(inner, dict):
                yield from _quotes(inner, is_call)


def _key(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name.casefold())) or (name,)


def _hidden(text: str, found: Iterable[Detail]) -> str:
    """The text with each detail's kind in its place. Details that overlap become one."""
    parts, done = [], 0
    for start, end, kind in sorted(found, key=lambda detail: (detail.start, -detail.end)):
        if start >= done:
            parts += [text[done:start], f"[{kind}]"]
        done = max(done, end)
    return "".join([*parts, text[done:]])
