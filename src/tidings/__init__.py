"""Short briefs of sourced quotes from posts and articles, and the tools to prove how good a summary is."""

from typing import TYPE_CHECKING

from tidings import forks  # noqa: F401 (it must see which process imported Tidings)
from tidings.errors import InputError as InputError
from tidings.errors import TidingsError as TidingsError
from tidings.errors import TidingsWarning as TidingsWarning
from tidings.errors import UsageError as UsageError
from tidings.lazy_names import on_first_use
from tidings.version import __version__ as __version__

# A public name has a line in each branch: one for type checkers and editors, and one to load it by.
if TYPE_CHECKING:
    from tidings import gold as gold
    from tidings.annotation.server import annotate as annotate
    from tidings.desk_app.server import desk as desk
    from tidings.evaluation.comparison.compare import compare as compare
    from tidings.evaluation.meta_evaluation.meta import meta as meta
    from tidings.live.address import Address as Address
    from tidings.metrics.scorer import score as score
    from tidings.metrics.script.command import rouge155 as rouge155
    from tidings.readers.reader import read as read
    from tidings.reports.render import render as render
    from tidings.summarizers.pipeline import summarize as summarize
    from tidings.training.train import train as train
    from tidings.updates.calls import calls as calls
    from tidings.updates.timeline import timeline as timeline
    from tidings.updates.update import update as update
else:
    _HOMES = {
        "Address": "live.address",
        "read": "readers.reader",
        "summarize": "summarizers.pipeline",
        "update": "updates.update",
        "timeline": "updates.timeline",
        "calls": "updates.calls",
        "desk": "desk_app.server",
        "score": "metrics.scorer",
        "rouge155": "metrics.script.command",
        "compare": "evaluation.comparison.compare",
        "meta": "evaluation.meta_evaluation.meta",
        "train": "training.train",
        "render": "reports.render",
        "gold": "gold",
        "annotate": "annotation.server",
    }
    __all__ = ["InputError", "TidingsError", "TidingsWarning", "UsageError", "__version__", *_HOMES]
    __getattr__, __dir__ = on_first_use(__name__, _HOMES)
