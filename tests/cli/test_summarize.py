import json
import os
import subprocess
import sys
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


def test_the_solver_leaves_the_json_clean():
    printed = subprocess.check_output([*COMMAND, "summarize", EXAMPLE, "--method", "ilp", "--format", "json"])
    assert json.loads(printed)["lines"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ends_with_it_cleared():
    screen, terminal = os.openpty()
    subprocess.run([*COMMAND, "summarize", EXAMPLE], stdout=subprocess.PIPE, stderr=terminal, check=True)
    shown = os.read(screen, 10_000).decode()
    before_account = shown.partition("\r\n")[0].split("\r")
    assert "Choosing lines ..." in shown
    assert before_account[-2].isspace()


@pytest.mark.parametrize("command", [[], ["summarize"], ["gold", "build"]])
def test_help_loads_no_heavy_library(command):
    run = [sys.executable, "-X", "importtime", "-m", "tidings", *command, "--help"]
    loaded = subprocess.run(run, capture_output=True, text=True, check=True).stderr.split()
    assert "typer" in loaded and not {"polars", "numpy", "numba", "rich"} & {*loaded}
