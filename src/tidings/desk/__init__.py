"""The desk. The package is also the public function: `tidings.desk("posts.csv", "flood.state")`."""

from typing import TYPE_CHECKING

from tidings.loading import callable_as, on_first_use

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from tidings.desk.server import desk as desk
    from tidings.desk.server import serving as serving

    class CallableDesk:
        """The type of `tidings.desk`. It repeats the names, since no checker lets a module be called."""

        __call__ = desk = staticmethod(desk)
        serving: staticmethod[..., AbstractContextManager[str]]

else:
    __all__ = ["desk", "serving"]
    __getattr__, __dir__ = on_first_use(__name__, dict.fromkeys(__all__, "server"))
    callable_as(__name__, "desk")
