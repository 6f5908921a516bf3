"""Ctrl-C ends a command promptly and quietly, wherever it is, and leaves no half-written file."""

import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "flood.csv"
LABELS = EXAMPLE.with_name("flood-labels.csv")
BY_THE_SYSTEM = -signal.SIGINT  # which a shell reports as 130

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def start(*arguments, before=""):
    """The command, in a process that first runs some code."""
    command = [sys.executable, "-c", f"{before}\nfrom tidings.cli.main import main; main()", *arguments]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits "ignore"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, preexec_fn=heed, **pipes)


def interrupt(process):
    process.send_signal(signal.SIGINT)
    try:
        code = process.wait(30)
    finally:
        process.kill()
    assert b"Traceback" not in process.stderr.read()
    return code


@pytest.mark.parametrize(
    ("command", "code"), [(["summarize"], BY_THE_SYSTEM), (["gold", "build", "--labels", LABELS], 130)]
)
def test_while_waiting_on_a_pipe(tmp_path, command, code):
    with start(*command, "-", "-o", tmp_path / "out") as process:
        process.stdin.write(b"The bridge is shut. " * 20_000)  # more than a pipe holds, so it is being read
        process.stdin.flush()
        time.sleep(1)  # until it has read that, and waits for more
        assert (interrupt(process), list(tmp_path.iterdir())) == (code, [])


def test_in_compiled_code_that_python_cannot_interrupt():
    stall = "import hashlib, tidings\ntidings.summarize = lambda *_, **__: "
    stall += "(print(flush=True), hashlib.pbkdf2_hmac('sha1', b'', b'', 2**30))"
    with start("summarize", EXAMPLE, before=stall) as process:
        process.stdout.readline()
        assert interrupt(process) == BY_THE_SYSTEM


def test_while_writing_a_file(tmp_path):
    stall = "import os, time\nos.fsync = lambda _: (print(flush=True), time.sleep(100))"
    with start("summarize", EXAMPLE, "-o", tmp_path / "brief.md", before=stall) as process:
        process.stdout.readline()
        assert len(list(tmp_path.iterdir())) == 1
        assert (interrupt(process), list(tmp_path.iterdir())) == (130, [])


def test_a_server_closes_and_exits_0(tmp_path):
    with start("desk", "--state", tmp_path / "state", "--port", "0") as process:
        assert process.stdout.readline().startswith(b"http://127.0.0.1:")
        assert interrupt(process) == 0
