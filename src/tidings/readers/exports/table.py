"""The exports that are JSON or tables, in the order in which they are tried."""

from tidings.readers.exports import (
    bluesky,
    briefs,
    crowdtangle,
    mastodon,
    messenger,
    reddit,
    refusals,
    snscrape,
    telegram,
    twarc_csv,
    twitter_v1,
    twitter_v2,
    ushahidi,
    zeeschuimer,
)
from tidings.readers.exports.export import ROWS

# Functions that give the records in a JSON value, or None if it is not theirs.
OPENERS = (twitter_v2.flattened, reddit.listed, bluesky.thread)
# Likewise, for those that give drafts.
READERS = {
    "a brief": briefs.lines,
    "Telegram": telegram.messages,
    "Messenger": messenger.messages,
    "Mastodon's archive": mastodon.outbox,
    "an API's error messages": refusals.notices,
}
EXPORTS = (
    ROWS,
    twitter_v1.TREC_IS,
    twitter_v1.V1,
    twitter_v1.NOTICES,
    twitter_v2.POSTS,
    twarc_csv.CSV,
    twarc_csv.OLDER_CSV,
    snscrape.SNSCRAPE,
    *zeeschuimer.EXPORTS,
    *bluesky.EXPORTS,
    mastodon.STATUSES,
    *reddit.EXPORTS,
    crowdtangle.CSV,
    ushahidi.CSV,
)
