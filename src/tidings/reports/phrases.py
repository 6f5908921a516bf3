"""How reports word a figure."""

from tidings.facts.figure import Figure

_MOST_VALUES = 3


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def figure_name(figure: Figure) -> str:
    return capitalized(figure.name.replace("_", " ")) + (f" ({figure.scope})" if figure.scope else "")


def amount(value: float, unit: str = "") -> str:
    return f"{value:,.12g}{unit if unit == '%' else ' ' + unit}".rstrip()


def figure_value(figure: Figure) -> str:
    return f"{figure.qualifier} {amount(figure.value, figure.unit)}".strip()


def figure_history(figure: Figure) -> list[str]:
    """Its last few earlier values, and those that are still disputed."""
    earlier = [amount(claim.value) for claim in figure.earlier]
    earlier = ["…"] * (len(earlier) > _MOST_VALUES) + earlier[-_MOST_VALUES:]
    rivals = [amount(claim.value) for claim in figure.conflicts[:_MOST_VALUES]]
    phrases = ("earlier", " → ".join(earlier)), ("also reported", " or ".join(rivals))
    return [f"{label} {values}" for label, values in phrases if values]


def withdrawal(figure: Figure) -> str:
    return f"{figure_name(figure)}: {figure_value(figure)} is no longer well supported, nor is another value."
