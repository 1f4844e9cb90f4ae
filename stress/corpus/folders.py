"""Finding a corpus's files."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

_FORMATS = "3gp aac aif aiff amr caf flac m4a mkv mov mp3 mp4 oga ogg opus sph wav webm wma"
AUDIO_SUFFIXES = frozenset(f".{name}" for name in _FORMATS.split())
_RUN_LOCK = ".run.lock"  # marks the --exp folder of run.sh, which may lie inside a corpus


def is_audio(path: Path) -> bool:
    """Return whether a file is named as a recording is. It is not opened."""
    return path.suffix.lower() in AUDIO_SUFFIXES


def shared_stem(path: Path) -> str:
    """Return the name that a recording shares with the files of its text.

    Windows and macOS ignore case and accents' form, and Notepad makes `NAME.wav.txt`.
    """
    bare = path.with_suffix("")
    bare = bare.with_suffix("") if is_audio(bare) or bare.suffix.lower() == ".txt" else bare
    return unicodedata.normalize("NFC", bare.name).casefold()


def walk(root: Path) -> Iterator[Path]:
    """Yield every file in a fixed order, through links, but no hidden file or experiment folder."""
    return (file for files in walk_by_folder(root) for file in files)


def walk_by_folder(root: Path) -> Iterator[list[Path]]:
    """Yield the files of `walk`, one folder's at a time."""
    seen = set()
    for folder, inner, names in os.walk(root, followlinks=True):
        real = os.path.realpath(folder)
        skip = real in seen or (_RUN_LOCK in names and Path(folder) != root)
        seen.add(real)
        inner[:] = [] if skip else sorted(name for name in inner if not name.startswith("."))
        if not skip:
            yield [Path(folder, name) for name in sorted(names) if not name.startswith(".")]


def listed_file(folder: Path, name: str) -> Path:
    """Return the file that a table or a manifest in `folder` names.

    Kaldi's and lhotse's relative paths start from the recipe's root, some way above `folder`.
    """
    if (path := Path(name)).is_absolute():
        return path
    candidates = (base / path for base in (folder, *folder.absolute().parents, Path.cwd()))
    # os.path's test, unlike pathlib's, is False for a name that is too long or may not be read.
    return next(filter(os.path.exists, candidates), folder / name)
