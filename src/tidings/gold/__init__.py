"""Building and auditing references."""

from typing import TYPE_CHECKING

from tidings.lazy_names import on_first_use

if TYPE_CHECKING:
    from tidings.gold.auditor import audit as audit
    from tidings.gold.builder import build as build
    from tidings.gold.exports import export as export
else:
    _HOMES = {"build": "builder", "audit": "auditor", "export": "exports"}
    __all__ = [*_HOMES]
    __getattr__, __dir__ = on_first_use(__name__, _HOMES)
