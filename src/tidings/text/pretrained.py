"""A pretrained model's files, at a pinned revision."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from tidings.errors import UsageError

Vectors: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True)
class Pretrained:
    name: str  # on the Hugging Face hub
    revision: str
    megabytes: int
    folder_variable: str  # the environment variable that names a folder with a copy, for work offline
    digests: Mapping[str, str]  # how each file's SHA-256 begins

    def file(self, name: str) -> str:
        """Its path: in the user's folder, or else in the hub's cache, fetched once."""
        files = " and ".join(self.digests)
        remedy = f"Put {files} of {self.name} in a folder, and set {self.folder_variable} to it."
        if folder := os.environ.get(self.folder_variable):
            path = Path(folder, name)
            digest = hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""
            if not digest.startswith(self.digests[name]):
                raise UsageError(f"{path} is missing, or not that of revision {self.revision[:7]}. {remedy}")
            return str(path)
        from huggingface_hub import hf_hub_download

        try:
            return str(hf_hub_download(self.name, name, revision=self.revision))
        except OSError as error:
            size = f"{self.megabytes} MB"
            raise UsageError(f"Cannot download {self.name} ({size}). Connect once, or: {remedy}") from error
