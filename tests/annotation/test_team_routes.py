from base64 import b64encode

import pytest

from tidings.collection.judgments.verdicts import read_verdicts


def upload(name, data):
    return {"name": name, "data": b64encode(data).decode()}


def test_a_disagreement_is_listed_settled_and_reopened(api, folder):
    api.judge("new", "new", "new", "known")
    api.but(annotator="Bo").judge("new", "new", "known", "known")
    review = api.get("review")
    assert review["item"]["answers"] == [["Ann", "new"], ["Bo", "known"]]
    assert review["agreement"]["tasks"][0]["pairs"][0]["kappa"] == pytest.approx(0.5)
    assert api.get("home")["events"][0]["disputed"] == 1
    assert read_verdicts(folder)["flood"].known == {"f4": None}

    api.post("rule", post="f3", value="known")
    api.but(annotator="Bo").post("rule", 409, post="f3", value="new")
    assert read_verdicts(folder)["flood"].known == {"f3": None, "f4": None}
    assert api.get(post="f3")["post"]["value"] == "new"
    assert api.get("review")["agreement"]["tasks"][0]["agreed"] == 3

    api.post("undo-ruling", step=api.get("review")["undo"]["step"])
    assert api.get("review")["waiting"] == [0]


def test_home_gives_progress_and_the_last_place(api):
    api.but(event="storm").judge("known")
    api.but(annotator="Bo").judge("new", "new")
    home = api.get("home")
    assert home["last"] == {"event": "storm", "task": "redundancy"}
    assert home["events"][0]["tasks"]["redundancy"] == {
        "done": 0,
        "total": 8,
        "flagged": 0,
        "others": [["Bo", 2]],
    }


def test_a_removed_subevent_hides_its_answers_until_it_is_put_back(api, folder):
    (one,) = api.post("subevents", text="The quay floods", date="2025-03-14")["subevents"]
    api.post("judge", task="coverage", answers=[{"post": "f1", "subevent": one["id"], "value": "whole"}])
    (removed,) = api.post("subevents", **one | {"removed": True})["subevents"]
    assert not read_verdicts(folder)["flood"].coverage
    api.post("subevents", 409, **one | {"text": "From a stale tab"})
    api.post("subevents", **removed | {"removed": False})
    assert read_verdicts(folder)["flood"].coverage == {("f1", one["id"]): "whole"}


def test_a_subevent_needs_words_and_a_real_date(api):
    assert api.post("subevents", 422, text=" \n")["error"].startswith("text")
    assert api.post("subevents", 422, text="Rain", date="2025-02-30")["error"].startswith("date")
    broken = '{"annotator": "\\ud800", "event": "flood", "text": "\\ud800"}'
    assert api.client.post(
        "/api/subevents", content=broken, headers={"content-type": "application/json"}
    ).is_client_error


def test_an_upload_is_named_by_its_own_name_alone(api, folder):
    api.post(
        "import", annotator=None, previewed=0, files=[upload("some/folder/Cy.csv", b"id,new\nf4,false\n")]
    )
    assert read_verdicts(folder)["flood"].known == {"f4": None}
    error = api.post("import", 400, files=[upload("bad.csv", b"id,new\nf4,maybe\n")])["error"]
    assert error.startswith("bad.csv, row 2")


def test_an_import_or_its_undo_is_refused_if_the_store_has_changed_since_it_was_shown(api, folder):
    def file(name, answer):
        return {"annotator": None, "files": [upload(name, b"id,new\nf4," + answer)]}

    assert api.post("import", **file("Cy.csv", b"no"))["changed"] == 0
    api.post("import", **file("Cy.csv", b"yes"), previewed=0)
    api.post("import", 409, **file("Cy.csv", b"no"), previewed=0)
    batch = api.get("last-batch")
    api.post("import", **file("Di.csv", b"yes"), previewed=0)
    api.post("undo-batch", 409, batch=batch)
    assert read_verdicts(folder)["flood"].new == {"f4"}


def test_an_empty_gold_is_shown_beside_a_reference_that_repeats_itself(connect, folder):
    (folder / "events/storm/references/mine.txt").write_text("The old bridge is shut.\nOld bridge shut.\n")
    api = connect(folder).but(event="storm")
    api.judge("known", "known")
    view = api.get("gold")
    assert (view["posts"], view["doubts"]) == ([], [])
