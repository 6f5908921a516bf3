from concurrent.futures import ThreadPoolExecutor

import pytest

from tidings import UsageError
from tidings.files import replacing, write_text


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "brief.md"
    write_text(path, "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("brief.md", "old")]


def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    path, link = tmp_path / "brief.md", tmp_path / "latest.md"
    path.touch(mode=0o600)
    link.symlink_to(path)
    write_text(link, "new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_a_missing_folder_is_a_clear_error(tmp_path):
    with pytest.raises(UsageError, match="Cannot write"):
        write_text(tmp_path / "none" / "brief.md", "")


def test_threads_may_write_one_path(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write_text, [tmp_path / "a"] * 40, ["same"] * 40))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["same"]
