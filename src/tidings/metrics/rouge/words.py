"""ROUGE's tokens, for other metrics and for seeing what is compared."""

from collections.abc import Iterable

import numpy as np

from tidings.errors import InputError
from tidings.metrics.rouge import protocol
from tidings.metrics.rouge.counting import SEPARATOR, Plan, compose, encode, make_plan
from tidings.metrics.rouge.machine_code import kernels


def tokenize(
    texts: Iterable[str], stem: bool | str = False, stopwords: bool = False, tokens: str = "unicode"
) -> list[list[str]]:
    """The tokens of each text, exactly as `score` compares them."""
    if isinstance(texts, str):
        raise InputError("tokenize takes a list of texts. For one text, pass [text].")
    return _spell(list(texts), make_plan(tokens=tokens, stem=stem, stopwords=stopwords))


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
