"""The unlabelled texts that the reader learns from. No sealed event is among them."""

import polars as pl
from streams import open_events, same_event, statements

import tidings
from tidings.collection.public.formats import open_collection
from tidings.text.units import Units

_SENTENCES_A_STORY = 1500


def unlabelled(data):
    """Distinct `text`s, each with its `event`."""
    sources = [(event, tidings.read(files)) for event, files in open_events(data).items()]
    sources += [
        (file.name.split("-")[0], tidings.read(file))
        for file in sorted((data / "crisislex" / "open").glob("*ontopic*"))
    ]
    sources += statements(data).items()
    tables = [
        Units.of(documents).table.select("text", event=pl.lit(same_event(name)))
        for name, documents in sources
    ]
    for story in open_collection(data / "timeline17"):
        sentences = Units.of(story.documents).table.filter(pl.col("words").is_between(6, 40))
        sample = sentences.sample(min(sentences.height, _SENTENCES_A_STORY), seed=0)
        tables.append(sample.select("text", event=pl.lit(story.id)))
    return pl.concat(tables).unique("text", maintain_order=True).filter(pl.col("text").str.len_chars() < 400)
