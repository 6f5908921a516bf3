"""Building and auditing references."""

from typing import TYPE_CHECKING

from tidings.lazy_names import on_first_use

if TYPE_CHECKING:
    from tidings.gold.audits import audit as audit
    from tidings.gold.builds import build as build
    from tidings.gold.exports import export as export
else:
    _HOMES = {"build": "builds", "audit": "audits", "export": "exports"}
    __all__ = [*_HOMES]
    __getattr__, __dir__ = on_first_use(__name__, _HOMES)
