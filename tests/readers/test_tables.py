import csv
import io
import json
import random
import zipfile
from datetime import datetime

import pandas
import polars as pl
import pytest
import xlsxwriter

from tidings import InputError, UsageError, read
from tidings.readers import limits
from tidings.readers.tables import read_table

HEADER = ["id", "text", "time", "author"]
ROWS = [
    ["1900427924075450372", 'Café shut, "for now"; see\nQuay St.', "2025-03-14 06:05:00", "ana"],
    ["1900436732113854471", "Se necesitan pañales – £5 each", "2025-03-14 06:40:00", "bo"],
]
CLEAN = [(id, text, datetime.fromisoformat(time + "Z"), author) for id, text, time, author in ROWS]


def saved(rows, separator=",", end="\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue().replace("\n", end)


def documents(source, **options):
    return read(source, strict=True, **options).table.select(HEADER).rows()


@pytest.mark.parametrize(
    ("separator", "encoding", "end", "name"),
    [
        (",", "utf-8", "\n", "posts.csv"),
        (";", "utf-8-sig", "\r\n", "POSTS.CSV"),
        (";", "cp1252", "\r", "posts"),
        ("\t", "utf-16", "\r\n", "posts.txt"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(file, separator, encoding, end, name):
    header = ["", " Tweet ID", "Full Text ", "CREATED AT", "User_Name", ""]
    first, second = (["", *row, ""] for row in ROWS)
    rows = [["Posts"], [], header, first, [""] * 6, [], header, second, []]
    assert documents(file(name, saved(rows, separator, end).encode(encoding))) == CLEAN


def test_json_frames_and_parquet_read_the_same(file, tmp_path):
    records = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    frame = pl.DataFrame(records).with_columns(pl.col("time").str.to_datetime(), pl.col("id").cast(pl.Int64))
    frame.write_parquet(tmp_path / "posts.parquet")
    for source in (
        records,
        frame,
        frame.lazy(),
        pandas.DataFrame(frame.to_dict(as_series=False)),
        tmp_path / "posts.parquet",
        io.StringIO(saved([HEADER, *ROWS])),
        file("a.jsonl", records),
        file("b.json", json.dumps(records, indent=2).encode("utf-16")),
        file("c.json", json.dumps({"count": 2, "results": records})),
        file("d.json", pandas.DataFrame(records).to_json()),
        file("e.json", pandas.DataFrame(records).to_json(orient="split")),
        file("f.json", "\n".join(json.dumps(record, indent=1) for record in records)),
    ):
        assert documents(source) == CLEAN, source


def test_a_workbook_with_a_title_date_cells_and_other_sheets(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        book.add_worksheet("Notes").write("A1", "Collected on Friday")
        sheet = book.add_worksheet("Posts")
        sheet.write("B1", "Flood")
        for number, row in enumerate(
            [HEADER, *([id, text, time.replace(tzinfo=None), by] for id, text, time, by in CLEAN)]
        ):
            sheet.write_row(number + 2, 1, row)
    assert documents(tmp_path / "a.xlsx") == CLEAN
    assert read_table(tmp_path / "a.xlsx", {"author": []})["line"].to_list() == [4, 5]


def test_an_open_document_sheet(tmp_path):
    def cell(text):
        return f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'

    rows = "".join(
        f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in (HEADER, ROWS[1])
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="A">{rows}</table:table></office:spreadsheet>',
        )
    assert documents(tmp_path / "a.ods") == CLEAN[1:]


def test_ids_that_were_rounded_are_damaged(tmp_path, file):
    frame = pl.DataFrame({"id": [1900427924075450372, 1900436732113854471], "text": ["Shut", "Open"]})
    frame.write_excel(tmp_path / "a.xlsx")
    padded = file("a.csv", "id,text\n1900427924075450000,Shut\n1900427924075450000,Open\n")
    for source in (tmp_path / "a.xlsx", padded, frame.cast({"id": pl.Float64})):
        found = read(source)
        assert len(found) == 2 and not found.table["id"].str.starts_with("19004").any(), source
        assert "damaged" in found.account.notes[-1]


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("2,Shut, for now,bo", "line 4: it has 4 fields"),
        ('2,"Shut for now,bo', "line 4: a quotation mark is never closed"),
        ("2,,bo", "line 4: it has no text"),
        ("2,Shut for\nnow and later,bo", "line 4: a line break outside quotation marks"),
    ],
)
def test_a_bad_row_is_skipped_and_named(file, row, fault):
    path = file("a.csv", f'id,text,author\n1,"Two\nlines",ana\n{row}\n3,5" of rain,cy\n4,"Last, whole"\n')
    found = read(path)
    assert found.table["text"].to_list() == ["Two\nlines", '5" of rain', "Last, whole"]
    assert fault in found.account.notes[1]
    with pytest.raises(InputError, match=fault):
        read(path, strict=True)


def test_one_column_keeps_its_commas_and_a_tab_file_its_quotation_marks(file):
    assert read(file("a.csv", 'text\nShut, for now\n\n"Open, later"\n')).table["text"].to_list() == [
        "Shut, for now",
        "Open, later",
    ]
    assert read(file("a.tsv", 'id\ttext\n1\t"Help" she said\n')).table["text"].to_list() == [
        '"Help" she said'
    ]


def test_columns_can_be_named_and_a_wrong_name_is_refused(file):
    path = file("a.csv", "Nr;Wortlaut;Wer\n1;Brücke zu;ana\n")
    with pytest.raises(InputError, match=r"Nr, Wortlaut, Wer.*--text-column"):
        read(path)
    assert documents(path, text_column="wortlaut", author_column="Wer", id_column="Nr") == [
        ("1", "Brücke zu", None, "ana")
    ]
    with pytest.raises(UsageError, match="author column 'Who'"):
        read(path, text_column="Wortlaut", author_column="Who")
    with pytest.raises(InputError, match="two different columns"):
        read(file("b.csv", "text,text\na,b\n"))


def test_a_date_and_a_time_column_are_joined(file):
    assert documents(file("a.csv", "Date,Time,Message\n14/03/2025,6:05 AM,Shut\n"))[0][2] == CLEAN[0][2]


def test_a_rare_key_in_a_long_file_is_not_missed(file):
    records = [{"text": f"Post {number}"} for number in range(3000)]
    records[1501]["username"] = "ana"
    assert read(file("a.jsonl", records)).table["author"].count() == 1


@pytest.mark.parametrize("seed", range(8))
def test_random_tables_read_as_pythons_csv_wrote_them_across_blocks(file, monkeypatch, seed):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 700)
    chance = random.Random(seed)
    pieces = ["a", "é", "🌊", ",", ";", "\t", '"', '""', "\n", " ", "\\", "'"]
    rows = [
        [str(number), *("x" + "".join(chance.choices(pieces, k=chance.randrange(9))) + "y" for _ in "ab")]
        for number in range(120)
    ]
    quoting = chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    text = saved(
        [["id", "a", "b"], *rows], chance.choice(",;\t"), chance.choice(["\n", "\r\n"]), quoting=quoting
    )
    table = read_table(file("a.csv", text), {"id": [], "a": [], "b": []})
    assert table.select("id", "a", "b").rows() == list(map(tuple, rows))
    assert table["line"][-1] == 121 + sum(cell.count("\n") for row in rows[:-1] for cell in row)


def test_read_table_finds_columns_and_keeps_the_others(file):
    wanted = {"id": ["post id"], "types": ["categories"], "note": []}
    path = file("a.json", '[\n{"postID": 1900427924075450372, "Categories": ["a"], "line": " x "}\n]')
    assert read_table(path, wanted, ["id"]).to_dicts() == [
        {"id": "1900427924075450372", "types": '["a"]', "note": None, "line": 2, "line_": "x"}
    ]
    with pytest.raises(InputError, match="no note column"):
        read_table(path, wanted)
    with pytest.raises(InputError, match="line 3: it has 3 fields"):
        read_table(file("a.csv", "id,note\n1,a\n2,b,c\n"), wanted, ["id"])


def test_a_text_that_is_no_string_spoils_only_its_record(file):
    found = read(
        file("a.jsonl", [{"id": 1, "text": "Shut"}, {"id": 2, "text": {"a": 1}}, {"id": 3, "text": ["b"]}])
    )
    assert (found.table["text"].to_list(), found.account.skipped) == (["Shut"], 2)


def test_lines_that_hold_only_lists_are_still_rows(file):
    path = file("a.jsonl", [{"references": ["a", "b"]}, {"references": ["c"]}])
    assert read_table(path, {"references": []})["references"].to_list() == ['["a", "b"]', '["c"]']


def test_a_note_below_the_table_is_no_post_and_prose_is_no_table(file):
    assert read(file("a.csv", "text,id\nShut,1\n\nTotal: 1 row\n")).account.to_dict()["read"] == 1
    prose = "".join(f"Road {number} shut, police say\n" for number in range(6))
    assert read(file("a.txt", prose)).table["kind"].to_list() == ["article"]
    with pytest.raises(InputError, match="--text-column"):
        read(file("b.txt", prose.replace(", ", "\t")))


def texts(source):
    return read(source).table["text"].to_list()


def test_a_value_that_is_a_usual_name_does_not_make_its_row_the_header(file):
    path = file("a.csv", "Nr,Art,Wortlaut\n1,Bild,Zu\n2,post,Offen\n3,post,Hoch\n")
    with pytest.raises(InputError, match="Nr, Art, Wortlaut"):
        read(path)
    assert len(read(path, text_column="Wortlaut")) == 3


def test_rows_above_the_header_are_counted(file):
    assert "2 rows above" in read(file("a.csv", "Flood\nFrom:,x\n\nid,text\n1,Shut\n")).account.notes[0]


def test_stray_quotation_marks_join_no_rows_of_a_tab_file(file):
    rows = ['"Shut', "Open", 'said the mayor"', '"Stay" she says']
    assert (
        texts(file("a.tsv", "id\ttext\n" + "".join(f"{at}\t{row}\n" for at, row in enumerate(rows)))) == rows
    )
    assert texts(file("b.tsv", 'id\ttext\n1\t"Shut\nOpen"\n')) == ["Shut\nOpen"]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (r'"He said \"shut\", then left"', 'He said "shut", then left'),
        (r'"In C:\"', "In C:\\"),
        (r"b'It\xe2\x80\x99s shut\n\'now\''", "It’s shut\n'now'"),
        ("<p>Shut<br>now</p>", "Shut\nnow"),
        ("Close it with </div> or <b>not</b>", "Close it with </div> or <b>not</b>"),
        ("Shut\0\0", "Shut"),
        *((nothing, "The title") for nothing in ("", "NA", "nan", "#NAME?")),
    ],
)
def test_a_text_as_scripts_and_spreadsheets_leave_it(file, cell, text):
    assert texts(file("a.csv", f"id,text,title\n1,{cell},The title\n2,Open,\n")) == [text, "Open"]


