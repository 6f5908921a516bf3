"""Building and auditing references."""

from tidings.loading import on_first_use

_HOMES = {"build": "builder", "audit": "auditor", "export": "exports"}
__all__ = [*_HOMES]
__getattr__, __dir__ = on_first_use(__name__, _HOMES)
