"""The candidates, references and sources that are scored, from whatever shapes they were given in."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self, TypeAlias

from tidings.errors import InputError, TidingsWarning

Groups: TypeAlias = Sequence[Sequence[str]]  # some texts for each candidate

_NAMED_AT_MOST = 5
_FILE_ENDINGS = (".txt", ".json", ".jsonl", ".csv", ".tsv")


@dataclass
class Texts:
    """Each candidate with its references and its sources. A side that no metric reads is empty."""

    candidates: list[str]
    references: Groups = ()
    sources: Groups = ()
    names: Sequence[str] = ()

    def summaries(self, rows: slice = slice(None)) -> list[str]:
        """The candidates, and then all their references."""
        return [*self.candidates[rows], *chain.from_iterable(self.references[rows])]

    def changed(self, change: Callable[[str], str]) -> "Texts":
        """The same, with a function applied to each candidate and reference."""
        references = [list(map(change, group)) for group in self.references]
        return Texts(list(map(change, self.candidates)), references, self.sources, self.names)

    def taken(self, rows: Sequence[int]) -> Self:
        sides = {name: getattr(self, name) for name in ("candidates", "references", "sources", "names")}
        return replace(self, **{name: side and [side[row] for row in rows] for name, side in sides.items()})

    def place(self, *rows: int) -> str:
        """What a message calls these rows, such as `rows 2, 7 and 3 more`."""
        shown = [str(self.names[row] if self.names else row + 1) for row in rows[:_NAMED_AT_MOST]]
        more = f" and {len(rows) - len(shown):,} more" if len(rows) > len(shown) else ""
        noun = "" if self.names else "rows " if len(rows) > 1 else "row "
        return noun + ", ".join(shown) + more


def warn(message: str) -> None:
    warnings.warn(message, TidingsWarning, stacklevel=1)


def leave_one_out(references: Sequence[str]) -> list[list[str]]:
    """The jackknife's sets, so that a machine faces as many references as a person. A single one stays."""
    if len(references) == 1:
        return [list(references)]
    return [[*references[:out], *references[out + 1 :]] for out in range(len(references))]


def _as_list(given: Any, what: str) -> list[Any]:
    """One string, or the items of a list, array or column."""
    if isinstance(given, str):
        return [given]
    is_frame = hasattr(given, "columns")
    if is_frame or isinstance(given, bytes | Mapping | Set) or not isinstance(given, Iterable):
        raise InputError(f"The {what}s must be a string or a list of them, not {type(given).__name__}.")
    return list(given.to_list() if hasattr(given, "to_list") else given)


def _one_each(given: Any, what: str, count: int) -> list[Any]:
    if len(items := _as_list(given, what)) != count:
        remedy = "one" if what == "name" else f"one {what}, or one list of them"
        raise InputError(f"There are {count:,} candidates and {len(items):,} {what}s. Give each {remedy}.")
    return items


def _check_strings(groups: Iterable[Sequence[Any]], what: str, texts: Texts) -> None:
    for row, group in enumerate(groups):
        for text in group:
            if not isinstance(text, str):
                raise InputError(
                    f"The {what} at {texts.place(row)} is {type(text).__name__} {text!r:.40}, not a string. "
                    'Join tokens or sentences into one, and write "" for a missing text.'
                )


def _groups(given: Any, what: str, texts: Texts, for_one: bool) -> Groups:
    """Each candidate's texts, where a missing one is empty. With `for_one`, a flat list is one group."""
    if given is None:
        return ()
    if for_one and len(given := _as_list(given, what)) != 1:
        given = [given]
    items = _one_each(given, what, len(texts.candidates))
    if set(map(type, items)) == {str}:
        return list(zip(items))
    groups = [_as_list(item, what) if isinstance(item, Iterable) else [item] for item in items]
    groups = [[""] if group in ([], [None]) else group for group in groups]
    _check_strings(groups, what, texts)
    return groups


def arrange(candidates: Any, references: Any, sources: Any = None, names: Any = None) -> Texts:
    """Check the shapes of the arguments of `score`, and pair each candidate with its texts."""
    if for_one := isinstance(candidates, str):
        # Path.is_file raises an error for a long text.
        if candidates.endswith(_FILE_ENDINGS) and os.path.isfile(candidates):  # noqa: PTH113
            raise InputError(f"{candidates} is a file's name. Give texts, or use the command tidings score.")
        if isinstance(references, str) and sources is None and names is None:  # quick, for a loop of pairs
            return Texts([candidates], [[references]])
    texts = Texts(_as_list(candidates, "candidate"))
    if not texts.candidates:
        raise InputError("There is nothing to score: no candidates were given.")
    texts.names = () if names is None else _one_each(names, "name", len(texts.candidates))
    if set(map(type, texts.candidates)) != {str}:
        _check_strings(zip(texts.candidates), "candidate", texts)
    texts.references = _groups(references, "reference", texts, for_one)
    texts.sources = _groups(sources, "source", texts, for_one)
    return texts


def _with_words(groups: Groups, tokens: object) -> Groups:
    """Unless the tokens are Unicode's, any text that is not blank is kept, since Perl scores it 0."""
    if tokens == "unicode":
        return [[text for text in group if any(map(str.isalnum, text))] for group in groups]
    return [list(filter(str.strip, group)) for group in groups]


def refuse_empty(texts: Texts, groups: Groups, what: str, tokens: object = "unicode") -> None:
    """Raise an error if one of the `groups`, which are the references or the sources, has an empty text."""
    filled = enumerate(_with_words(groups, tokens))
    if rows := [row for row, kept in filled if not kept or len(kept) < len(groups[row])]:
        remedy = "Fill it in, or leave it out with --skip-empty (skip_empty=True)."
        raise InputError(f"A {what} has no words at {texts.place(*rows)}. {remedy}")


def without_empty(texts: Texts, tokens: object = "unicode") -> Texts:
    """The texts without empty references and sources, nor the rows that then have none."""
    references, sources = _with_words(texts.references, tokens), _with_words(texts.sources, "unicode")
    sides = [side for side in (references, sources) if side]
    rows = [row for row in range(len(texts.candidates)) if all(side[row] for side in sides)]
    if not rows:
        raise InputError("There is nothing to score: every reference is empty.")
    names = texts.names or [str(row + 1) for row in range(len(texts.candidates))]
    return Texts(texts.candidates, references, sources, names).taken(rows)