def test_a_removed_post_in_a_table_is_counted(file):
    assert read(file("a.csv", "body\n[removed]\nOpen\n")).account.reasons == {"deleted": 1}


def test_mongoexports_wrapped_values():
    record = {"id": {"$numberLong": ROWS[0][0]}, "text": "Shut", "date": {"$date": "2025-03-14T06:05:00Z"}}
    assert read(record).table.select("id", "time").row(0) == (CLEAN[0][0], CLEAN[0][2])


@pytest.mark.parametrize(
    ("columns", "author"),
    [
        ({"user_name": "Stay safe", "username": "police"}, "police"),
        ({"user": {"name": "Stay safe", "screen_name": "police"}}, "police"),
        ({"user": '{"name": "Ann O\'Hara", "location": "12 Quay Street"}'}, "Ann O'Hara"),
        ({"user": "User(id=5, location='12 Quay Street', screen_name='ann')"}, "ann"),
        ({"user": "{'id': 5, 'location': '12 Quay Street'}"}, None),
        ({"author": ["Ann O'Hara", "Bo Tan"]}, "Ann O'Hara, Bo Tan"),
    ],
)
def test_an_author_is_a_handle_or_a_name_and_nothing_more(columns, author):
    assert read({"text": "Shut"} | columns).table["author"].to_list() == [author]


