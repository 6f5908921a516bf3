"""The API of the page for imports, exports and annotators."""

import re
import tempfile
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Base64Bytes, BaseModel, Field

from tidings.annotation import operations
from tidings.annotation.served import Json, Sent, Served
from tidings.annotation.worksheet import ConflictError
from tidings.collection.judgments.records import by_annotator
from tidings.collection.judgments.store import open_store, read_history
from tidings.errors import InputError, TidingsError

# The page's own remedy, in place of a sentence that names one of the command's options.
_REMEDIES = {
    "--annotator": "Type the annotator’s name below.",
    "--day-first": "Choose the order of dates below.",
    "--encoding": "Save it as CSV UTF-8.",
}

routes = APIRouter()


class SentFile(BaseModel):
    name: str
    data: Base64Bytes


class ImportRequest(BaseModel):
    files: Annotated[list[SentFile], Field(min_length=1, max_length=100)]
    annotator: str | None = None
    event: str | None = None
    day_first: bool | None = None
    overwrite: bool = False
    previewed: int | None = None  # how many changes the preview showed; without it, this is the preview


@routes.get("/annotators")
def annotators(served: Served) -> list[tuple[str, int]]:
    return sorted((name, len(rows)) for name, rows in by_annotator(read_history(served.folder)).items())


@routes.post("/annotator")
def change_annotator(served: Served, name: Sent[str], new_name: Sent[str | None] = None) -> None:
    if new_name is None:
        operations.remove_annotator(served.collection, name)
    else:
        operations.rename_annotator(served.collection, name, new_name)


@routes.get("/last-batch")
def last_batch(served: Served) -> tuple[int, int, str] | None:
    with open_store(served.folder) as store:
        return store.last_batch()


@routes.post("/undo-batch")
def undo_batch(served: Served, batch: Sent[tuple[int, int, str]]) -> str:
    if last_batch(served) != batch:
        raise ConflictError
    return operations.undo(served.collection)


@routes.get("/export")
def export(served: Served, format: Literal["csv", "json"] = "csv", history: bool = False) -> Response:
    exported = operations.export_judgments(served.collection, history=history).render(format)
    return Response(exported, media_type="text/csv" if format == "csv" else "application/json")


@routes.post("/import")
def upload(served: Served, sent: ImportRequest) -> Json:
    options = sent.model_dump(exclude={"files", "previewed"})
    with tempfile.TemporaryDirectory() as scratch:
        paths = [_saved(file, Path(scratch, str(at))) for at, file in enumerate(sent.files)]
        try:
            imported = operations.import_judgments(served.collection, paths, preview=True, **options)
        except TidingsError as error:
            raise InputError(_for_the_page(str(error), scratch)) from error
        if sent.previewed is not None:
            if sent.previewed != imported.changed:
                raise ConflictError
            imported = operations.import_judgments(served.collection, paths, **options)
    texts = [served.events[one.event].cards.get(one.post, {}).get("text") for one in imported.changes]
    return imported.to_dict() | {"sentences": imported.sentences, "texts": texts}


def _saved(file: SentFile, folder: Path) -> Path:
    """The file keeps its name as far as every system allows, since that may be its annotator's."""
    name = re.sub(r'[\\/:*?"<>|\[\]\x00-\x1f\ud800-\udfff]', "_", file.name)[-60:].strip(". ") or "upload"
    folder.mkdir()
    (folder / name).write_bytes(file.data)
    return folder / name


def _for_the_page(message: str, scratch: str) -> str:
    """An error's message without the server's paths and the command's options."""
    sentences = re.split(r"(?<=\.) (?=[A-Z])", re.sub(rf"{re.escape(scratch)}.\d+.", "", message))
    for at, sentence in enumerate(sentences[1:], 1):
        if option := re.search(r"(?<!\S)--[a-z-]+", sentence):
            sentences[at] = _REMEDIES.get(option[0], "")
    return " ".join(filter(None, sentences))
