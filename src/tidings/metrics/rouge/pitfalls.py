"""Notes on texts that ROUGE will score, but probably not as their owner expects."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from tidings.metrics.rouge.counts import RougeCounts, Variant
from tidings.metrics.rouge.words import Tokens
from tidings.metrics.settings import ScoreSettings
from tidings.metrics.texts import Texts, refuse_empty

WHOLE_L = (
    "rouge-l takes each text as one sentence. These have several lines, so it is not the ROUGE-L of "
    "ROUGE-1.5.5 and pyrouge: that is rouge-lsum."
)
_UNSPLIT = (
    "rouge-lsum and rouge-w take each line as a sentence, but the {} have several sentences on one line. "
    'Put line breaks between them, or set sentences to "auto" or to their separator.'
)
_SAMPLED, _SAMPLED_CHARACTERS = 20, 1000
_PRINTED_LIST = re.compile(r"""\[['"].*['"]\]""", re.DOTALL)
_SENTENCE_END = re.compile(r"""[.!?](?:(?<=[^\W\d_]{4}.)|(?<=\s.))["'”’)]* +\w|[。！？।]\s*\w""")
_ASCII = bytes(range(128))
_NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())


def empty_texts(counts: RougeCounts, texts: Texts, tokens: Tokens) -> list[str]:
    """Notes on the texts that have no tokens. A reference that had no words to begin with is an error."""
    if np.count_nonzero(counts.words) == counts.words.size:
        return []
    owners = np.arange(len(counts.sizes)).repeat(counts.sizes)
    candidates, references = (np.unique(owners[words == 0]).tolist() for words in counts.words.T)
    notes = []
    if candidates:
        place = texts.place(*candidates)
        notes.append(f"The candidate has no words at {place}. It scores 0, and stays in the mean.")
    if references:
        refuse_empty(texts, texts.references, "reference", tokens)
        notes.append(f"These settings leave a reference no words at {texts.place(*references)}.")
    return notes


def dropped_letters(texts: Texts) -> str:
    """How much ASCII tokens leave out of these texts, for a warning; nothing if they keep all."""
    if all(map(str.isascii, texts.summaries())):
        return ""
    rows = zip(texts.candidates, texts.references, strict=True)
    encoded = ["".join([candidate, *group]).encode(errors="replace") for candidate, group in rows]
    lost = [sum(map(str.isalnum, row.translate(None, _ASCII).decode())) for row in encoded]
    if not any(lost):
        return ""
    total = sum(lost) + sum(len(row.translate(None, _NOT_ALPHANUMERIC)) for row in encoded)
    share = f"{sum(lost):,} of {total:,} letters and digits ({100 * sum(lost) / total:.3g}%)"
    return f"dropped {share}, in {np.count_nonzero(lost):,} of {len(lost):,} pairs"


def has_several_lines(texts: Iterable[str]) -> bool:
    return any("\n" in text and "\n" in text.strip() for text in texts)


def _is_unsplit(texts: Sequence[str]) -> bool:
    """Whether more sentences end within lines than at line breaks. A sample is enough to tell."""
    sample = [text.strip()[:_SAMPLED_CHARACTERS] for text in texts[:: len(texts) // _SAMPLED + 1]]
    return sum(len(_SENTENCE_END.findall(text)) - text.count("\n") for text in sample) > 0


def doubts(counts: RougeCounts, texts: Texts, variants: list[Variant], settings: ScoreSettings) -> list[str]:
    notes, kinds = [], {variant.kind for variant in variants}
    if settings.tokens == "ascii" and (dropped := dropped_letters(texts)):
        notes.append(f"ASCII tokens {dropped}. Unicode tokens, the default, keep them.")
    if _PRINTED_LIST.fullmatch(texts.references[0][0]):  # if a CSV file made one list text, it made all
        notes.append("A reference looks like a printed list, and is scored as one text. Pass the list.")
    if ("lsum" in kinds or "w" in kinds) and settings.sentences != "auto":
        sides = {"candidates": texts.candidates, "references": list(chain(*texts.references))}
        notes += [_UNSPLIT.format(name) for name, side in sides.items() if _is_unsplit(side)][:1]
    if "l" in kinds and "lsum" not in kinds and counts.line_breaks and has_several_lines(texts.summaries()):
        notes.append(WHOLE_L)
    return notes
