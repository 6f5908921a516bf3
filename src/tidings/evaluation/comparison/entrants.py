"""Who is compared: methods, a user's functions, and summaries that were made elsewhere."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from tidings.collection.events import Event
from tidings.collection.plain_files import summary_text, visible
from tidings.errors import InputError, UsageError, unknown
from tidings.evaluation.pairs.files import read_side
from tidings.spec import spell
from tidings.summarizers.methods import METHODS, resolve_method


@dataclass(frozen=True)
class Entrant:
    """It has a `spec` or a `function`; with neither, its summaries are in each event's `systems`."""

    name: str
    spec: str | None = None
    function: Callable[..., Any] | None = field(default=None, compare=False)

    @property
    def signature(self) -> str:
        if self.spec:
            name, _, settings = resolve_method(self.spec)
            return spell(name, settings)
        return "a Python function" if self.function else "given summaries"


def method_entrants(methods: Any) -> list[Entrant]:
    """From specs and functions, alone, in a list, or by name. `all` and `none` are specs too."""
    if isinstance(methods, str) or callable(methods):
        methods = [methods]
    entrants = []
    for name, method in (
        methods.items() if isinstance(methods, Mapping) else ((None, each) for each in methods)
    ):
        if callable(method):
            entrants.append(Entrant(str(name or getattr(method, "__name__", "function")), function=method))
        elif (keyword := str(method).strip().lower()) in ("all", "none"):
            entrants += [Entrant(spec, spec) for spec in METHODS if keyword == "all"]
        else:
            resolve_method(method)
            entrants.append(Entrant(str(name or method.strip()), method))
    # A spec that is given twice is run once. Two functions of one name are both kept, to be refused.
    return [each for at, each in enumerate(entrants) if each.function or each not in entrants[:at]]


def read_systems(systems: Any, events: Sequence[Event]) -> tuple[list[tuple[str, dict[str, str]]], list[str]]:
    """Each system's name and its summaries by event id; and notes on files that were not used."""
    if isinstance(systems, str | PathLike):
        systems = [systems]
    found, notes = [], []
    ids = [event.id for event in events]
    for name, source in systems.items() if isinstance(systems, Mapping) else map(_named, systems):
        if isinstance(source, Mapping):
            if strangers := [id for id in source if id not in ids]:
                raise unknown(f"event in the system {name}:", str(strangers[0]), ids)
            found.append((str(name), {id: as_text(text) for id, text in source.items() if text is not None}))
        elif isinstance(source, str | PathLike) and Path(source).exists():
            summaries, unused = (_read_folder if Path(source).is_dir() else _read_table)(Path(source), ids)
            found.append((str(name), summaries))
            if unused:
                notes.append(f"{source}: {len(unused):,} are named for no event, such as {unused[0]}.")
        else:
            raise InputError(f"The system {name} must be a folder or a table of summaries: {source} is not.")
    return found, notes


def as_text(summary: Any) -> str:
    """A string, a brief or a list of lines, as one string."""
    if isinstance(text := getattr(summary, "text", summary), str):
        return text
    if isinstance(summary, Iterable) and not isinstance(summary, Mapping | bytes):
        lines = list(summary)
        if all(isinstance(line, str) for line in lines):
            return "\n".join(lines)
    raise UsageError(f"A summary must be a string, a list of strings or a brief, not {summary!r:.60}.")


def _named(source: Any) -> tuple[str, Any]:
    if not isinstance(source, str | PathLike):
        raise UsageError("Give systems as folders, or by name: {name: {event id: summary}}.")
    name, equals, folder = str(source).partition("=")
    if equals and not Path(source).exists():
        return name, folder
    return Path(source).stem if Path(source).is_file() else Path(source).resolve().name, source


def _read_folder(folder: Path, ids: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """A file belongs to the event whose id is its name, or its name up to a full stop."""
    known = {id.lower(): id for id in ids} | {id: id for id in ids}
    paths: dict[str, Path] = {}
    unused = []
    for path in visible(folder):
        parts = path.name.split(".")
        stems = (".".join(parts[:count]) for count in range(len(parts), 0, -1))
        id = next(filter(None, (known.get(stem) or known.get(stem.lower()) for stem in stems)), None)
        if id is None or not path.is_file():
            unused.append(path.name)
        elif paths.setdefault(id, path) != path:
            raise InputError(
                f"{paths[id]} and {path.name} are both summaries of {id}. Give each system a folder."
            )
    if not paths:
        raise InputError(f"{folder} has no file that is named for an event, such as {ids[0]}.txt.")
    return {id: summary_text(path).strip() for id, path in paths.items()}, unused


def _read_table(path: Path, ids: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """A row for each event, with its id and its summary."""
    rows = read_side(path, "candidate")
    if rows.names is None:
        raise InputError(
            f"{path} has no id column. Give a table of id and summary, or a folder with a file an event."
        )
    if twice := [id for id, count in Counter(rows.names).items() if count > 1]:
        raise InputError(f"{path} has two summaries of {twice[0]}. Give each system a file.")
    summaries = {id: text for id, text in zip(rows.names, rows.candidates, strict=True) if id in ids}
    if not summaries:
        raise InputError(f"No id in {path} is that of an event, such as {ids[0]}.")
    return summaries, [id for id in rows.names if id not in summaries]
