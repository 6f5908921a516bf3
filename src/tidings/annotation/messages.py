"""What the page may send."""

import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Base64Bytes, BaseModel, Field

from tidings.collection.judgments.records import LONGEST_TEXT

Task = Literal["redundancy", "filter", "coverage"]
Text = Annotated[str, Field(max_length=LONGEST_TEXT), AfterValidator(lambda text: " ".join(text.split()))]
Count = Annotated[int, Field(ge=0, lt=2**53)]


class Place(BaseModel):
    annotator: str
    event: str
    task: Task


class Answer(BaseModel):
    post: str
    subevent: str = ""
    value: str
    repeats: str = ""
    seen: Count = 0


class Answers(Place):
    answers: Annotated[list[Answer], Field(min_length=1)]
    stay: bool = False  # show the same post again


class BulkAnswer(Place):
    posts: list[str]
    value: str


class Undo(Place):
    step: Count


class Flag(Place):
    post: str
    flagged: bool
    note: Text = ""
    start: Count | None = None
    end: Count | None = None
    seen: Count = 0


class Ruling(Place, Answer):
    pass


class UndoRuling(BaseModel):
    annotator: str
    event: str = ""
    step: Count


class SubEventChange(BaseModel):
    annotator: str
    event: str
    id: str = ""  # empty for a new one
    text: Annotated[Text, Field(min_length=1)]
    date: datetime.date | None = None
    removed: bool = False
    seen: Count = 0


class Upload(BaseModel):
    name: str
    data: Base64Bytes


class Uploads(BaseModel):
    files: Annotated[list[Upload], Field(min_length=1, max_length=100)]
    annotator: str | None = None
    event: str | None = None
    day_first: bool | None = None
    overwrite: bool = False
    previewed: Count | None = None  # how many changes the preview showed; without it, this is the preview


class AnnotatorChange(BaseModel):
    name: str
    new_name: str | None = None  # without it, the annotator is removed


class UndoBatch(BaseModel):
    batch: tuple[int, int, str]