def test_each_row_may_have_its_own_zone(file):
    rows = ["07:05,Europe/Paris", "14:05 CST,+0800", "06:05Z,+0700", "08:05,", "08:05,Mars"]
    path = file("a.csv", "text,time,Time zone\n" + "".join(f"Shut,2025-03-14 {row}\n" for row in rows))
    assert read(path, zone="+02:00").table["time"].to_list() == [CLEAN[0][2]] * 5
    assert "line 6" in read(path).account.notes[1]
    assert documents({"text": "Shut", "time_utc": ROWS[0][2]}, zone="+02:00")[0][2] == CLEAN[0][2]


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "json"])
def test_small_files_read_together_as_they_do_apart(file, tmp_path, suffix):
    for number in range(8):
        frame = pl.DataFrame(
            {"id": [f"{number}a", f"{number}b"], "text": ["Two\n\nlines", "é" * (number != 3)]}
        )
        frame = frame.with_columns(**{"user" if number > 5 else "author": pl.lit("ana")})
        write = {"csv": frame.write_csv, "jsonl": frame.write_ndjson, "json": frame.write_json}[suffix]
        file(f"many/{number}.{suffix}", write().encode("cp1252" if number == 7 else "utf-8"))
    together, apart = read(tmp_path / "many"), [read(path) for path in sorted((tmp_path / "many").iterdir())]
    assert list(together) == [document for each in apart for document in each]
    assert (together.account.skipped, together.account.notes[-1]) == (1, apart[3].account.notes[-1])


def test_a_line_of_spaces_is_an_empty_row(file):
    path = file("a.csv", "id,label\n1,a\n   \n2,b\n\n \t \n")
    assert read_table(path, {"id": [], "label": []}).rows() == [("1", "a", 2), ("2", "b", 4)]


@pytest.mark.parametrize(
    ("time", "zone"),
    [
        ("11:35:00 India Standard Time", "+0530"),
        ("07:05:00 Västeuropa normaltid", "100.0"),
        ("11:35:00 IST", "530"),
        ("02:05:00 EDT", "-400"),
        ("06:05:00 UTC", "+0530"),
    ],
)
def test_twints_zones_and_replies(file, time, zone):
    (post,) = read(file("a.csv", f"tweet,created_at,timezone,reply_to\nShut,2025-03-14 {time},{zone},[]\n"))
    assert (post["time"], post["reply_to"]) == ("2025-03-14T06:05:00Z", None)


def test_crowdtangle_gives_a_link_once(file):
    row = "2025-03-14 06:05:00,https://f.example/1,Shut https://s.example/x:=:https://a.example/bridge"
    (post,) = read(file("a.csv", f"Post Created,URL,Message\n{row}\n"))
    assert post["text"] == "Shut https://a.example/bridge"
