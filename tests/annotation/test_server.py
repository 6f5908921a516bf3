import socket
from urllib.request import ProxyHandler, build_opener

import tidings


def test_it_serves_until_interrupted(folder):
    pages = []

    def visit(address):
        pages.append((address, build_opener(ProxyHandler({})).open(address).read()))
        raise KeyboardInterrupt

    tidings.annotate(folder, port=0, ready=visit)
    assert pages[0][0].startswith("http://127.0.0.1:")
    assert b"<title>Tidings" in pages[0][1]


def test_a_busy_port_is_explained(cli, folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("annotate", folder, "--port", taken.getsockname()[1])
    assert (ran.code, ran.out) == (2, "")
    assert "is in use" in ran.err


def test_a_wrong_folder_or_a_damaged_store_is_explained(cli, folder, tmp_path):
    assert "is not a collection" in cli("annotate", tmp_path, "--port", 0).err
    assert not (tmp_path / "judgments.sqlite").exists()
    (folder / "judgments.sqlite").write_text("not a database, but someone's notes" * 9)
    ran = cli("annotate", folder, "--port", 0)
    assert ran.code == 2
    assert "judgments.sqlite" in ran.err
    assert "notes" in (folder / "judgments.sqlite").read_text()
