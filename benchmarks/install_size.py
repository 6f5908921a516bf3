"""The size of a fresh install with no extra, and each large package's share and licence. Needs uv."""

import subprocess
import sys
import tempfile
from importlib.metadata import distributions
from pathlib import Path

import timing

SMALL = 2  # MB; smaller packages share one row


def licence(package):
    about = package.metadata
    classified = [line.split(" :: ")[-1] for line in about.get_all("Classifier", []) if "License ::" in line]
    return (
        about.get("License-Expression") or ", ".join(classified) or about.get("License", "?").split("\n")[0]
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        install = ["uv", "pip", "install", "--quiet", "--python", sys.executable, "--target", folder]
        subprocess.run([*install, Path(__file__).parents[1]], check=True)
        rows = [
            (package.name, sum(file.size or 0 for file in package.files) / 1e6, licence(package))
            for package in distributions(path=[folder])
        ]
    large = sorted((row for row in rows if row[1] >= SMALL), key=lambda row: -row[1])
    small = [row for row in rows if row[1] < SMALL]
    others = (
        f"{len(small)} others",
        sum(row[1] for row in small),
        "; ".join(sorted({row[2] for row in small})),
    )
    total = f"All {len(rows)}", sum(row[1] for row in rows), ""
    timing.show(["Package", "MB", "Licence"], [*large, others, total])


if __name__ == "__main__":
    main()
