"""The errors that a user can cause. The command line prints them and exits 2."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class TidingsError(Exception):
    """A mistake that the user can mend. The message names the file, the place and the remedy."""


class InputError(TidingsError, ValueError):
    """A file or value that cannot be read as what it should be."""


class UsageError(TidingsError, ValueError):
    """An option, spec or argument that is not valid."""


class MissingExtraError(TidingsError, ImportError):
    """A feature whose optional dependencies are not installed."""


class TidingsWarning(UserWarning):
    """Something that the user should know about a result that is still valid."""


def unknown(what: str, name: str, valid: Iterable[str]) -> UsageError:
    """The error for a name that is not in a table, with the nearest names that are."""
    names = list(valid)
    nearest = get_close_matches(name.lower(), names, n=3)
    hint = f" Did you mean {' or '.join(nearest)}?" if nearest else ""
    choices = f"Choose from: {', '.join(names)}." if names else "There are none to set."
    return UsageError(f"Unknown {what} {name!r}.{hint} {choices}")


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Refuse, with the install command, unless the extra's modules are installed."""
    if any(find_spec(module) is None for module in modules):
        remedy = f'In the project\'s folder, run: pip install ".[{extra}]"'
        raise MissingExtraError(f"{purpose} needs the {extra} extra. {remedy}")
