"""Reading users' text files, and writing files whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from stress.errors import LexstressError


def read_text(path: Path) -> str:
    """The text of a file as editors, Excel and Praat save it, with `\\n` line ends."""
    from charset_normalizer import from_path

    try:
        text = from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    except OSError as error:
        raise LexstressError(f"{path}: {error.strerror}") from error
    if text is None or "\0" in str(text):
        raise LexstressError(f"{path}: not a text file; save it as UTF-8")
    return str(text).replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary name to write to, which becomes `path` only if the block succeeds."""
    partial = path.with_name(f".{os.getpid()}.partial.{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
