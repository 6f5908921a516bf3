import bz2
import gzip
import io
import lzma
import sys
import zipfile

import pytest
import xlsxwriter

from tidings import InputError, read, update
from tidings.readers import limits, records
from tidings.readers.paths import list_files

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

POSTS = b"".join(b'{"id": "%d", "text": "Water at %d cm"}\n' % (number, number) for number in range(50))


def zipped(**members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def with_large_window(data):
    packer = zstd.ZstdCompressor(
        options={zstd.CompressionParameter.window_log: 31, zstd.CompressionParameter.compression_level: 1}
    )
    return packer.compress(data) + packer.flush()


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        with_large_window,
        lambda data: zipped(a=gzip.compress(data)),
    ],
)
def test_compressed_files_are_known_by_content_and_a_cut_off_one_is_refused(file, pack):
    assert list(read(file("packed", pack(POSTS)))) == list(read(file("plain", POSTS)))
    with pytest.raises(InputError, match="damaged or incomplete"):
        read(file("cut", pack(POSTS)[:-30]))


def test_a_folder_is_read_in_order_and_what_is_not_text_is_counted(file, tmp_path):
    for name in ("b/M1.english", "a", ".hidden", "b/~$lock.xlsx"):
        file(name, f"This is {name}.")
    file("c.png", b"\x89PNG\r\n\x1a\n\0\0")
    assert [path.name for path in list_files([tmp_path, tmp_path / "a"])] == ["a", "c.png", "M1.english"]
    documents = read(tmp_path)
    assert (documents.table["id"].to_list(), documents.account.skipped) == (["a", "M1.english"], 1)
    with pytest.raises(InputError, match=r"c\.png"):
        read(tmp_path / "c.png")


def test_a_file_cut_off_inside_a_character_loses_only_that_record(file):
    documents = read(file("a.jsonl", '{"text": "pañales"}\n{"text": "🌊🌊'.encode()[:-1]))
    assert (documents.table["text"].to_list(), documents.account.skipped) == (["pañales"], 1)


def test_lines_are_numbered_across_blocks(file, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 500)
    documents = read(file("a.jsonl", POSTS + b'\n{"text": oops}\n{"text": "Last", "score": NaN}\n'))
    assert len(documents) == 51 and "line 52" in documents.account.notes[-1]


def test_input_past_a_limit_is_refused(file, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MB)
    monkeypatch.setattr(limits, "RECORD_BYTES", limits.MB)
    repeated = '<table:table-row table:number-rows-repeated="90000">'
    repeated += '<table:table-cell table:number-columns-repeated="1000" office:value-type="string">'
    blank = b"\n" * 2 * limits.MB
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "x")
    for path in (
        file("a.gz", gzip.compress(blank)),
        file("a.zip", zipped(a=blank)),
        file("b.gz", gzip.compress(gzip.compress(gzip.compress(gzip.compress(POSTS))))),
        file("a.txt", b"rain " * limits.MB),
        file("a.jsonl", POSTS + b'{"a":' + b"[" * 100_000 + b"]" * 100_000 + b"}"),
        file("a.json", b"[" * 100_000),
        file("b.json", b'{"text": "x", "a":' + b"[" * 50_000 + b"]" * 50_000 + b"}"),
        file("a.csv", b"text" + b",a" * 5_000 + b"\n"),
        tmp_path / "far.xlsx",
        file("far.ods", zipped(**{"content.xml": repeated})),
    ):
        with pytest.raises(limits.LimitError):
            read(path)


@pytest.mark.parametrize("pack", [gzip.compress, with_large_window, lambda data: zipped(a=data)])
@pytest.mark.parametrize("row", [b"a\n", b"rain " * 200 + b"\n"])
def test_a_bomb_is_refused_before_any_of_it_is_parsed(file, monkeypatch, pack, row):
    monkeypatch.setattr(limits, "BLOCK_BYTES", limits.MB)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10 * limits.MB)
    monkeypatch.setattr(limits, "UNPACKED_RATIO", 10)  # in step with the block, since gzip reads ahead
    small, large = (b"text\n" + row * (size // len(row)) for size in (100_000, 9 * limits.MB))
    assert len(read(file("small", pack(small)))) == 100_000 // len(row)
    monkeypatch.delattr(records.RecordReader, "from_table")
    with pytest.raises(limits.LimitError, match="unpack it first"):
        read(file("bomb", pack(large if len(row) == 2 else large * 2)))


@pytest.mark.parametrize(
    ("name", "content", "remedy"),
    [
        ("messages.html", '<html><title>Exported Data</title><div class="page_wrap">Shut', "as JSON"),
        ("a.mhtml", "From: <Saved by Blink>\nSubject: Flood\n", "HTML only"),
        ("a.xls", "<html><table><tr><td>text<tr><td>Shut</table></html>", "as CSV"),
        ("a.doc", b"\xd0\xcf\x11\xe0 old", "DOCX"),
        ("a.pdf", "%PDF-1.7", "damaged"),
    ],
)
def test_a_file_of_another_format_is_refused_with_its_remedy(file, name, content, remedy):
    with pytest.raises(InputError, match=remedy):
        read(file(name, content))


def test_the_account_says_when_a_file_is_not_unicode(file):
    assert "Windows-1252" in read(file("a.csv", "text\ncafé\n".encode("cp1252"))).account.notes[1]
    assert "line 2: letters look garbled" in read(file("c.csv", "text\ncafÃ©\n")).account.notes[1]
    assert len(read(file("b.csv", "text\ncafé\n")).account.notes) == 1


def test_each_block_of_a_large_file_is_decoded_by_itself(file, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 1000)
    data = "text\ncafé\n".encode("cp1252") + b"rain\n" * 500 + "Zürich\n".encode()
    assert set(read(file("a.csv", data)).table["text"]) == {"café", "rain", "Zürich"}


def test_a_state_in_an_input_folder_is_passed_over(file, tmp_path):
    update(file("posts/a.csv", "text\nThe bridge is shut.\n"), state=tmp_path / "posts" / "flood.state")
    assert read(tmp_path / "posts", strict=True).account.to_dict() == {"read": 1, "skipped": 0, "reasons": {}}
    with pytest.raises(InputError, match="database"):
        read(tmp_path / "posts" / "flood.state")
