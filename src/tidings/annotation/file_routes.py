"""The API of the page for imports, exports and annotators."""

import re
import tempfile
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter
from fastapi.responses import Response

from tidings.annotation import operations
from tidings.annotation.messages import AnnotatorChange, UndoBatch, Upload, Uploads
from tidings.annotation.site import Site
from tidings.annotation.steps import ConflictError
from tidings.collection.judgments.annotators import own_work
from tidings.collection.judgments.store import opened
from tidings.errors import InputError, TidingsError

# The page's own remedy, in place of a sentence that names one of the command's options.
_REMEDIES = {
    "--annotator": "Type the annotator’s name below.",
    "--day-first": "Choose the order of dates below.",
    "--encoding": "Save it as CSV UTF-8.",
}
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")


def file_routes(site: Site) -> APIRouter:
    routes = APIRouter()

    @routes.get("/annotators")
    def annotators() -> Any:
        with opened(site.folder) as store:
            return sorted((name, len(rows)) for name, rows in own_work(store.history()).items())

    @routes.get("/last-batch")
    def last_batch() -> Any:
        with opened(site.folder) as store:
            return store.last_batch()

    @routes.get("/export")
    def export(format: Literal["csv", "json"] = "csv", history: bool = False) -> Response:
        exported = operations.export_judgments(site.collection, history=history).render(format)
        return Response(exported, media_type="text/csv" if format == "csv" else "application/json")

    @routes.post("/import")
    def upload(sent: Uploads) -> Any:
        options = sent.model_dump(include={"annotator", "event", "day_first", "overwrite"})
        with tempfile.TemporaryDirectory() as scratch:
            paths = [_saved(file, Path(scratch, str(at))) for at, file in enumerate(sent.files)]
            try:
                imported = operations.import_judgments(site.collection, paths, preview=True, **options)
            except TidingsError as error:
                raise InputError(_for_the_page(str(error), scratch)) from error
            if sent.previewed is not None:
                if sent.previewed != imported.changed:
                    raise ConflictError
                imported = operations.import_judgments(site.collection, paths, **options)
        texts = [site.events[change.event].texts.get(change.post) for change in imported.changes]
        return imported.to_dict() | {"sentences": imported.sentences(), "texts": texts}

    @routes.post("/annotator")
    def change_annotator(sent: AnnotatorChange) -> None:
        if sent.new_name is None:
            operations.remove_annotator(site.collection, sent.name)
        else:
            operations.rename_annotator(site.collection, sent.name, sent.new_name)

    @routes.post("/undo-batch")
    def undo_batch(sent: UndoBatch) -> str:
        if last_batch() != sent.batch:
            raise ConflictError
        return operations.undo(site.collection)

    return routes


def _saved(file: Upload, folder: Path) -> Path:
    """Under its own name as far as every system allows, since that may be its annotator's."""
    name = re.sub(r'[\\/:*?"<>|\[\]\x00-\x1f\ud800-\udfff]', "_", file.name)[-60:].strip(". ") or "upload"
    folder.mkdir()
    (folder / name).write_bytes(file.data)
    return folder / name


def _for_the_page(message: str, scratch: str) -> str:
    """Without the server's paths and the command's options."""
    sentences = _SENTENCE_END.split(re.sub(rf"{re.escape(scratch)}.\d+.", "", message))
    for at, sentence in enumerate(sentences[1:], 1):
        if option := re.search(r"(?<!\S)--[a-z-]+", sentence):
            sentences[at] = _REMEDIES.get(option[0], "")
    return " ".join(filter(None, sentences))
