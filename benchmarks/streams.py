"""The labelled streams: which public files make up each event, and the same sample of them every time."""

import zlib
from functools import cache

import polars as pl

import tidings
from tidings.documents import IS_REPOST, Documents

MOST_POSTS = 1500  # a longer stream is sampled, so that every one of its posts could be labelled
# The TREC-IS events whose CrisisLexT26 file adds reposts and other languages.
CRISISLEX = {
    "fireColorado2012": "2012_Colorado_wildfires",
    "costaRicaEarthquake2012": "2012_Costa_Rica_earthquake",
    "guatemalaEarthquake2012": "2012_Guatemala_earthquake",
    "italyEarthquakes2012": "2012_Italy_earthquakes",
    "philipinnesFloods2012": "2012_Philipinnes_floods",
    "typhoonPablo2012": "2012_Typhoon_Pablo",
    "albertaFloods2013": "2013_Alberta_floods",
    "australiaBushfire2013": "2013_Australia_bushfire",
    "earthquakeBohol2013": "2013_Bohol_earthquake",
    "bostonBombings2013": "2013_Boston_bombings",
    "floodColorado2013": "2013_Colorado_floods",
    "laAirportShooting2013": "2013_LA_airport_shootings",
    "manilaFloods2013": "2013_Manila_floods",
    "queenslandFloods2013": "2013_Queensland_floods",
    "typhoonYolanda2013": "2013_Typhoon_Yolanda",
    "westTexasExplosion2013": "2013_West_Texas_explosion",
}
_TWITTER_EPOCH = 1288834974657  # milliseconds; a tweet's id counts from here


def same_event(name):
    """One name for an event, whichever file it comes from."""
    aliases = {file.lower(): event for event, file in CRISISLEX.items()}
    return (aliases | {"hurricane_florence_2018": "hurricaneFlorence2018"}).get(name.lower(), name)


def open_events(data):
    """Each TREC-IS event's files."""
    tweets = data / "trecis" / "tweets"
    files = {path.name.split(".")[1]: [path] for path in tweets.glob("past.*")}
    del files["fireAndover2019"]  # it has no assessed post, and is not among the 33
    files["nepalEarthquake2015"] = [tweets / "2015_Nepal_Earthquake.json.gz"]
    for event, name in CRISISLEX.items():
        files[event].append(data / "crisislex" / "open" / f"{name}-tweets_labeled.csv")
    return dict(sorted(files.items()))


def sealed_events(data):
    return {path.name.split("-")[0]: [path] for path in sorted((data / "crisislex" / "sealed").glob("*.csv"))}


def tweets(files, most=MOST_POSTS):
    """An event's posts in time order, each timed by its id."""
    table = pl.concat(tidings.read(file).table for file in files)
    table = table.with_columns(pl.col("id").str.strip_chars("'")).unique("id", maintain_order=True)
    lots = pl.Series([zlib.crc32(each.encode()) for each in table["id"]])
    number = pl.col("id").cast(pl.Int64)
    time = pl.from_epoch(number // 2**22 + _TWITTER_EPOCH, "ms").dt.replace_time_zone("UTC")
    times = {"time": pl.when(~IS_REPOST).then(time), "reposted_at": pl.when(IS_REPOST).then(time)}
    return Documents.of(table.sort(lots).head(most).with_columns(**times).sort(number))


@cache
def statements(data):
    """Each CrisisFACTS event's statements, by date."""
    table = pl.read_csv(data / "crisisfacts" / "statements.csv").drop_nulls("text")
    table = table.with_columns(time=pl.col("date").str.to_datetime(time_zone="UTC"))
    events = table.sort("event", "time", "id").partition_by("event", as_dict=True)
    return {name.replace(" ", "_"): Documents.of(rows) for (name,), rows in events.items()}


def first_thirds(documents, thirds):
    return Documents.of(documents.table.head(len(documents) * thirds // 3))
