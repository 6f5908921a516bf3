"""CrowdTangle's CSV of Facebook and Instagram posts."""

import polars as pl

from tidings.readers.drafts import Columns, Export


def _columns() -> Columns:
    # On Facebook a description is a linked page's, and a group's name is not that of who wrote in it.
    on_instagram, in_group = pl.col("account").is_not_null(), pl.col("group_name").is_not_null()
    text = pl.coalesce("message", pl.when(on_instagram).then("description"))
    return {
        "id": "url",
        "key": "crowdtangle " + pl.col("url"),
        "text": text.str.replace_all(r"https?://\S+:=:", ""),  # a short link, before the one that it leads to
        "time": pl.coalesce("post_created", "created"),
        "author": pl.when(~in_group).then(pl.coalesce("user_name", "page_name", "account", "name")),
        "url": "url",
    }


_MARKS = ["post_created url message", "post_created url account description", "created url message user_name"]
EXPORTS = (Export("CrowdTangle", _MARKS, _columns, tabular=True),)
