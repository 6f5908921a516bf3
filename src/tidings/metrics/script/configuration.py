"""Which files to score: the XML configuration, or a `-z` list."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from tidings.errors import InputError


@dataclass
class Evaluation:
    """One topic's files, by the id of the system or of the reference."""

    format: str = ""
    peers: dict[str, str] = field(default_factory=dict)
    models: dict[str, str] = field(default_factory=dict)


def read_bytes(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"Cannot read {path}: {reason}. Paths start from the current folder.") from error


def read_list(path: str, format: str, system: str) -> dict[str, Evaluation]:
    """Each line that is not blank or a comment is an evaluation. They are numbered from 1."""
    evaluations: dict[str, Evaluation] = {}
    for number, line in enumerate(read_bytes(path).split(b"\n"), 1):
        if line.startswith(b"#") or not line.strip():
            continue
        peer, *models = map(os.fsdecode, line.split())
        if not models:
            raise InputError(f"{path}, line {number}: name a candidate's file, then one or more references.")
        evaluation = Evaluation(
            format, {system: peer}, {str(place): name for place, name in enumerate(models)}
        )
        evaluations[str(len(evaluations) + 1)] = evaluation
    return evaluations


def read_xml(path: str) -> dict[str, Evaluation]:
    """Tags are in any case. Evaluations with one id are merged, and a repeated file id keeps its last file."""
    try:
        root = ElementTree.fromstring(read_bytes(path))
    except InputError:
        raise
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(
            f"{path} is not valid XML: {error}. If it is a list of files, give -z SPL."
        ) from error

    def attribute(element: ElementTree.Element, name: str) -> str:
        if name not in element.attrib:
            raise InputError(f'{path} has a <{element.tag}> without {name}. Add {name}="...".')
        return element.attrib[name]

    evaluations: dict[str, Evaluation] = {}
    roots: dict[tuple[str, str], str] = {}
    current = None
    for element in root.iter():
        tag, text = element.tag.rpartition("}")[2].upper(), (element.text or "").strip()
        if tag == "EVAL":
            current = attribute(element, "ID")
            evaluations.setdefault(current, Evaluation())
        elif current is None:
            continue
        elif tag == "INPUT-FORMAT":
            evaluations[current].format = attribute(element, "TYPE")
        elif tag in ("PEER-ROOT", "MODEL-ROOT"):
            roots[current, tag] = text
        elif tag in ("P", "M"):
            (evaluations[current].peers if tag == "P" else evaluations[current].models)[
                attribute(element, "ID")
            ] = text
    for name, evaluation in evaluations.items():
        if not evaluation.models or not evaluation.format:
            raise InputError(f"{path}: evaluation {name} needs an <INPUT-FORMAT> and at least one <M>.")
        for tag, files in (("PEER-ROOT", evaluation.peers), ("MODEL-ROOT", evaluation.models)):
            files.update({key: f"{roots.get((name, tag), '')}/{file}" for key, file in files.items()})
    return evaluations
