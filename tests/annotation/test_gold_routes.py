def test_an_empty_gold_is_shown_beside_a_reference_that_repeats_itself(connect, folder):
    (folder / "events/storm/references/mine.txt").write_text("The old bridge is shut.\nOld bridge shut.\n")
    api = connect(folder).but(event="storm")
    api.judge("known", "known")
    view = api.get("gold")
    assert (view["posts"], view["doubts"]) == ([], [])
