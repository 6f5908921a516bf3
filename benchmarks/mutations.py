"""Delete conditions in facts/, one at a time, and list those whose loss no test notices."""

import argparse
import ast
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
TESTS = [
    "tests/facts/test_snapshots.py",
    "tests/facts",
    "tests/summarizers/default/test_method.py",
    "tests/updates/test_news.py",
]


def conditions(tree):
    """Each `and`, `or`, `&` or `|` of a module, with the part that is to go and the parts that stay."""
    annotations = [
        getattr(node, field, None) for node in ast.walk(tree) for field in ("annotation", "returns")
    ]
    in_types = {node for annotation in annotations if annotation for node in ast.walk(annotation)}
    for node in ast.walk(tree):
        if isinstance(node, ast.BoolOp):
            for part in node.values:
                rest = [other for other in node.values if other is not part]
                yield node, part, ast.BoolOp(node.op, rest) if rest[1:] else rest[0]
        elif (
            isinstance(node, ast.BinOp)
            and isinstance(node.op, ast.BitAnd | ast.BitOr)
            and node not in in_types
        ):
            yield node, node.right, node.left
            if not isinstance(node.left, ast.BinOp):
                yield node, node.left, node.right


def without(source, number):
    """A module's source without one of its conditions; and that condition's line and text."""
    node, part, rest = list(conditions(tree := ast.parse(source)))[number]

    class Swap(ast.NodeTransformer):
        def visit(self, each):
            return rest if each is node else self.generic_visit(each)

    return ast.unparse(Swap().visit(tree)), part.lineno, ast.unparse(part)


def tests_pass(source):
    command = [sys.executable, "-m", "pytest", "-x", *TESTS]
    ran = subprocess.run(command, cwd=ROOT, env=os.environ | {"PYTHONPATH": source}, capture_output=True)
    return not ran.returncode


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--count", type=int, default=14, help="how many conditions to draw")
    options.add_argument("--seed", type=int, default=0)
    arguments = options.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(shutil.copytree(ROOT / "src" / "tidings", Path(scratch, "tidings")))
        if not tests_pass(scratch):
            raise SystemExit("The tests fail with nothing deleted.")
        sources = {file: file.read_text("utf-8") for file in sorted(package.glob("facts/*.py"))}
        every = [
            (file, at) for file, text in sources.items() for at, _ in enumerate(conditions(ast.parse(text)))
        ]
        drawn, unnoticed = random.Random(arguments.seed).sample(every, min(arguments.count, len(every))), 0
        for file, number in drawn:
            changed, line, condition = without(sources[file], number)
            file.write_text(changed, "utf-8")
            is_unnoticed = tests_pass(scratch)
            file.write_text(sources[file], "utf-8")
            if is_unnoticed:
                unnoticed += 1
                print(f"{file.name}:{line}: {condition}", flush=True)
    print(f"{unnoticed} of {len(drawn)} conditions, drawn from {len(every)}, could be deleted unnoticed.")


if __name__ == "__main__":
    main()
