"""Basic Elements (Hovy, Lin and Zhou, 2005): shared head and modifier pairs, here from a spaCy parse."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from typing import Any

from tidings.errors import InputError, MissingExtraError, require_extra
from tidings.metrics.rouge.counts import Variant, rouge
from tidings.metrics.scores import Overlap
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts, warn
from tidings.progress import track
from tidings.text.languages import stems

MODEL, MODEL_VERSION = "en_core_web_sm", "3.8"
LONGEST_LINE = 100_000  # characters: the parser needs about 1 GB for these
_GRAMMATICAL = re.compile("ROOT|agent|aux|auxpass|case|cc|dep|det|expl|mark|preconj|prep|punct")
_PREPOSITIONS = ("prep", "agent", "dative")


@cache
def load_parser() -> Any:
    require_extra("parse", "The be metric", "spacy")
    remedy = f"The be metric needs spaCy's {MODEL} {MODEL_VERSION}. Run: python -m spacy download {MODEL}"
    if find_spec(MODEL) is None:
        raise MissingExtraError(remedy)
    import spacy

    parser = spacy.load(MODEL, exclude=["tagger", "attribute_ruler", "lemmatizer", "ner"])
    if not parser.meta["version"].startswith(f"{MODEL_VERSION}."):
        raise MissingExtraError(remedy)
    return parser


def _elements(parsed: Any, relations: bool) -> Iterator[str]:
    """`head|modifier`. A preposition is the relation between the words that it joins."""
    words = stems([token.lower_ for token in parsed], "en")
    for token in parsed:
        head, relation = token.head, token.dep_
        if _GRAMMATICAL.fullmatch(relation) or any(child.dep_ == "pobj" for child in token.children):
            continue
        if relation in ("pobj", "pcomp"):
            relation = head.lower_
            while head.dep_ in _PREPOSITIONS:
                head = head.head
        pair = [words[head.i], "not" if relation == "neg" else words[token.i]]
        if all(any(map(str.isalnum, word)) for word in pair):
            yield "|".join([*pair, relation] if relations else pair)


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.encode(errors="replace").decode().splitlines()]


def basic_elements(texts: Texts, settings: ScoreSettings, relations: bool) -> Overlap:
    """ROUGE-1 over the elements, as the original scores them. Each distinct line is parsed once."""
    lines = list(dict.fromkeys(line for text in texts.summaries() for line in _lines(text)))
    if max(map(len, lines)) > LONGEST_LINE:
        raise InputError(f"be parses lines of up to {LONGEST_LINE:,} characters. Give each sentence a line.")
    parses = track(load_parser().pipe(lines, batch_size=64), "Parsing", len(lines))
    found = {line: list(_elements(parsed, relations)) for line, parsed in zip(lines, parses, strict=True)}
    spelled = texts.changed(lambda text: " ".join(each for line in _lines(text) for each in found[line]))
    references = [list(filter(None, group)) or [""] for group in spelled.references]
    if bare := references.count([""]):
        warn(f"be is 0 where the references have no head and modifier pair: {bare:,} of the candidates.")
    as_written = ScoreSettings(tokens="whitespace", combine=settings.combine, alpha=settings.alpha)
    return Overlap(*rouge(replace(spelled, references=references), [Variant("n", 1)], as_written)[0])
