import subprocess
import sys

import pytest

PROGRAM = """
import multiprocessing, sys, tidings

def work():
    try:
        print(tidings.summarize(["The bridge at Quay Street is shut."]).words, flush=True)
    except tidings.UsageError as error:
        print(error, flush=True)

work() if sys.argv[1] == "used" else tidings.summarize
worker = multiprocessing.get_context("fork").Process(target=work, daemon=True)
worker.start()
worker.join(60)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")
@pytest.mark.parametrize(("parent", "ending"), [("used", "or use threads."), ("imported", "7")])
def test_a_forked_worker_works_or_says_what_to_do(parent, ending):
    run = subprocess.run([sys.executable, "-c", PROGRAM, parent], capture_output=True, text=True)
    assert run.stdout.strip().endswith(ending)
