"""Spec strings such as `manifold(alpha=0.6)`, and the signatures that results carry."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from tidings.errors import UsageError, unknown
from tidings.version import __version__

Value: TypeAlias = bool | int | float | str | None

_SPEC = re.compile(r"([\w.*-]+)\s*(?:\((.*)\))?", re.DOTALL)
_PARAMETER = re.compile(r"""\s*([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^,]*))\s*(?:,|$)""")
_BOOLEANS = {"true": True, "false": False}


@dataclass(frozen=True)
class Parameter:
    """One setting of a method or metric. Its type is its default's; a default of None means text."""

    default: Value
    help: str
    choices: tuple[str, ...] = ()
    low: float = -math.inf
    high: float = math.inf

    def parse(self, name: str, text: str) -> Value:
        """The value that `text` spells, or an error that says what `name` takes."""
        if isinstance(self.default, bool):
            if text.lower() not in _BOOLEANS:
                raise UsageError(f"{name} must be true or false, not {text!r}.")
            return _BOOLEANS[text.lower()]
        if isinstance(self.default, int | float):
            return self._number(name, text)
        if self.choices and text.lower() not in self.choices:
            raise unknown(f"value of {name}", text, self.choices)
        if self.default is None and text.lower() == "none":
            return None
        return text.lower() if self.choices else text

    def _number(self, name: str, text: str) -> float:
        whole = isinstance(self.default, int)
        try:
            number = int(text) if whole else float(text)
        except ValueError:
            number = math.nan
        if not (abs(number) < math.inf and self.low <= number <= self.high):
            bounds = f" from {self.low:g}" if self.low > -math.inf else ""
            bounds += f" up to {self.high:g}" if self.high < math.inf else ""
            raise UsageError(f"{name} must be a {'whole ' * whole}number{bounds}, not {text!r}.")
        return number


@dataclass(frozen=True)
class Spec:
    """A name, and the parameters written after it, still as text."""

    name: str
    given: tuple[tuple[str, str], ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Spec":
        """Read `name` or `name(key=value, ...)`. A value that holds a comma goes in quotes."""
        match = _SPEC.fullmatch(text.strip()) if isinstance(text, str) else None
        if match is None:
            raise UsageError(f"Cannot read the spec {text!r}. Write name, or name(key=value, ...).")
        given: dict[str, str] = {}
        rest = (match[2] or "").strip()
        while rest:
            pair = _PARAMETER.match(rest)
            if pair is None or pair[1].lower() in given:
                raise UsageError(f"Cannot read {rest!r} in {text!r}. Write each parameter once: key=value.")
            given[pair[1].lower()] = pair[2] or pair[3] or (pair[4] or "").strip()
            rest = rest[pair.end() :].strip()
        return cls(match[1].lower(), tuple(given.items()))

    def resolve(self, parameters: Mapping[str, Parameter]) -> dict[str, Any]:
        """Every parameter's value: the given one, checked, or else the default."""
        settings = {key: parameter.default for key, parameter in parameters.items()}
        for key, text in self.given:
            if key not in parameters:
                raise unknown(f"parameter of {self.name}", key, parameters)
            settings[key] = parameters[key].parse(f"{self.name}'s {key}", text)
        return settings


def _spell(value: Value) -> str:
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and re.search(r"[,()|=\s]", value):
        return f"'{value}'" if '"' in value else f'"{value}"'
    return str(value)


def spell(name: str, settings: Mapping[str, Value]) -> str:
    """The spec string that parses back to these settings."""
    inside = ",".join(f"{key}={_spell(value)}" for key, value in settings.items())
    return f"{name}({inside})" if inside else name


def signature(subject: str, **settings: Value) -> str:
    """What produced a result: `subject|key=value|...|tidings=version`."""
    pairs = [f"{key}={_spell(value)}" for key, value in settings.items()]
    return "|".join([subject, *pairs, f"tidings={__version__}"])
