"""How reports word a credit, a line's remarks and a figure. All of it is plain text."""

from tidings.documents import IS_REPOST
from tidings.facts.figure import Claim, Figure
from tidings.reports.layout import counted
from tidings.reports.times import when
from tidings.summarizers.brief import Comment, Line
from tidings.text.units import Quote

SHORT = 160  # characters
_MOST_VALUES = 3
_STATUSES = {"single-source": "single source", "old": "may be out of date"}


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def shortened(text: str) -> str:
    return text if len(text) <= SHORT else text[:SHORT].rsplit(" ", 1)[0] + " …"


def dated(quote: Quote, zone: str | None) -> str:
    if quote.time:
        return when(quote.time, zone)
    return f"reposted {when(quote.reposted_at, zone)}" if quote.reposted_at else ""


def credit(quote: Quote, zone: str | None, *more: str) -> list[str]:
    """Who said it, in which article and when, and its id unless its link holds that."""
    is_linked = not quote.id or (quote.url and len(quote.id) > 3 and quote.id in quote.url)
    title, id = getattr(quote, "title", None), "" if is_linked else f"id {quote.id}"
    return list(filter(None, [quote.author, title, dated(quote, zone), *more, id]))


def support(said: Line | Claim) -> str:
    """How many say it; empty where only the quoted source does."""
    if len(said.sources) < 2:
        return ""
    if isinstance(said, Claim):
        return counted(len(said.sources), "independent source")
    reposts = said.documents.select(IS_REPOST.sum()).item() if said.documents.height else 0
    return f"{len(said.sources):,} sources" + f" ({counted(reposts, 'repost')})" * bool(reposts)


def line_remarks(line: Line) -> list[tuple[str, str]]:
    """The aspects that a line covers, why it was chosen and who verified it, as labels and texts."""
    remarks = {"Covers": ", ".join(line.aspects), "Why": line.why, "Verified by": line.verified_by}
    return [(label, text) for label, text in remarks.items() if text]


def comment_label(comment: Comment, zone: str | None) -> str:
    return f"Note by {comment.author}, {when(comment.time, zone)}, in their own words"


def amount(value: float, unit: str = "") -> str:
    return f"{value:,.12g}{unit if unit == '%' else ' ' + unit}".rstrip()


def figure_name(figure: Figure) -> str:
    return capitalized(figure.name.replace("_", " ")) + (f" ({figure.scope})" if figure.scope else "")


def figure_value(figure: Figure) -> str:
    return f"{figure.qualifier} {amount(figure.value, figure.unit)}".strip()


def figure_status(figure: Figure) -> str:
    status = _STATUSES.get(figure.status, figure.status)
    return f"{status}, verified by {figure.verified_by}" if figure.verified_by else status


def figure_history(figure: Figure) -> list[str]:
    """Its last few earlier values, and those that are still disputed."""
    earlier = [amount(claim.value) for claim in figure.earlier]
    earlier = ["…"] * (len(earlier) > _MOST_VALUES) + earlier[-_MOST_VALUES:]
    rivals = [amount(claim.value) for claim in figure.conflicts[:_MOST_VALUES]]
    phrases = ("earlier", " → ".join(earlier)), ("also reported", " or ".join(rivals))
    return [f"{label} {values}" for label, values in phrases if values]


def withdrawal(figure: Figure) -> str:
    return f"{figure_name(figure)}: {figure_value(figure)} is no longer well supported, nor is another value."
