import json

import pytest

from tidings import read
from tidings.documents import is_deleted

ORIGINAL, WRITTEN = "1900427924075450372", "2025-03-14T06:05:00Z"
REPOST, REPOSTED = "1900436732113854471", "2025-03-14T06:40:00Z"


def times(source):
    return [(each["time"], each["reposted_at"]) for each in read(source)]


@pytest.mark.parametrize(
    "name",
    ["twarc1_v11.jsonl", "twarc2_flat.jsonl", "snscrape_twitter.jsonl", "4cat_x.ndjson", "twarc_csv.csv"],
)
def test_a_repost_has_its_originals_time_even_without_it(samples, file, name):
    whole = {each["id"]: each for each in read(samples / name)}
    (repost,) = (each for each in whole.values() if each["repost_of"])
    lines = (samples / name).read_text(encoding="utf-8").splitlines(keepends=True)
    alone = lines[: name.endswith("csv")] + [line for line in lines if repost["id"] in line]
    assert times(file(name, "".join(alone))) == [(whole[repost["repost_of"]]["time"], repost["reposted_at"])]
    assert repost["time"] < repost["reposted_at"]


@pytest.mark.parametrize(
    ("row", "written"),
    [
        ({}, None),
        ({"author": None}, None),
        ({"id": REPOST, "repost_of": ORIGINAL}, WRITTEN),
        ({"id": REPOST, "repost_of": ORIGINAL, "text": "RT @cy: RT @police: Stay inside"}, None),
        ({"id": "114159240000000000", "repost_of": "114159100000000000"}, None),  # not X's ids
        ({"retweeted_status": {"created_at": WRITTEN}}, WRITTEN),
    ],
)
def test_a_reposts_own_time_is_never_given_as_its_authors(row, written):
    repost = {"text": "RT @police: Stay inside", "author": "bo", "time": REPOSTED} | row
    assert times(repost) == times(list(read(repost))) == times([read(repost)]) == [(written, REPOSTED)]


def test_the_first_releases_output_has_its_reposts_times_moved():
    old = {"id": "7", "text": "Shut", "time": REPOSTED, "reposted_by": "bo", "kind": "post", "cut": False}
    assert times(old) == [(None, REPOSTED)]


def test_notices_name_posts_that_the_input_never_held(cases):
    records = [json.loads(line) for line in (cases / "deleted-2.jsonl").read_bytes().splitlines()]
    notices, earlier = read([each for each in records if "delete" in each]), read(cases / "deleted-1.jsonl")
    assert (len(notices), notices.deleted.rows()) == (0, [("x", "1001"), ("x", "1002")])
    assert earlier.table.filter(~is_deleted(notices.deleted))["id"].to_list() == ["1003"]
    both = read([earlier, notices, {"id": "1001", "text": "A row of a table"}])
    assert (both.table["id"].to_list(), both.deleted.height) == (["1003", "1001"], 2)
    assert both.account.reasons == {"not posts": 2, "deleted": 2}
