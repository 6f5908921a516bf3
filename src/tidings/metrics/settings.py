"""The settings of `score`, and the splitting and cutting of texts that they ask for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TypeVar

from tidings.errors import UsageError, unknown
from tidings.metrics.rouge.kernels.references import COMBINATIONS
from tidings.metrics.rouge.words import Tokens, check_tokens
from tidings.metrics.texts import Texts

Line = TypeVar("Line", bytes, list[bytes], list[str])
_ASCII_FIELD = re.compile(r"\S+", re.ASCII)


def up_to(limit: int, lines: Iterable[Line]) -> Iterator[Line]:
    """Lines of bytes or of words, up to `limit` of those in all. As in ROUGE-1.5.5, line breaks are free."""
    for line in lines:
        yield line[:limit]
        if (limit := limit - len(line)) <= 0:
            return


@dataclass(frozen=True)
class ScoreSettings:
    """`score` describes each. They are checked when they are set."""

    stem: bool | str = False
    stopwords: bool = False
    tokens: Tokens = "unicode"
    words: int | None = None
    bytes: int | None = None
    sentences: str = "lines"
    combine: str = "pooled"
    alpha: float = 0.5
    seed: int = 0

    def __post_init__(self) -> None:
        for name, limit in (("words", self.words), ("bytes", self.bytes)):
            if limit is not None and not (isinstance(limit, Integral) and limit >= 1):
                raise UsageError(f"{name} must be a whole number from 1, not {limit!r}.")
        if self.words and self.bytes:
            raise UsageError("Give a limit in words or in bytes, not both.")
        if not (isinstance(self.seed, Integral) and self.seed >= 0):
            raise UsageError(f"seed must be a whole number from 0, not {self.seed!r}.")
        if self.stopwords not in (True, False):
            raise UsageError(f"stopwords must be True or False, not {self.stopwords!r}. The list is fixed.")
        if not (isinstance(self.alpha, Real) and 0 <= self.alpha <= 1):
            raise UsageError(f"alpha must be a number from 0 up to 1, not {self.alpha!r}.")
        if self.combine not in COMBINATIONS:
            raise unknown("way to combine references", str(self.combine), COMBINATIONS)
        if not (self.sentences and isinstance(self.sentences, str)):
            raise UsageError(f'sentences must be "lines", "auto" or a separator, not {self.sentences!r}.')
        check_tokens(self.tokens, self.stem, self.stopwords)

    def split_and_cut(self, texts: Texts, by_lines: bool = False) -> Texts:
        """The texts with a sentence on each line, cut to their limit. Prose is split only if `by_lines`."""
        if by_lines if self.sentences == "auto" else self.sentences != "lines":
            texts = texts.changed(self._split)
        return texts.changed(self._cut) if self.words or self.bytes else texts

    def _split(self, text: str) -> str:
        if self.sentences == "auto":
            from sentencex import segment

            return "\n".join(map(str.strip, segment("en", text.encode(errors="replace").decode())))
        if tag := re.fullmatch(r"</?(\w+)>", self.sentences):  # its opening and closing forms both separate
            text = re.sub(f"</?{tag[1]}>", self.sentences, text)
        return "\n".join(map(str.strip, text.split(self.sentences)))

    def _cut(self, text: str) -> str:
        if self.words:
            split = _ASCII_FIELD.findall if self.tokens == "ascii" or text.isascii() else str.split
            fields: list[list[str]] = [split(line) for line in text.split("\n")]
            return "\n".join(" ".join(line) for line in up_to(self.words, fields))
        lines = text.encode(errors="replace").split(b"\n")
        return b"\n".join(up_to(self.bytes or 0, lines)).decode(errors="ignore")
