"""Basic Elements (Hovy, Lin and Zhou, 2005): shared head and modifier pairs, here from a spaCy parse."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from typing import Any

from tidings.errors import InputError, MissingExtraError, require_extra
from tidings.metrics.scorer import score
from tidings.metrics.texts import warn
from tidings.metrics.values import Batch, Overlap
from tidings.progress import track
from tidings.text.languages import stems

MODEL, MODEL_VERSION = "en_core_web_sm", "3.8"
LONGEST_LINE = 100_000  # characters: the parser needs about 1 GB for these
_GRAMMATICAL = frozenset(
    (
        "ROOT",
        "agent",
        "aux",
        "auxpass",
        "case",
        "cc",
        "dep",
        "det",
        "expl",
        "mark",
        "preconj",
        "prep",
        "punct",
    )
)
_PREPOSITIONS = frozenset(("prep", "agent", "dative"))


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
        if relation in _GRAMMATICAL or any(child.dep_ == "pobj" for child in token.children):
            continue
        if relation in ("pobj", "pcomp"):
            relation = head.lower_
            while head.dep_ in _PREPOSITIONS:
                head = head.head
        pair = [words[head.i], "not" if relation == "neg" else words[token.i]]
        if all(any(map(str.isalnum, word)) for word in pair):
            yield "|".join([*pair, relation] if relations else pair)


def basic_elements(batch: Batch, settings: Mapping[str, Any]) -> Overlap:
    """ROUGE-1 over the elements, as the original scores them. Each distinct line is parsed once."""
    texts = dict.fromkeys([*batch.candidates, *(text for each in batch.references for text in each)])
    lines = {
        text: [" ".join(line.split()) for line in text.encode("utf-8", "replace").decode().splitlines()]
        for text in texts
    }
    distinct = list(dict.fromkeys(line for each in lines.values() for line in each))
    if max(map(len, distinct)) > LONGEST_LINE:
        raise InputError(
            f"be parses lines of up to {LONGEST_LINE:,} characters. Put each sentence on a line."
        )
    parses = track(load_parser().pipe(distinct, batch_size=64), "Parsing", len(distinct))
    found = {
        line: list(_elements(parsed, settings["relations"]))
        for line, parsed in zip(distinct, parses, strict=True)
    }
    spelled = {
        text: " ".join(element for line in each for element in found[line]) for text, each in lines.items()
    }
    references = [[spelled[text] for text in each if spelled[text]] for each in batch.references]
    if bare := references.count([]):
        warn(f"be is 0 where the references have no head and modifier pair: {bare:,} of the candidates.")
    scores = score(
        [spelled[text] for text in batch.candidates],
        [each or ["nothing"] for each in references],  # no element equals it, as it has no bar
        "rouge-1",
        tokens="whitespace",
        combine=batch.combine,
        alpha=batch.alpha,
        warn=False,
    )
    overlap: Overlap = scores["rouge-1"]
    return overlap
