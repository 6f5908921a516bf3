"""pyrouge, set up as docs/rouge.md says, prints what it prints with the Perl script."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("pyrouge", reason="needs the test extra")
PROGRAM = """
import sys, pyrouge
rouge = pyrouge.Rouge155(sys.argv[1])
rouge.system_dir, rouge.model_dir = "ours", "theirs"
rouge.system_filename_pattern, rouge.model_filename_pattern = r"text.(\\d+).txt", "text.[A-Z].#ID#.txt"
print(rouge.output_to_dict(rouge.convert_and_evaluate()))
"""


def test_pyrouge_runs_on_rouge155(rouge_home, tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "rouge.md").read_text(encoding="utf-8")
    setup = re.search(r"```sh\n(mkdir [^`]*?)pyrouge_set_rouge_path", page)[1]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"HOME": str(tmp_path), "PATH": path}, "text": True}
    subprocess.check_output(["sh", "-ec", setup], **options)
    texts = {
        "ours/text.001.txt": "The dams held.\nTwo children were rescued.",
        "ours/text.002.txt": "A ferry ran aground at dawn.",
        "theirs/text.A.001.txt": "A child was rescued.\nThe dam held overnight.",
        "theirs/text.B.001.txt": "The dam is holding.",
        "theirs/text.A.002.txt": "Tugs freed a ferry that ran aground.",
    }
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "perl" / "data").parent.mkdir()
    (tmp_path / "perl" / "data").symlink_to(rouge_home / "data")
    (script := tmp_path / "perl" / "ROUGE-1.5.5.pl").write_text(
        f'#!/bin/sh\nexec perl "{rouge_home}/ROUGE-1.5.5.pl" "$@"\n'
    )
    script.chmod(0o755)
    ours, perls = (
        subprocess.check_output([sys.executable, "-c", PROGRAM, tmp_path / home], **options)
        for home in ("rouge-home", "perl")
    )
    assert "rouge_su*_f_score" in ours and ours == perls
