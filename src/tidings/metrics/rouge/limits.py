"""Splitting texts into sentences, and cutting them to a length as ROUGE-1.5.5 counts it."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tidings.metrics.rouge.counts import Variant
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts

Line = TypeVar("Line", bytes, list[bytes], list[str])
_ASCII_FIELD = re.compile(r"\S+", re.ASCII)


def up_to(limit: int, lines: Iterable[Line]) -> Iterator[Line]:
    """Lines of bytes or of words, up to `limit` of those in all. Line breaks are free."""
    for line in lines:
        yield line[:limit]
        if (limit := limit - len(line)) <= 0:
            return


def _cut(text: str, settings: ScoreSettings) -> str:
    if settings.words:
        split = _ASCII_FIELD.findall if settings.tokens == "ascii" or text.isascii() else str.split
        fields: list[list[str]] = [split(line) for line in text.split("\n")]
        return "\n".join(" ".join(line) for line in up_to(settings.words, fields))
    lines = text.encode(errors="replace").split(b"\n")
    return b"\n".join(up_to(settings.bytes or 0, lines)).decode(errors="ignore")


def _split(text: str, sentences: str) -> str:
    if sentences == "auto":
        from sentencex import segment

        return "\n".join(map(str.strip, segment("en", text.encode(errors="replace").decode())))
    if tag := re.fullmatch(r"</?(\w+)>", sentences):  # its opening and closing forms both separate
        text = re.sub(f"</?{tag[1]}>", sentences, text)
    return "\n".join(map(str.strip, text.split(sentences)))


def split_and_cut(texts: Texts, settings: ScoreSettings, variants: Iterable[Variant]) -> Texts:
    """The texts with a sentence on each line, cut to their limit. Only Lsum and W need prose to be split."""
    splits_prose = settings.sentences == "auto" and any(variant.by_lines for variant in variants)
    if splits_prose or settings.sentences not in ("lines", "auto"):
        texts = texts.changed(lambda text: _split(text, settings.sentences))
    return texts.changed(lambda text: _cut(text, settings)) if settings.words or settings.bytes else texts
