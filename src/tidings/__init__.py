"""Short briefs of sourced quotes from posts and articles, and the tools to prove how good a summary is."""

from tidings.errors import InputError, TidingsError, TidingsWarning, UsageError
from tidings.loading import on_first_use
from tidings.version import __version__

_HOMES = {
    "Address": "live.address",
    "read": "readers.reading",
    "summarize": "summarizers.pipeline",
    "update": "updates.updating",
    "timeline": "updates.periods",
    "score": "metrics.scorer",
    "rouge155": "metrics.script.command",
    "compare": "evaluation.comparison",
    "meta": "evaluation.meta_evaluation",
    "train": "training.trainer",
    "render": "reports.render",
    "gold": "gold",
    "annotate": "annotate",
}

__all__ = ["InputError", "TidingsError", "TidingsWarning", "UsageError", "__version__"]
__all__ += [*_HOMES]
__getattr__, __dir__ = on_first_use(__name__, _HOMES)
