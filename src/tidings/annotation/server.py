"""`tidings.annotate`: serving the annotation app."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from tidings.annotation import operations
from tidings.annotation.operations import CollectionOrPath
from tidings.errors import require_extra
from tidings.web.guard import Access
from tidings.web.server import in_background, until_interrupted

DEFAULT_PORT = 8765


class Annotate:
    """Call it to serve the app. Its methods do the other jobs of the command `tidings annotate`."""

    import_judgments = staticmethod(operations.import_judgments)
    export_judgments = staticmethod(operations.export_judgments)
    export_paper_files = staticmethod(operations.export_paper_files)
    rename_annotator = staticmethod(operations.rename_annotator)
    remove_annotator = staticmethod(operations.remove_annotator)
    undo = staticmethod(operations.undo)
    agreement = staticmethod(operations.agreement)

    def __call__(
        self,
        collection: CollectionOrPath,
        port: int = DEFAULT_PORT,
        *,
        ready: Callable[[str], object] = partial(print, flush=True),  # noqa: B008
        **options: Any,
    ) -> None:
        """Serve the app until Ctrl-C. `ready` is given the address; the options are those of `serving`."""
        until_interrupted(self.serving(collection, port, **options), ready)

    @staticmethod
    def serving(
        collection: CollectionOrPath,
        port: int = DEFAULT_PORT,
        *,
        host: str = "127.0.0.1",
        token: str | None = None,
        allow_hosts: Iterable[str] = (),
    ) -> AbstractContextManager[str]:
        """Serve the app in the background for the length of a `with` block, and give its address.

        Port 0 is any free one. Off loopback there is always a token, made here if none is given.
        """
        require_extra("web", "The annotation app", "fastapi", "uvicorn")
        from tidings.annotation.app import create_app

        access = Access.on(host, token, allow_hosts)
        return in_background(create_app(collection, access), host, port, access.token)


annotate = Annotate()
