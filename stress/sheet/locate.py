"""Finding the file that a cell names."""

import os
import re
import unicodedata
from pathlib import Path

from stress.corpus.folders import AUDIO_SUFFIXES


def locate(folder: Path, name: str) -> Path:
    """Return the file that a cell means, also as Windows or a Mac shows its name."""
    if is_file(as_typed := folder / name):
        return as_typed
    # A path that is copied from Explorer or the Finder may come in quotes.
    forward = re.sub(r"""^(["'])(.*)\1$""", r"\2", name).replace("\\", "/")
    forms = (unicodedata.normalize(form, forward) for form in ("NFC", "NFD"))
    spellings = dict.fromkeys((name, *forms))
    for spelling in spellings:
        if is_file(folder / spelling):
            return folder / spelling
    # Both hide the suffix by default.
    whole = (folder / (stem + suffix) for stem in spellings for suffix in AUDIO_SUFFIXES)
    found = list(filter(is_file, whole))
    return found[0] if len({path.suffix for path in found}) == 1 else as_typed


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on a name that is too long)
