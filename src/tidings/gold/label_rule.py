"""The label rule: which assessed posts are candidates for the gold summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import polars as pl

from tidings.collection.events import PRIORITIES
from tidings.collection.labels import TYPES, SetAside, priority_name, type_name
from tidings.errors import InputError, unknown

ANY = "any"


@dataclass(frozen=True)
class LabelRule:
    """A candidate has one of the types and one of the priorities. An empty tuple allows any."""

    types: tuple[str, ...]
    priorities: tuple[str, ...]

    @classmethod
    def parse(cls, types: str | Sequence[str], priorities: str | Sequence[str]) -> "LabelRule":
        levels = []
        for name in _names(priorities):
            if (level := priority_name(name)) is None:
                raise unknown("priority", name, (*map(str.lower, PRIORITIES), ANY))
            levels.append(level)
        return cls(tuple(map(type_name, _names(types))), tuple(levels))

    @property
    def of_type(self) -> pl.Expr:
        return _has_type(self.types) if self.types else pl.lit(True)

    @property
    def holds(self) -> pl.Expr:
        return self.of_type & (pl.col("priority").is_in(self.priorities) if self.priorities else pl.lit(True))

    def check(self, labels: pl.DataFrame, aside: SetAside) -> None:
        """Refuse a rule that these labels cannot meet, and count the types that look like misspellings."""
        found = sorted(labels["types"].explode().drop_nulls().unique())
        if self.priorities and labels["priority"].is_null().all():
            raise InputError("The labels give no priorities. Add a column `priority`, or use --priority any.")
        if self.types and not found:
            raise InputError("The labels give no information types. Add a column `types`, or use --type any.")
        if self.types and not set(self.types) & set(found):
            raise InputError(
                f"No label has the type {' or '.join(self.types)}; they have {', '.join(found[:30])}. "
                "Name the ones that belong in a summary with --type, or use --type any."
            )
        for name in self.types:
            if name not in found and name not in TYPES:
                raise unknown("type", name, found[:30])
        wanted = [name.lower() for name in self.types]
        near = [name for name in found if name not in (*TYPES, *self.types) and _is_like(name, wanted)]
        misspelled = labels.filter(_has_type(near) & ~self.of_type)
        saying = f"Labels whose type is only like a wanted one ({', '.join(near[:5])}; see --rename)"
        aside.add("similar_types", misspelled, saying)


def _has_type(names: Sequence[str]) -> pl.Expr:
    return pl.any_horizontal(pl.lit(False), *(pl.col("types").list.contains(name) for name in names))


def _is_like(name: str, wanted: Sequence[str]) -> bool:
    return any(other in name for other in wanted) or bool(get_close_matches(name, wanted, 1, 0.75))


def _names(given: str | Sequence[str]) -> list[str]:
    names = [name.strip() for name in (given if isinstance(given, str) else ",".join(given)).split(",")]
    return [] if ANY in map(str.lower, names) else [name for name in names if name]
