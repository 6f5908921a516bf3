"""What a user can say about how to read."""

import codecs
from dataclasses import dataclass, fields
from typing import Any

from tidings.errors import UsageError, unknown
from tidings.readers.times import check_zone

KINDS = ("post", "article")


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `read`, which describes them."""

    strict: bool = False
    text_column: str | None = None
    id_column: str | None = None
    time_column: str | None = None
    author_column: str | None = None
    url_column: str | None = None
    day_first: bool | None = None
    zone: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    kind: str | None = None
    include_private: bool = False

    @classmethod
    def of(cls, **given: Any) -> "Options":
        """Check the names and the values."""
        valid = [field.name for field in fields(cls)]
        for name in given:
            if name not in valid:
                raise unknown("reading option", name, valid)
        options = cls(**given)
        if options.kind is not None and options.kind not in KINDS:
            raise unknown("kind", options.kind, KINDS)
        check_zone(options.zone)
        try:
            codecs.lookup(options.encoding or "utf-8")
        except LookupError:
            raise UsageError(f"Unknown encoding {options.encoding!r}. Use a name like cp1251.") from None
        return options

    @property
    def columns(self) -> dict[str, str]:
        """The column that the user named for each field."""
        named = {
            name.removesuffix("_column"): value for name, value in vars(self).items() if "_column" in name
        }
        return {field: column for field, column in named.items() if column}
