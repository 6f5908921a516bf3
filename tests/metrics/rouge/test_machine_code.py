import pytest

from tidings.metrics.rouge import machine_code


@pytest.fixture
def compiled(monkeypatch, tmp_path):
    """Counts compilations. The first cache folder cannot be made, as in a read-only install."""
    calls = []
    (tmp_path / "install").touch()
    folders = [tmp_path / "install" / "__pycache__", tmp_path / "user"]
    monkeypatch.setattr(machine_code, "cache_folders", lambda: folders)
    monkeypatch.setattr(machine_code, "_compile", lambda: calls.append(1) or b"code")
    return calls


def test_it_compiles_once_and_says_so(compiled, caplog):
    assert machine_code._object_code("name") == machine_code._object_code("name") == b"code"
    assert len(compiled) == caplog.text.count("Compiling ROUGE") == 1


def test_a_damaged_file_is_never_run(compiled, tmp_path):
    machine_code._object_code("name")
    stored = tmp_path / "user" / "name"
    stored.write_bytes(stored.read_bytes()[:-1])
    assert machine_code._object_code("name") == b"code"
    assert len(compiled) == 2


def test_it_works_with_nowhere_to_write(compiled, tmp_path, caplog):
    (tmp_path / "user").touch()
    assert machine_code._object_code("name") == b"code"
    assert "TIDINGS_CACHE" in caplog.text
