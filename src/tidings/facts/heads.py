"""What the reader says of a text and of a number. `benchmarks/labels/GUIDE.md` defines each."""

GRADES = ("unprintable", "minor", "useful", "vital")
KINDS = (
    *("event", "cause", "suspects", "casualties", "damage"),
    *("status", "warning", "help", "needs", "response"),
)
STATES = [KINDS.index("status"), KINDS.index("warning")]  # the kinds that can be reversed, and hold again
NOISES = ("opinion", "sympathy", "chatter", "teaser", "fragment", "bot", "advert")
FLAGS = (
    *("forecast", "rumour", "question", "denial", "authority", "call", "closes"),
    "stray",  # of a sort that seldom belongs to an emergency's stream
    "perishable",  # of a sort that is out of date by the end of one
    "key",  # of a sort that states one of its key facts
    "urgent",  # TREC's assessors would call it High or Critical
)
MEASURES = (
    *("dead", "injured", "missing", "evacuated", "displaced"),
    *("homes_destroyed", "without_power", "area_burned", "containment", "magnitude"),
)
MAY_FALL = ("missing", "without_power", "displaced")  # the others are tolls, or are seldom revised
SCOPES = ("whole", "part", "several", "other")
STATUSES = ("reported", "feared", "denied", "corrected")

TEXT_HEADS = {"grade": GRADES, "kind": KINDS + NOISES, "flags": FLAGS}
NUMBER_HEADS = {"measure": (*MEASURES, "none"), "scope": SCOPES, "status": STATUSES}
