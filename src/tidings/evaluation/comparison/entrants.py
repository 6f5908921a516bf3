"""Who is compared: methods, a user's functions, and summaries that were made elsewhere."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from tidings.collection.events import Event
from tidings.collection.plain_files import summary_text, visible
from tidings.errors import InputError, UsageError, unknown
from tidings.evaluation.comparison.comparison import ORACLE
from tidings.evaluation.pairs.columns import FileOptions
from tidings.evaluation.pairs.files import read_pairs
from tidings.metrics.functions import function_name
from tidings.spec import Spec, spell
from tidings.summarizers.default.method import trained_on
from tidings.summarizers.methods import METHODS, resolve_method


@dataclass(frozen=True)
class Entrant:
    """It has a `spec` or a `function`; with neither, its summaries are in each event's `systems`."""

    name: str
    spec: str | None = None
    function: Callable[..., Any] | None = field(default=None, compare=False)

    @property
    def signature(self) -> str:
        if self.spec == ORACLE:
            return "the best extract found with the references in view"
        if self.spec:
            name, _, settings = resolve_method(self.spec)
            return spell(name, settings)
        return "a Python function" if self.function else "given summaries"

    def filling(self) -> "Entrant":
        """`brief` may stop short of its budget. A protocol that compares at one length asks it not to."""
        parsed = Spec.parse(self.spec or "none")
        if parsed.name != "brief":
            return self
        return replace(self, spec=spell("brief", {"fill": True, **dict(parsed.given)}))

    def trained_on(self, ids: Sequence[str]) -> list[str]:
        """Those of the events that its model, if it has one, was fitted on."""
        if self.spec in (None, ORACLE):
            return []
        name, _, settings = resolve_method(str(self.spec))
        seen = trained_on(settings) if name == "brief" else set()
        return [id for id in ids if id.lower() in seen]


def method_entrants(methods: Any) -> list[Entrant]:
    """From specs and functions, alone, in a list, or by name. `all`, `none` and `oracle` are specs too."""
    if isinstance(methods, str) or callable(methods):
        methods = [methods]
    entrants = []
    for name, method in (
        methods.items() if isinstance(methods, Mapping) else ((None, each) for each in methods)
    ):
        if callable(method):
            entrants.append(Entrant(str(name or function_name(method)), function=method))
        elif (keyword := str(method).strip().lower()) in ("all", "none"):
            entrants += [Entrant(spec, spec) for spec in METHODS if keyword == "all"]
        elif keyword == ORACLE:
            entrants.append(Entrant(ORACLE, ORACLE))
        else:
            resolve_method(method)
            entrants.append(Entrant(str(name or method.strip()), method))
    # A spec that is given twice is run once. Two functions of one name are both kept, to be refused.
    return [each for at, each in enumerate(entrants) if each.function or each not in entrants[:at]]


def read_systems(
    systems: Any, events: Sequence[Event], options: FileOptions
) -> tuple[list[tuple[str, dict[str, str]]], list[str]]:
    """Each system's name and its summaries by event id; and notes on files that were not used."""
    found, notes = [], []
    ids = [event.id for event in events]
    for name, source in named_systems(systems):
        if isinstance(source, Mapping):
            if strangers := [id for id in source if id not in ids]:
                raise unknown(f"event in the system {name}:", str(strangers[0]), ids)
            found.append((str(name), {id: as_text(text) for id, text in source.items() if text is not None}))
        elif isinstance(source, str | PathLike) and Path(source).exists():
            path = Path(source)
            summaries, unused = _read_folder(path, ids) if path.is_dir() else _read_table(path, ids, options)
            found.append((str(name), summaries))
            if unused:
                notes.append(f"{source}: {len(unused):,} are named for no event, such as {unused[0]}.")
        else:
            raise InputError(f"The system {name} must be a folder or a table of summaries: {source} is not.")
    return found, notes


def as_text(summary: Any) -> str:
    """A string, a brief or a list of lines or documents, as one string."""
    if isinstance(text := getattr(summary, "text", summary), str):
        return text
    if isinstance(summary, Iterable) and not isinstance(summary, Mapping | bytes):
        lines = [line.get("text") if isinstance(line, Mapping) else line for line in summary]
        if all(isinstance(line, str) for line in lines):
            return "\n".join(map(str, lines))
    raise UsageError(f"A summary must be a string, a list of strings or a brief, not {summary!r:.60}.")


def named_systems(systems: Any) -> list[tuple[str, Any]]:
    """A path is named by NAME=, or else for its file; and for its folder too, where files share a name."""
    if isinstance(systems, Mapping):
        return [(str(name), source) for name, source in systems.items()]
    sources = [systems] if isinstance(systems, str | PathLike) else list(systems or ())
    if not all(isinstance(source, str | PathLike) for source in sources):
        raise UsageError("Give systems as files or folders, or by name: {name: summaries}.")
    named = []
    for source in map(str, sources):
        name, equals, path = source.partition("=")
        if not equals or Path(source).exists():
            name, path = Path(source).stem if Path(source).is_file() else Path(source).resolve().name, source
        named.append((name, path))
    counts = Counter(name for name, _ in named)
    return [
        (f"{Path(path).resolve().parent.name}/{name}" if counts[name] > 1 else name, path)
        for name, path in named
    ]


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


def _read_table(path: Path, ids: Sequence[str], options: FileOptions) -> tuple[dict[str, str], list[str]]:
    """A row for each event, with its id and its summary."""
    rows = read_pairs(path, [], options, reads=())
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
