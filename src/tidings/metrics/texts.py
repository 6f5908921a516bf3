"""The texts that `score` is given: their shapes, and what is wrong or doubtful in them."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from typing import Any

from tidings.errors import InputError, TidingsWarning

_NAMED_AT_MOST = 5
_SAMPLED, _SAMPLED_CHARACTERS = 20, 1000
_SENTENCE_TAG = re.compile(r"</?[nqst]>|<br>")
_PRINTED_LIST = re.compile(r"""\[['"].*['"]\]""", re.DOTALL)
_SENTENCE_END = re.compile(r"""(?:[^\W\d_]{4}|\s)[.!?]["'”’)]* +\w|[。！？।]\s*\w""")


@dataclass(slots=True)
class Texts:
    """Candidate i has the next `sizes[i]` references; without sizes, one."""

    candidates: list[str]
    references: list[str]
    sizes: list[int] | None
    names: Sequence[str] | None

    def grouped(self) -> list[list[str]]:
        each = iter(self.references)
        return [[next(each) for _ in range(size)] for size in self.sizes or [1] * len(self.candidates)]

    def place(self, rows: Sequence[int]) -> str:
        """Such as `rows 2, 7 and 3 more`."""
        shown = [str(row + 1 if self.names is None else self.names[row]) for row in rows[:_NAMED_AT_MOST]]
        more = f" and {len(rows) - len(shown):,} more" if len(rows) > len(shown) else ""
        noun = "" if self.names is not None else "rows " if len(rows) > 1 else "row "
        return noun + ", ".join(shown) + more


def _as_list(given: Any, what: str) -> list[Any]:
    """One string, or the items of a list, array or column."""
    if type(given) is list:
        return given
    if isinstance(given, str):
        return [given]
    if (
        hasattr(given, "columns")
        or isinstance(given, bytes | Mapping | Set)
        or not isinstance(given, Iterable)
    ):
        raise InputError(f"The {what} must be a string or a list of them, not {type(given).__name__}.")
    return list(given.to_list() if hasattr(given, "to_list") else given)


def _one_each(given: Any, what: str, candidates: list[str]) -> list[Any]:
    items = _as_list(given, what)
    if len(items) != len(candidates):
        remedy = "one reference, or one list of them" if what == "references" else "one"
        raise InputError(
            f"There are {len(candidates):,} candidates and {len(items):,} {what}. "
            f"Give each candidate {remedy}."
        )
    return items


def arrange(candidates: Any, references: Any, names: Any) -> Texts:
    """Pair each candidate with its references. Whether all are strings is left to `check_strings`."""
    if isinstance(candidates, str):
        if isinstance(references, str) and names is None:
            return Texts([candidates], [references], None, None)
        references = _as_list(references, "references")
        references = references if len(references) == 1 else [references]
    candidates = _as_list(candidates, "candidates")
    groups = _one_each(references, "references", candidates)
    if not candidates:
        raise InputError("There is nothing to score: no candidates were given.")
    if names is not None:
        names = _one_each(names, "names", candidates)
    kinds = set(map(type, groups))
    if kinds == {str}:
        return Texts(candidates, groups, None, names)
    if not kinds <= {list, tuple}:
        groups = [
            _as_list(group, "references") if isinstance(group, Iterable) else [group] for group in groups
        ]
    texts = Texts(candidates, list(chain.from_iterable(groups)), list(map(len, groups)), names)
    if not all(groups):
        rows = [row for row, group in enumerate(groups) if not group]
        raise InputError(f"There is no reference at {texts.place(rows)}. Give one, or leave the pair out.")
    return texts


def check_strings(texts: Texts) -> None:
    for row, (candidate, group) in enumerate(zip(texts.candidates, texts.grouped(), strict=True)):
        for what, text in (("candidate", candidate), *(("reference", reference) for reference in group)):
            if not isinstance(text, str):
                raise InputError(
                    f"The {what} at {texts.place([row])} is {type(text).__name__} {text!r:.40}, "
                    'not a string. Join tokens or sentences into one, and write "" for a missing candidate.'
                )


def check_references(texts: Texts, tokens: str) -> None:
    """Refuse a reference with nothing to match. In ASCII mode, only a blank one: Perl scores the others 0."""

    def has_words(text: str) -> bool:
        return any(map(str.isalnum, text)) if tokens == "unicode" else bool(text.strip())

    if rows := [row for row, group in enumerate(texts.grouped()) if not all(map(has_words, group))]:
        raise InputError(
            f"A reference has no words at {texts.place(rows)}. Fill it in, or leave the pair out."
        )


def warn(message: str) -> None:
    warnings.warn(message, TidingsWarning, stacklevel=4)


def warn_if_marked_up(texts: Texts) -> None:
    """Tags that mark sentences, and lists that a CSV file made text, are in every pair: the first tells."""
    if tag := _SENTENCE_TAG.search(f"{texts.candidates[0]} {texts.references[0]}"):
        warn(f'The tag {tag[0]} is scored as a word. If it marks sentences, set sentences to "{tag[0]}".')
    if _PRINTED_LIST.fullmatch(texts.references[0]):
        warn("A reference looks like a printed list, and is scored as one text. Pass the list itself.")


def _is_unsplit(sample: list[str]) -> bool:
    """Whether more sentences end within lines than at line breaks."""
    text = " ".join(each.strip()[:_SAMPLED_CHARACTERS] for each in sample)
    breaks = text.count("\n")
    if breaks and text.isascii() and text.count(". ") <= breaks + len(sample):  # the pattern is slow
        return False
    return sum(len(_SENTENCE_END.findall(each, 0, _SAMPLED_CHARACTERS)) for each in sample) > breaks


def warn_if_unsplit(texts: Texts) -> None:
    """Lsum and W of sentences on one line are really L. A sample of the texts is enough to tell."""
    for what, side in (("candidates", texts.candidates), ("references", texts.references)):
        if _is_unsplit(side[:: len(side) // _SAMPLED + 1]):
            warn(
                f"rouge-lsum and rouge-w take each line as a sentence, but the {what} have several sentences "
                'on one line. Put line breaks between them, or set sentences to "auto" or to their separator.'
            )
            return
