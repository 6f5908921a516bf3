"""Who is compared: methods, a user's functions, and summaries that were made elsewhere."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from tidings.collection.plain_files import summary_text, visible
from tidings.errors import InputError, UsageError, unknown
from tidings.evaluation.comparison.outcomes import HUMANS, ORACLE, Item
from tidings.evaluation.comparison.protocol import Protocol
from tidings.evaluation.pairs.columns import FileOptions
from tidings.evaluation.pairs.files import read_pairs
from tidings.metrics.functions import function_name
from tidings.spec import Spec, spell
from tidings.summarizers.default.method import trained_on
from tidings.summarizers.methods import METHODS, resolve_method

Entrant: TypeAlias = str | Callable[..., Any] | None  # a spec, a function, or None for given summaries


def described(entrant: Entrant) -> str:
    """A method's spec with every setting, or else what kind of entrant it is."""
    if entrant == ORACLE:
        return "the best extract found with the references in view"
    if isinstance(entrant, str):
        name, _, settings = resolve_method(entrant)
        return spell(name, settings)
    return "a Python function" if entrant else "given summaries"


def training_events(entrant: Entrant, items: Iterable[Item]) -> list[str]:
    """Those of the events that the entrant's model, if it has one, was fitted on."""
    is_brief = isinstance(entrant, str) and Spec.parse(entrant).name == "brief"
    seen = trained_on(resolve_method(str(entrant))[2]) if is_brief else ()
    return [item.id for item in items if item.id.lower() in seen]


def named_methods(methods: Any, fill: bool) -> list[tuple[str, Entrant]]:
    """Specs and functions, given alone, in a list or by name. With `fill`, `brief` uses all its budget."""
    if isinstance(methods, str) or callable(methods):
        methods = [methods]
    named: list[tuple[str, Entrant]] = []
    for name, method in methods.items() if isinstance(methods, Mapping) else [("", one) for one in methods]:
        if callable(method):
            named.append((str(name or function_name(method)), method))
        elif (spec := Spec.parse(method)).name == "all":
            named += named_methods(list(METHODS), fill)
        elif spec.name == ORACLE:
            named.append((ORACLE, ORACLE))
        elif spec.name != "none":
            filling = {"fill": True} if fill and spec.name == "brief" else {}
            named.append((str(name or method.strip()), spell(spec.name, {**filling, **dict(spec.given)})))
            resolve_method(method)  # to refuse a bad spec before any file is read
    return [pair for at, pair in enumerate(named) if pair not in named[:at]]


def lineup(
    methods: Sequence[tuple[str, Entrant]],
    given: Sequence[str],
    protocol: Protocol,
    asked: str | None,
    all_pairs: bool,
) -> tuple[dict[str, Entrant], str | None]:
    """Everyone by name, and the baseline: the one asked for, `random`, or else the first."""
    everyone = dict(methods) | dict.fromkeys(given)
    if not everyone:
        raise UsageError("There is nothing to compare. Give a method or a system.")
    for name, count in Counter([*(name for name, _ in methods), *given]).items():
        if count > 1 or (protocol.jackknife and name == HUMANS):
            raise UsageError(f"Two systems are named {name!r}. Name them apart: NAME=PATH, or in a dict.")
    names = [name for name in everyone if name != ORACLE]
    if asked is not None and asked not in names:
        raise unknown("baseline", asked, names)
    randoms = [name for name in names if described(everyone[name]).startswith("random(")]
    return everyone, None if all_pairs else asked or next(iter(randoms + names), None)


def named_systems(systems: Any) -> list[tuple[str, Any]]:
    """A path is named by NAME=, or else for its file; and for its folder too, where files share a name."""
    if isinstance(systems, Mapping):
        return [(str(name), source) for name, source in systems.items()]
    named = []
    for source in [systems] if isinstance(systems, str | PathLike) else systems or ():
        if not isinstance(source, str | PathLike):
            raise UsageError("Give systems as files or folders, or by name: {name: summaries}.")
        name, equals, rest = str(source).partition("=")
        if equals and not Path(source).exists():
            named.append((name, Path(rest)))
        else:
            path = Path(source)
            named.append((path.stem if path.is_file() else path.resolve().name, path))
    counts = Counter(name for name, _ in named)
    return [(f"{at.resolve().parent.name}/{name}" if counts[name] > 1 else name, at) for name, at in named]


def as_text(summary: Any) -> str:
    """A string, a brief or a list of lines or documents, as one string."""
    if isinstance(text := getattr(summary, "text", summary), str):
        return text
    if isinstance(summary, Iterable) and not isinstance(summary, Mapping | bytes):
        lines = [line.get("text") if isinstance(line, Mapping) else line for line in summary]
        if all(isinstance(line, str) for line in lines):
            return "\n".join(map(str, lines))
    raise UsageError(f"A summary must be a string, a list of strings or a brief, not {summary!r:.60}.")


def read_system(source: Any, ids: Sequence[str], options: FileOptions) -> tuple[dict[str, str], list[str]]:
    """A system's summaries by event id, and the names of its files or rows that belong to no event."""
    if isinstance(source, Mapping):
        if strangers := [id for id in source if id not in ids]:
            raise unknown("event", str(strangers[0]), ids)
        return {id: as_text(text) for id, text in source.items() if text is not None}, []
    if not (isinstance(source, str | PathLike) and (path := Path(source)).exists()):
        raise InputError(f"A system must be a folder or a table of summaries: {source!s:.200} is not.")
    rows = _folder_rows(path, ids) if path.is_dir() else _table_rows(path, options)
    summaries, unused, known = dict[str, str](), [], set(ids)
    for name, text in rows:
        if name in summaries:
            raise InputError(f"{path} has two summaries of {name}. Give each system its own file or folder.")
        if name in known and text is not None:
            summaries[name] = text
        else:
            unused.append(name)
    if not summaries:
        raise InputError(f"{path} has no file or row with the id of an event, such as {ids[0]}.")
    return summaries, unused


def _folder_rows(folder: Path, ids: Sequence[str]) -> Iterable[tuple[str, str | None]]:
    """A file belongs to the event whose id is its name, or its name up to a full stop. No other is read."""
    known = {id.lower(): id for id in ids} | {id: id for id in ids}
    for path in visible(folder):
        stems = (path.name.rsplit(".", cut)[0] for cut in range(path.name.count(".") + 1))
        id = next(filter(None, (known.get(stem) or known.get(stem.lower()) for stem in stems)), None)
        yield (id, summary_text(path).strip()) if id and path.is_file() else (path.name, None)


def _table_rows(path: Path, options: FileOptions) -> Iterable[tuple[str, str | None]]:
    table = read_pairs(path, [], options, reads=())
    return zip(table.names, table.candidates, strict=True) if table.names else ()
