"""The exports of records and rows, in the order in which they are tried."""

from tidings.readers.exports import (
    bluesky,
    briefs,
    mastodon,
    reddit,
    snscrape,
    telegram,
    twarc_csv,
    twitter_v1,
    twitter_v2,
    zeeschuimer,
)

EXPORTS = (
    twitter_v1.TREC_IS,
    twitter_v1.V1,
    twitter_v1.NOTICES,
    twitter_v2.PAGES,
    twitter_v2.STREAM,
    twitter_v2.FLAT,
    twarc_csv.CSV,
    twarc_csv.OLDER_CSV,
    snscrape.SNSCRAPE,
    zeeschuimer.ZEESCHUIMER,
    zeeschuimer.FOURCAT,
    zeeschuimer.CSV,
    bluesky.POSTS,
    bluesky.FEED,
    bluesky.JETSTREAM,
    bluesky.JETSTREAM_2,
    mastodon.STATUSES,
    reddit.DUMP,
    reddit.LISTING,
    telegram.MESSAGES,
    briefs.LINES,
)
