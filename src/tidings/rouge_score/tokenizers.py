"""rouge-score's tokens: runs of ASCII letters and digits, with NLTK's Porter stems."""

from abc import ABC, abstractmethod

from tidings.metrics.rouge.words import tokenize


class Tokenizer(ABC):
    @abstractmethod
    def tokenize(self, text: str) -> list[str]: ...


class DefaultTokenizer(Tokenizer):
    def __init__(self, use_stemmer: bool = False) -> None:
        self.stem: bool | str = "nltk" if use_stemmer else False

    def tokenize(self, text: str) -> list[str]:
        return tokenize([lowered(text)], self.stem, tokens="ascii")[0]


def lowered(text: str | bytes) -> str:
    """The kernels lower ASCII, but rouge-score also makes an i of İ, and a k of the Kelvin sign."""
    if isinstance(text, bytes):
        text = text.decode()
    if not isinstance(text, str):
        raise TypeError(f"A text to score must be a string, not {text!r:.40}.")
    return text if text.isascii() else text.lower()
