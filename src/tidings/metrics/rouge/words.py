"""ROUGE's tokens, for other metrics and for seeing what is compared."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import Stemmer

from tidings.errors import InputError, UsageError
from tidings.metrics.rouge import protocol
from tidings.metrics.rouge.counting import SEPARATOR, Plan, compose, encode, make_plan
from tidings.metrics.rouge.machine_code import kernels
from tidings.metrics.values import Tokens


def tokenize(
    texts: Iterable[str], stem: bool | str = False, stopwords: bool = False, tokens: Tokens = "unicode"
) -> list[list[str]]:
    """The tokens of each text, exactly as `score` compares them."""
    if isinstance(texts, str):
        raise InputError("tokenize takes a list of texts. For one text, pass [text].")
    if callable(tokens):
        if stem or stopwords:
            raise UsageError(
                "Your own tokens are compared as they are. Stem and drop words in your function."
            )
        return [_own_tokens(tokens, text) for text in texts]
    if not is_language(stem):
        return _spell(list(texts), make_plan(tokens=tokens, stem=stem, stopwords=stopwords))
    if stopwords:
        raise UsageError("The stop words are English. Leave them out when you stem another language.")
    try:
        stemmer = Stemmer.Stemmer(str(stem).lower())
    except (KeyError, UnicodeError):
        languages = ", ".join(name for name in Stemmer.algorithms() if name != "porter")
        raise UsageError(
            f'stem must be True, False, "porter" or a language, not {stem!r}: {languages}.'
        ) from None
    return [
        [stemmed or word for word, stemmed in zip(words, stemmer.stemWords(words), strict=True)]
        for words in tokenize(texts, tokens=tokens)
    ]


def is_language(stem: bool | str) -> bool:
    """Whether it asks for a Snowball stemmer, and not for one that the kernels have."""
    return isinstance(stem, str) and stem != "porter"


def _own_tokens(tokenizer: Callable[[str], Any], text: str) -> list[str]:
    """White space is dropped between tokens, and becomes an underscore within one."""
    try:
        found = tokenizer(text)
        if isinstance(found, str | Mapping):
            raise TypeError(f"it returned a {type(found).__name__}")
        return ["_".join(parts) for token in found if (parts := str(token).split())]
    except Exception as error:
        raise UsageError(
            f"The tokenizer failed on {text[:40]!r} ({type(error).__name__}: {error}). "
            "It must return a list of tokens."
        ) from error


def respelled(texts: list[str], stem: bool | str, stopwords: bool, tokens: Tokens) -> list[str]:
    """Each text as its tokens, with spaces between them and its line breaks kept."""
    lines = [text.split("\n") for text in texts]
    distinct = list(dict.fromkeys(line for each in lines for line in each))
    spelled = dict(zip(distinct, map(" ".join, tokenize(distinct, stem, stopwords, tokens)), strict=True))
    return ["\n".join(spelled[line] for line in each) for each in lines]


def stem_as_written(word: str, stem: bool | str = True) -> str:
    """The stem of one word, however short it is and whatever punctuation it holds."""
    return _spell([word], make_plan(tokens="whitespace", stem=stem, short_words_too=True))[0][0]


def _spell(texts: list[str], plan: Plan) -> list[list[str]]:
    encoded = encode(compose(texts) if plan.composes else texts)
    sizes = np.array(list(map(len, encoded)), dtype=np.int64)
    if sizes.max(initial=0) > protocol.MOST_BYTES:
        raise InputError(f"A text is longer than {protocol.MOST_BYTES:,} bytes. Split it.")
    buffer = SEPARATOR.join([*encoded, protocol.PADDING])
    spelled = np.empty(protocol.FOLDED_GROWTH * len(buffer), dtype=np.uint8)
    written = kernels().spell_tokens(buffer, plan.packed, sizes.ctypes.data, len(sizes), spelled.ctypes.data)
    if written < 0:
        raise MemoryError("Not enough memory to tokenize these texts.")
    return [line.split() for line in str(spelled[:written].data, "utf-8").split("\n")[:-1]]
