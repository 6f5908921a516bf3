"""Masking: which texts are calls for help, and what is hidden in them and in the texts around them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from tidings.privacy import contacts, homes
from tidings.privacy.names import likely_names, sure_names
from tidings.privacy.patterns import Span, compiled, has, spans

_HELP_SECTION = "help and needs"
_HANDLE = r"(?<![\w@])@\d*[^\W\d]\w*(?:[.-]\w+)*"
_LINK = r"(?i)(?:https?://|\bwww\.)\S*[\w/]"
_PRIVATE_CHAT = r"(?i)\b(?:wa\.me/|whatsapp\.|t\.me/(?:\+|joinchat)|signal\.(?:me|group)/|discord\.gg/)"
_PLACE = r"$before_place (?=((?:[A-ZÀ-Þ]\w+ ?){2,4})(?!\w|['’]s))"  # in Glen Averley
_FULL_NAME = r"\w \w|[\u3400-\u9fff]{2}"  # two words, or Chinese characters
_OWN_RELATIVE = r"$my +(?:\w+ +)?$relative"  # my little brother
_WORD = r"[^\W_]+"


@dataclass(frozen=True)
class Passage:
    """A text to mask, and what is known of it. A call that is not marked may still be found by its words."""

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
        self._offers = {passage.text for passage in passages if passage.section == _HELP_SECTION}
        texts = list(dict.fromkeys(passage.text for passage in passages))
        self._calls.update(filter(_reads_as_call, texts))
        authors = {passage.author for passage in passages if passage.author and passage.text in self._calls}
        self._callers = {_key(author) for author in authors if not _is_organization(author)}
        self._news = "\n".join(text for text in texts if text not in self._calls)
        without_numbers = map(self._hide_numbers, self._calls)
        names = {_key(name.words) for call in without_numbers for name in sure_names(call)}
        self._name_parts = {part for name in names for part in name.split() if len(part) > 2}
        names |= {caller for caller in self._callers if has(r"^\D+ \D+\Z", caller)}
        self._names = names - set(map(_key, compiled(_PLACE).findall(self._news)))
        self._shown = {text: self._hide(text) for text in texts}

    def text(self, text: str) -> str:
        """A passage, with a word in brackets for each private detail."""
        return self._shown.get(text) or self._hide(text)

    def label(self, text: str) -> str:
        """A title or a note, without the names that the passages gave away."""
        return _hidden(text, self._known_names(text, False))

    def author(self, author: str, is_linked: bool) -> str:
        """An author as shown. Chat exports name people by phone number or e-mail, and have no links."""
        if _key(author) in self._callers or _key(author) in self._names:
            return "[caller]"
        found = [*contacts.phones(author, False), *contacts.addresses(author, False)]
        return author if is_linked else _hidden(author, found)

    def is_call(self, text: str) -> bool:
        return text in self._calls

    def gives_away(self, address: str) -> bool:
        """Whether a link or an id spells a caller's name, or is a private chat's."""
        spelled = f" {_key(unquote(address))} "
        is_named = any(f" {name} " in spelled for name in self._callers | self._names if len(name) > 2)
        return is_named or has(_PRIVATE_CHAT, address)

    def _hide(self, text: str) -> str:
        shown, is_call = self._hide_numbers(text), text in self._calls
        found = list(self._known_names(shown, is_call))
        if is_call:  # what the news lines name too is a place or an official, unless a call is sure of it
            found += sure_names(shown)
            found += [name for name in likely_names(shown) if name.words not in self._news]
        return _hidden(shown, found)

    def _hide_numbers(self, text: str) -> str:
        """Hides all but names. A shelter keeps its address, and a public notice its phone number."""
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
            found += spans(homes.LOCATION, text, "location")
        if is_call:
            found += spans(_LINK, text, "link")
        if not is_public:
            found += contacts.phones(text, is_call)
        text = _hidden(text, found)  # first, so that no part of a phone number is taken for a house's
        return text if is_help_point else _hidden(text, homes.house_numbers(text, is_call))

    def _known_names(self, text: str, is_call: bool) -> Iterator[Span]:
        """Each handle, tag or run of words that spells a name from a call."""
        for handle in spans(_HANDLE, text, "name"):
            if _key(handle.words) in self._callers or (is_call and not _is_organization(handle.words)):
                yield handle
        for word in spans(_WORD, text, "name") if is_call else ():
            if word.words[0].isupper() and word.words.lower() in self._name_parts:
                yield word
        for name in filter(compiled(_FULL_NAME).search, self._names):
            spelled = r"[\W_]{0,3}".join(map(re.escape, name.split()))  # Ann Lee, ANN-LEE, #FindAnnLee
            for found in re.finditer(rf"(?i)#\w{{0,60}}{spelled}\w*|(?<![a-z]){spelled}(?![a-z])", text):
                yield Span(text, *found.span(), "name")


def _reads_as_call(text: str) -> bool:
    """Whether the words alone call for help, or close such a call."""
    is_plea, is_news = has("$plea", text), has("$news", text)
    if has("$search", text) and not is_news:
        return True
    if not is_plea and not has("$distress", text):
        return not is_news and has(_OWN_RELATIVE, text) and any(sure_names(text))
    if has(_OWN_RELATIVE, text):
        return is_plea or not is_news
    has_home, is_urgent = any(homes.house_numbers(text, False)), has(r"(?i)\b(?:trapped|sos)\b", text)
    if has("$to_everyone|$offer", text):
        return has_home and is_urgent  # "Trapped at 9 Mill Road, and the hotline is busy" is a call still
    has_pin = is_urgent and has(homes.LOCATION, text)
    has_contact = has_home or has_pin or any(contacts.phones(text, is_urgent))
    if is_plea:
        return has_contact or not is_news
    if is_news or (has("$help_point", text) and not has("$in_danger", text)):
        return False
    return has_contact or any(sure_names(text))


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


def _is_organization(account: str) -> bool:
    """Whether an author or a handle, such as HarlanCoSheriff, has a word that names an organization."""
    return has("$organization", re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_", " ", account))


def _key(name: str) -> str:
    """A name's words in lower case, so that @Ann_Lee and Ann Lee are the same."""
    return " ".join(re.findall(_WORD, name.lower())) or name


def _hidden(text: str, found: Iterable[Span]) -> str:
    """The text with each span's kind in its place. Spans that overlap become one."""
    parts, done = [], 0
    for span in sorted(found, key=lambda span: (span.start, -span.end)):
        if span.start >= done:
            parts += [text[done : span.start], f"[{span.kind}]"]
        done = max(done, span.end)
    return "".join([*parts, text[done:]])
