"""The figures that a reader has been given, and how the latest ones differ from them."""

from collections.abc import Sequence
from dataclasses import dataclass

from tidings.facts.figure import Figure

# In plain reports: the head start of the value that the reader has, and the handicap of one that it replaced.
_HELD, _SWING = 0.08, 0.12
_HELD_MAGNITUDE = 1.0  # agencies go on differing, though the quake has not changed


@dataclass(frozen=True)
class Figures:
    current: tuple[Figure, ...] = ()
    changed: tuple[Figure, ...] = ()  # current ones that the reader has not had
    withdrawn: tuple[Figure, ...] = ()  # the whole event's figures that have just lost their support

    def followed_by(self, latest: Sequence[Figure]) -> "Figures":
        """The latest figures, for a reader who has these."""
        believed = {(old.name, old.scope, old.unit, old.value) for old in self.current}
        named = {figure.name for figure in latest}
        return Figures(
            tuple(latest),
            changed=tuple(
                new for new in latest if (new.name, new.scope, new.unit, new.value) not in believed
            ),
            withdrawn=tuple(old for old in self.current if old.scope is None and old.name not in named),
        )

    def doubts(self) -> dict[str, dict[float, float]]:
        """So that no figure swings to and fro, the given value wins a close call, and an older one loses."""
        return {
            figure.name: dict.fromkeys((claim.value for claim in figure.earlier), _SWING)
            | {figure.value: -(_HELD_MAGNITUDE if figure.name == "magnitude" else _HELD)}
            for figure in self.current
            if figure.scope is None
        }
