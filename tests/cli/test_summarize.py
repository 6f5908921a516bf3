import json
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "flood.csv"
COMMAND = [sys.executable, "-m", "tidings"]


def test_the_result_goes_to_standard_output_and_the_account_to_standard_error(cli):
    ran = cli("summarize", EXAMPLE, "--format", "json", "--words", 60)
    assert (ran.code, json.loads(ran.out)["words"] <= 60) == (0, True)
    assert "Read " in ran.err


@pytest.mark.parametrize(("name", "start"), [("b.html", "<!doctype"), ("b.JSON", "{"), ("b.md", "#")])
def test_the_extension_implies_the_format(cli, tmp_path, name, start):
    assert cli("summarize", EXAMPLE, "-o", tmp_path / name).out == ""
    assert (tmp_path / name).read_text().lower().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv"),
        ([EXAMPLE, "--words", 0], "budget"),
        ([EXAMPLE, "--format", "pdf"], "Choose from"),
        ([EXAMPLE, "-o", "brief.pdf"], "--format"),
        ([EXAMPLE, "-o", "no/folder/b.md"], "folder that exists"),
        ([EXAMPLE, "--method", "brief(model=absent.npz)"], "absent.npz"),
    ],
)
def test_a_mistake_exits_2_with_a_message(cli, arguments, message):
    ran = cli("summarize", *arguments)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


def test_an_input_is_never_overwritten(cli, tmp_path):
    path = tmp_path / "posts.txt"
    path.write_text("The bridge is shut.")
    assert (cli("summarize", path, "-o", path).code, path.read_text()) == (2, "The bridge is shut.")


def test_the_same_input_gives_the_same_bytes_whatever_the_threads():
    def run(number):
        settings = dict.fromkeys(("PYTHONHASHSEED", "POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"), number)
        return subprocess.check_output(
            [*COMMAND, "summarize", EXAMPLE, "--format", "html"], env=os.environ | settings
        )

    assert run("1") == run("3")


def test_a_closed_pipe_ends_quietly():
    process = subprocess.Popen(
        [*COMMAND, "summarize", EXAMPLE], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert process.stderr.read().decode().splitlines()[-1].startswith("Read ")


def test_ctrl_c_ends_quietly_and_writes_nothing(tmp_path):
    command = [*COMMAND, "summarize", "-", "-o", tmp_path / "b.md"]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits "ignore"
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed) as process:
        process.stdin.write(b"The bridge is shut. " * 20_000)  # more than a pipe holds, so it is being read
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read().strip(), list(tmp_path.iterdir())) == (130, b"", [])


def test_what_a_compiled_library_prints_stays_out_of_the_result():
    code = "import atexit, os, tidings.cli.main as m; atexit.register(os.write, 1, b'stray'); m.main()"
    printed = subprocess.check_output([sys.executable, "-c", code, "summarize", EXAMPLE, "--format", "json"])
    assert json.loads(printed)["lines"]


def test_help_loads_no_heavy_library():
    code = "import sys, tidings.cli.main as m; m.build_app(); "
    code += "print({'polars', 'numpy', 'numba'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
