import json
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def samples():
    """Ten invented, model-written posts in each real export's format."""
    return Path(__file__).parent / "samples"


@pytest.fixture(scope="session")
def cases():
    """Small invented files, each of a kind that is easy to misread."""
    return Path(__file__).parent / "cases"


@pytest.fixture
def file(tmp_path):
    """Write text, bytes or a list of JSON lines, and give the path."""

    def write(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
