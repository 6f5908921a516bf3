"""What every command's result can do: give its JSON form, print, and show in a notebook."""

from dataclasses import asdict
from typing import Any, ClassVar


class Result:
    """Mixed into the frozen dataclass that a public function returns."""

    report: ClassVar[str]  # names its layout: see `tidings.reports.render`

    def to_dict(self) -> dict[str, Any]:
        """Its JSON form: by default, its fields."""
        return dict(asdict(self))  # type: ignore[call-overload]

    def render(self, format: str = "text", unmasked: bool = False) -> str:
        """The result as `text`, `markdown`, `json` or `html`; a table also as `csv` or `latex`.

        Briefs, updates and timelines mask private details, unless `unmasked` is set.
        """
        from tidings.reports.render import render  # not at the top, since the reports import the results

        return render(self, format, unmasked)

    def to_docx(self, unmasked: bool = False) -> bytes:
        """A brief, an update or a timeline as a Word file."""
        from tidings.reports.render import to_docx

        return to_docx(self, unmasked)

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def _repr_html_(self) -> str:
        return self.render("notebook")
