"""Short briefs of sourced quotes from posts and articles, and the tools to prove how good a summary is."""

import lazy_loader

from tidings import forks  # noqa: F401 (it must see which process imported Tidings)

# The public names are listed in __init__.pyi, where type checkers read them. Each is imported on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
