"""Standard output that holds the result and nothing else."""

import os
import sys

_BY_PATH = ("/dev/stdout", "/dev/fd/1")


def reserve_standard_output() -> None:
    """Give Python a descriptor of its own. HiGHS prints stray lines on the usual one, which break JSON."""
    if any(argument.endswith(_BY_PATH) for argument in sys.argv):
        return
    own = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.stdout = os.fdopen(own, "w", buffering=1, encoding=sys.stdout.encoding, errors=sys.stdout.errors)
