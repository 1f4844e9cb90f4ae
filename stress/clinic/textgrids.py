"""Writing a TextGrid for each recording, with a WAV file beside it where Praat needs one."""

import logging
import uuid
import wave
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from stress.align.alignment import Syllable
from stress.align.export import textgrid_text
from stress.clinic.batch import Scored
from stress.clinic.output import Output
from stress.clinic.sources import Source
from stress.corpus.tiers import Interval
from stress.errors import LexstressError
from stress.jobs import Jobs
from stress.lexicon.phones import VOWELS
from stress.score.result import SyllableResult
from stress.sound.audio import decode, write_wav

TIERS = ("words", "syllables", "vowels")
_SAME_LENGTH = 0.002  # seconds
_COPIES_PER_JOB = 8


class Grid(NamedTuple):
    """A recording's TextGrid, with its marks for the ledger.

    `copy` is a WAV file of the recording, if Praat `needs_copy` and the samples were at hand.
    """

    text: bytes
    marks: list[str]
    needs_copy: bool
    copy: Path | None


class _Copy(NamedTuple):
    name: str
    original: Path
    staged: Path


def draw_grid(source: Source, together: Sequence[Scored], scratch: Path) -> Grid | None:
    """Return the TextGrid of all the trials of one recording, unless none of them had sound."""
    duration = max((scored.file_duration or 0 for scored in together), default=0)
    if not duration:
        return None
    tiers: dict[str, list[Interval]] = {tier: [] for tier in TIERS}
    marks = [source.mark]
    words = [word for scored in together for word in _words(scored)]
    for word, syllables in sorted(words, key=lambda word: word[0]):
        # A tier cannot overlap itself, so sound that was scored twice is shown once.
        if tiers["words"] and word.start < tiers["words"][-1].end:
            continue
        tiers["words"].append(word)
        for s in syllables:
            tiers["syllables"].append(Interval(s.start, s.end, f"{s.index + 1} {s.phones}".strip()))
            tiers["vowels"].append(Interval(s.vowel_start, s.vowel_end, _vowel(s.phones)))
        marks.append(boundaries_mark(syllables))
    end = max([duration, *(word.end for word in tiers["words"][-1:])])
    needs_copy, copy = not praat_shows_our_times(source.path, duration), None
    if needs_copy and together[0].samples is not None:
        copy = scratch / f"{uuid.uuid4()}.wav"
        write_wav(copy, together[0].samples)
    return Grid(textgrid_text(tiers, end).encode(errors="replace"), marks, needs_copy, copy)


class TextGrids:
    """Writes each recording's TextGrid. `Output` keeps one that a clinician has changed."""

    def __init__(self, output: Output) -> None:
        self._output = output
        self._wanted_copies: list[_Copy] = []

    def add(self, source: Source, grid: Grid) -> None:
        self._output.stage(source.textgrid, grid.marks).write_bytes(grid.text)
        if grid.needs_copy:
            self._want_copy(source, grid.copy)

    def write_copies(self, jobs: Jobs) -> None:
        """Write the WAV files that the TextGrids need."""
        wanted, size = self._wanted_copies, _COPIES_PER_JOB
        batches = [wanted[i : i + size] for i in range(0, len(wanted), size)]
        for failures in jobs.map("copy for Praat", _copy_as_wav, batches) if batches else []:
            for name, cause in failures.items():
                self._output.unstage(name)
                logging.getLogger(__name__).warning("%s was not written: %s", name, cause)

    def _want_copy(self, source: Source, made: Path | None) -> None:
        name = source.textgrid.removesuffix(".TextGrid") + ".wav"
        if source.mark in self._output.marks(name) and (self._output.folder / name).exists():
            self._output.keep(name)
        elif made:
            made.replace(self._output.stage(name, [source.mark]))
        elif source.is_unchanged():
            staged = self._output.stage(name, [source.mark])
            self._wanted_copies.append(_Copy(name, source.path, staged))


def boundaries_mark(syllables: Sequence[Syllable | SyllableResult]) -> str:
    """Return the mark under which the ledger knows a word's boundaries as it wrote them."""
    times = "".join(
        f"{s.index} {s.start:.4f} {s.vowel_start:.4f} {s.vowel_end:.4f} {s.end:.4f} "
        for s in syllables
    )
    return f"{zlib.crc32(times.encode()):08x}"


def praat_shows_our_times(path: Path, duration: float) -> bool:
    """Whether a file is plain WAV or FLAC, with a header that gives the length that we decoded.

    Praat opens no m4a or WebM, places an mp3 later than FFmpeg does, and trusts a header.
    """
    # The wave module raises RuntimeError for a chunk that runs past the end of the file.
    failures = (OSError, EOFError, RuntimeError, ZeroDivisionError, wave.Error)
    with suppress(*failures), path.open("rb") as file:
        header = file.peek(26)[:26]
        if header.startswith(b"fLaC"):
            # STREAMINFO packs 20 bits of sample rate, 8 of other facts, and 36 of length.
            packed = int.from_bytes(header[18:26])
            samples, rate = packed % 2**36, packed >> 44
        else:
            with wave.open(file) as wav:
                samples, rate = wav.getnframes(), wav.getframerate()
        return abs(samples / rate - duration) < _SAME_LENGTH
    return False


def _copy_as_wav(copies: list[_Copy]) -> dict[str, str]:
    """Return the cause of each failure, by the copy's name."""
    failures = {}
    for copy in copies:
        try:
            write_wav(copy.staged, decode(copy.original).samples)
        except LexstressError as error:
            failures[copy.name] = str(error)
    return failures


def _words(scored: Scored) -> Iterator[tuple[Interval, Sequence[SyllableResult]]]:
    aligned = [word.result for word in scored.outcome.words if word.result.syllables]
    for word in aligned:
        start, end = word.syllables[0].start, word.syllables[-1].end
        yield Interval(start, end, word.word.strip()), word.syllables
    if not aligned and scored.file_duration:
        # Something to draw the syllables under, where the aligner found none.
        trial = scored.outcome.trial
        end = min(trial.end or scored.file_duration, scored.file_duration)
        whole = Interval(round(trial.start or 0, 4), round(end, 4), trial.text.strip())
        if whole.start < whole.end:
            yield whole, ()


@lru_cache(maxsize=4096)
def _vowel(phones: str) -> str:
    return next((phone for phone in phones.split() if phone in VOWELS), "V")
