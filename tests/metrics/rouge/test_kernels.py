import os
import subprocess
import sys

TOKENIZE = """
import numba
from tidings.metrics.rouge.words import tokenize

numba.njit(lambda: 1)()  # a user's own function is not ours to announce
print(tokenize(["Rain"]))
"""


def test_compiling_is_announced_once_and_only_the_first_time(tmp_path):
    settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.run([sys.executable, "-c", TOKENIZE], env=settings, capture_output=True, text=True)
        for _ in range(2)
    )
    assert first.stdout == second.stdout == "[['rain']]\n"
    assert (first.stderr.count("Compiling ROUGE"), second.stderr) == (1, "")
