"""Reading users' text files, writing files whole or not at all, and noticing changes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from stress.errors import LexstressError


def read_text(path: Path) -> str:
    """Return the text of a file as editors, Excel and Praat save it, with `\\n` line ends."""
    import logging

    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns about an empty file

    try:
        data = path.read_bytes()
    except OSError as error:
        raise LexstressError(f"{path}: {error.strerror}") from error
    # It obeys a byte-order mark, or else takes the first of these in which the bytes are valid.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    if text is None or "\0" in text:
        raise LexstressError(f"{path}: not a text file; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name to write to, which becomes `path` only if the block succeeds."""
    partial = path.with_name(f".{os.getpid()}.partial.{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def flush_to_disk(file: IO[Any]) -> None:
    """Return only when the disk has what was written, so that it outlasts a power cut."""
    file.flush()
    os.fsync(file.fileno())


def file_version(path: Path) -> tuple[int, ...] | None:
    """Return what changes when a file is edited or replaced, or None if it cannot be reached."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def refuse_newer_format(path: Path, stored: int, known: int) -> None:
    """Refuse a file or folder whose format is later than the one that this version writes."""
    if stored > known:
        raise LexstressError(f"{path}: written by a newer lexstress; upgrade")
