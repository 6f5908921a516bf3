"""Short briefs of sourced quotes from posts and articles, and the tools to prove how good a summary is."""

from importlib import import_module
from typing import Any

from tidings.errors import InputError, TidingsError, TidingsWarning, UsageError
from tidings.version import __version__

# Loaded on first use, so that importing the package does no work.
_FUNCTIONS = {
    "read": "readers.reading",
    "summarize": "summarizers.pipeline",
    "update": "updates.updating",
    "timeline": "updates.periods",
    "score": "metrics.scoring",
    "rouge155": "metrics.script.command",
    "compare": "evaluation.comparison",
    "meta": "evaluation.meta_evaluation",
    "train": "training.trainer",
    "render": "reports.render",
}
_PACKAGES = ("gold", "annotate")

__all__ = ["InputError", "TidingsError", "TidingsWarning", "UsageError", "__version__"]
__all__ += [*_FUNCTIONS, *_PACKAGES]


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"tidings.{name}")
    if name not in _FUNCTIONS:
        raise AttributeError(f"module 'tidings' has no attribute {name!r}")
    globals()[name] = function = getattr(import_module(f"tidings.{_FUNCTIONS[name]}"), name)
    return function


def __dir__() -> list[str]:
    return sorted(__all__)
