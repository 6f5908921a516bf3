from .audits import audit as audit
from .builds import build as build
from .exports import export as export
