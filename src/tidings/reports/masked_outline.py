"""An outline with its private details hidden, in every text, credit, link and id that any format shows."""

from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass, replace
from typing import Any

from tidings.privacy.mask import Masker, Passage
from tidings.reports.outline import Excerpt, Outline
from tidings.text.units import Quote

# Fields of these names are masked wherever they occur in an outline.
_TEXTS = ("text", "title", "before", "after", "scope")  # a source's or an analyst's words
_LABELS = ("event", "query", "signature", "notes", "alerts", "remark", "why")  # may hold a name


def masked(outline: Outline) -> Outline:
    """The outline to forward. It equals the original if there was nothing to hide."""
    # An article may quote a call, but its author is no caller, and it keeps its link.
    articles = {excerpt.id for line in outline.lines for excerpt in line.excerpts if excerpt.is_article}
    masker = Masker(_passages(outline, articles))

    def hide(name: str, value: Any) -> Any:
        if isinstance(value, str):
            return masker.text(value) if name in _TEXTS else masker.label(value) if name in _LABELS else value
        if isinstance(value, Sequence) and name != "sources":  # those are ids, and may be a million
            hidden = tuple(hide(name, each) for each in value)
            return value if hidden == tuple(value) else hidden
        if not is_dataclass(value):
            return value
        fields = {name: hide(name, inner) for name, inner in vars(value).items()}
        if isinstance(value, Quote):
            fields |= _credit(value, masker, masker.is_call(value.text) and value.id not in articles)
        return replace(value, **fields)  # type: ignore[type-var]

    return hide("", outline)  # type: ignore[no-any-return]


def _credit(quote: Quote, masker: Masker, is_call: bool) -> dict[str, str | None]:
    """The fields to change so that no name, link or id leads to a caller."""
    changes = {"author": quote.author and masker.author(quote.author, bool(quote.url))}
    if isinstance(quote, Excerpt) and quote.reposted_by:
        changes["reposted_by"] = masker.author(quote.reposted_by, bool(quote.url))
    if is_call or changes["author"] != quote.author or masker.gives_away(quote.url or ""):
        changes |= {"url": None, "id": ""}  # a post's id leads to it as surely as its link does
    if masker.gives_away(quote.id) or ("@" in quote.id and masker.author(quote.id, False) != quote.id):
        changes["id"] = ""
    return changes


def _passages(outline: Outline, articles: set[str]) -> Iterator[Passage]:
    """Every text that is shown. What a call replaces, and its other wordings, are calls too."""
    yield from (Passage(comment.text) for comment in outline.comments)
    for line in outline.lines:
        for quote in (line, *line.replaces, *line.excerpts):
            author = None if quote.id in articles else quote.author
            yield Passage(quote.text, author, line.is_call, line.section)
        for excerpt in line.excerpts:
            yield from map(Passage, (excerpt.before, excerpt.after, excerpt.title or ""))
    for figure in (*outline.figures, *(figure for group in outline.groups for figure in group.figures)):
        for claim in (figure.current, *figure.earlier, *figure.conflicts):
            yield from (Passage(quote.text, quote.author) for quote in (claim.quote, *claim.quotes))
