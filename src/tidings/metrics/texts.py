"""The texts that `score` is given: their shapes, and what is wrong or doubtful in them."""

import os
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from tidings.errors import InputError, TidingsWarning
from tidings.metrics import markup
from tidings.metrics.values import Tokens

_NAMED_AT_MOST = 5
_FILE_ENDINGS = (".txt", ".json", ".jsonl", ".csv", ".tsv")
_SAMPLED, _SAMPLED_CHARACTERS = 20, 1000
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

    def taken(self, rows: Sequence[int]) -> "Texts":
        """These rows, under the names or numbers that they had."""
        groups, names = self.grouped(), self.names or range(1, len(self.candidates) + 1)
        return Texts(
            [self.candidates[row] for row in rows],
            [text for row in rows for text in groups[row]],
            [len(groups[row]) for row in rows],
            [str(names[row]) for row in rows],
        )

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
        remedy = "one" if what == "names" else f"one {what[:-1]}, or one list of them"
        raise InputError(
            f"There are {len(candidates):,} candidates and {len(items):,} {what}. "
            f"Give each candidate {remedy}."
        )
    return items


def arrange(candidates: Any, others: Any, names: Any, what: str = "references") -> Texts:
    """Pair each candidate with its references, or with its sources. A missing one is an empty text."""
    if isinstance(candidates, str):
        # Path.is_file raises an error for a long text.
        if candidates.endswith(_FILE_ENDINGS) and os.path.isfile(candidates):  # noqa: PTH113
            raise InputError(f"{candidates} is a file's name. Give texts, or use the command tidings score.")
        if isinstance(others, str) and names is None:
            return Texts([candidates], [others], None, None)
        others = [None] if others is None else _as_list(others, what)
        others = others if len(others) == 1 else [others]
    candidates = _as_list(candidates, "candidates")
    groups = _one_each([None] * len(candidates) if others is None else others, what, candidates)
    if not candidates:
        raise InputError("There is nothing to score: no candidates were given.")
    texts = Texts(candidates, groups, None, None if names is None else _one_each(names, "names", candidates))
    if set(map(type, groups)) != {str}:
        groups = [
            [""]
            if group is None
            else (_as_list(group, what) or [""])
            if isinstance(group, Iterable)
            else [group]
            for group in groups
        ]
        texts.references, texts.sizes = list(chain.from_iterable(groups)), list(map(len, groups))
    if set(map(type, candidates)) != {str} or (texts.sizes and set(map(type, texts.references)) != {str}):
        _check_strings(texts, what[:-1])
    return texts


def _check_strings(texts: Texts, other: str) -> None:
    for row, (candidate, group) in enumerate(zip(texts.candidates, texts.grouped(), strict=True)):
        for what, text in (("candidate", candidate), *((other, each) for each in group)):
            if not isinstance(text, str):
                raise InputError(
                    f"The {what} at {texts.place([row])} is {type(text).__name__} {text!r:.40}, "
                    'not a string. Join tokens or sentences into one, and write "" for a missing text.'
                )


def _has_words(text: str, tokens: Tokens) -> bool:
    """In ASCII mode any text that is not blank counts, since Perl scores the others 0."""
    return any(map(str.isalnum, text)) if tokens == "unicode" else bool(text.strip())


def check_references(texts: Texts, tokens: Tokens, what: str = "reference") -> None:
    groups = enumerate(texts.grouped())
    if rows := [row for row, group in groups if not all(_has_words(text, tokens) for text in group)]:
        raise InputError(
            f"A {what} has no words at {texts.place(rows)}. Fill it in, or leave it out with "
            "--skip-empty (skip_empty=True)."
        )


def without_empty_references(texts: Texts, tokens: Tokens) -> tuple[Texts, list[int]]:
    """The rows that have a reference with words, with only such references; and their places."""
    groups = [[text for text in group if _has_words(text, tokens)] for group in texts.grouped()]
    rows = [row for row, group in enumerate(groups) if group]
    if not rows:
        raise InputError("There is nothing to score: every reference is empty.")
    return replace(texts, references=list(chain(*groups)), sizes=list(map(len, groups))).taken(rows), rows


def warn(message: str) -> None:
    warnings.warn(message, TidingsWarning, stacklevel=1)


def without_markup(texts: Texts, separators: bool) -> tuple[Texts, list[str]]:
    """The texts without terminal codes, reasoning blocks and, if asked, separators; and notes on those."""
    suspects = {
        text
        for text in texts.candidates + texts.references
        if markup.may_be_in(text.encode(errors="replace"))
    }
    shown = {text: markup.without_terminal_codes(text) for text in suspects}
    answers = {text: markup.without_reasoning(shown[text]) for text in suspects}
    plain = {
        text: markup.with_line_breaks(answer) if separators else answer for text, answer in answers.items()
    }
    if not (changed := {text: new for text, new in plain.items() if new != text}):
        return texts, []
    found, notes = [text for text in texts.candidates + texts.references if text in changed], []
    if count := sum(shown[text] != text for text in found):
        notes.append(f"A terminal's colour codes were left out of {count:,} of the texts.")
    if count := sum(answers[text] != shown[text] for text in found):
        notes.append(
            f"A reasoning block, such as <think>...</think>, was left out of {count:,} of the texts."
        )
    if split := [answers[text] for text in found if plain[text] != answers[text]]:
        example = markup.SEPARATOR.findall(split[0])[0]
        notes.append(f"Separators such as {example} were read as line breaks in {len(split):,} of the texts.")
    candidates, references = (
        [changed.get(text, text) for text in side] for side in (texts.candidates, texts.references)
    )
    return replace(texts, candidates=candidates, references=references), notes


def warn_if_printed_list(texts: Texts) -> None:
    """Lists that a CSV file made text are in every pair, so the first tells."""
    if _PRINTED_LIST.fullmatch(texts.references[0]):
        warn("A reference looks like a printed list, and is scored as one text. Pass the list itself.")


def has_several_lines(texts: Iterable[str]) -> bool:
    return any("\n" in text and "\n" in text.strip() for text in texts)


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
