"""The recordings of a sheet: how each is known again later, and which TextGrid is its own."""

import os
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from stress.clinic.batch import recording_of
from stress.clinic.output import TEXTGRIDS, Output, size_and_crc, unique_name
from stress.sheet.trials import Sheet

_AUDIO_MARK = "audio "
_MARKED_BYTES_0_2 = 65_536  # Version 0.2 marked a recording by its start alone.
_FOLDER_SUFFIX_0_2 = re.compile(r"-[0-9a-f]{8}(?=/)")  # It added this to an outside folder's name.


@dataclass(frozen=True)
class Source:
    """A recording. `fingerprint` stands for its contents, and is empty if it cannot be read."""

    path: Path
    fingerprint: str
    textgrid: str

    @property
    def mark(self) -> str:
        """What the ledger notes of each file that was made from this recording."""
        return _AUDIO_MARK + self.fingerprint

    def is_unchanged(self) -> bool:
        """Whether the file is still there as it was scored."""
        return bool(self.fingerprint) and fingerprint(self.path) == self.fingerprint

    def marks_of_any_version(self) -> set[str]:
        """Return the marks that a ledger may have for this recording: today's, and 0.2's."""
        return {self.mark, _AUDIO_MARK + fingerprint(self.path, _MARKED_BYTES_0_2)}


def fingerprint(path: Path, limit: int | None = None) -> str:
    """Return `size_and_crc`, or nothing for a file that cannot be read, as the scorer will say."""
    try:
        return size_and_crc(path, limit) if path.is_file() else ""
    except (OSError, ValueError):
        return ""


def audio_marks(output: Output, name: str) -> set[str]:
    """Return the marks of the recording that a file was made from, if the ledger has any."""
    return {mark for mark in output.marks(name) if mark.startswith(_AUDIO_MARK)}


def find_sources(sheet: Sheet, output: Output, threads: int = 1) -> list[Source]:
    """Return each recording once. A corrected TextGrid stays with it through any renaming."""
    folder = sheet.path if sheet.path.is_dir() else sheet.path.parent
    inside = os.path.join(os.path.abspath(folder), "")  # noqa: PTH100, PTH118
    taken: set[str] = set()
    paths = [Path(path) for path in dict.fromkeys(map(recording_of, sheet.trials))]
    with ThreadPoolExecutor(threads) as pool:
        fingerprints = list(pool.map(fingerprint, paths))
    sources = [
        Source(path, its_fingerprint, unique_name(_stem(path, inside), ".TextGrid", taken))
        for path, its_fingerprint in zip(paths, fingerprints, strict=True)
    ]
    on_disk = (output.folder / TEXTGRIDS).rglob("*.TextGrid")
    names = sorted(path.relative_to(output.folder).as_posix() for path in on_disk)
    edited = list(filter(output.is_users, names))
    return _with_their_edits(sources, edited, output, taken) if edited else sources


def _with_their_edits(
    sources: list[Source], edited: list[str], output: Output, taken: set[str]
) -> list[Source]:
    by_name = {source.textgrid: source for source in sources}
    by_mark: dict[str, list[Source]] = {}
    for source in sources:
        for mark in source.marks_of_any_version():
            by_mark.setdefault(mark, []).append(source)

    def likely_owners(name: str) -> Iterable[Source]:
        usual = by_name.get(name) or by_name.get(_FOLDER_SUFFIX_0_2.sub("", name))
        same_sound = [s for mark in audio_marks(output, name) for s in by_mark.get(mark, [])]
        stem = PurePosixPath(name).stem
        same_sound.sort(key=lambda source: (source != usual, source.path.stem != stem))
        # With no recording of that sound, the namesake gets it, and says if its audio has changed.
        return same_sound or filter(None, [usual])

    names: dict[Source, str] = {}
    for name in sorted(edited, key=lambda name: name not in by_name):
        if owner := next((source for source in likely_owners(name) if source not in names), None):
            names[owner] = name
    given = set(names.values())
    taken |= {name.casefold() for name in edited}
    for source in sources:
        if source not in names and source.textgrid in given:
            stem = source.textgrid.removesuffix(".TextGrid")
            names[source] = unique_name(stem, ".TextGrid", taken)
    return [Source(s.path, s.fingerprint, names.get(s, s.textgrid)) for s in sources]


def _stem(path: Path, inside: str) -> str:
    """The recording's place under the sheet's folder, or for one outside it, its folder's name."""
    if str(path).startswith(inside):
        parts = Path(str(path)[len(inside) :]).parent.parts
    else:
        parts = (path.parent.name or "_",)
    short = (os.fsencode(part)[:200].decode(errors="ignore") for part in (*parts, path.stem))
    return TEXTGRIDS + "/".join(re.sub(r"[\\:\0]", "_", part) for part in short)
