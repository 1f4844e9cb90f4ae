"""Finding each utterance's words and phones in the TextGrids or CTMs that another tool wrote."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote

from stress.corpus.folders import walk
from stress.corpus.layouts.kaldi import read_table
from stress.corpus.tiers import Interval, read_tiers
from stress.corpus.utterances import Utterance
from stress.errors import LexstressError
from stress.files import read_text

# The Montreal Forced Aligner names its tiers "phones" or, for several speakers, "NAME - phones".
_TIER = re.compile(r"(?:(?P<speaker>.*) - )?(?P<kind>word|phone)(?:me)?s?")
_OVERHANG = 0.05  # seconds by which rounding may put a phone's end past its utterance's


@dataclass(frozen=True)
class Placed:
    """Where one utterance's intervals are: in a TextGrid, or in the lines of CTMs by kind.

    With `in_recording`, times count from the start of the audio file and not of the utterance.
    """

    path: Path
    ctm_lines: Mapping[str, list[str]] = field(default_factory=dict)
    in_recording: bool = False

    def intervals(self, utterance: Utterance) -> tuple[list[Interval], list[Interval]]:
        """Return the utterance's words, which may be none, and its phones, on its own clock."""
        if self.ctm_lines:
            tiers = {k: sorted(map(_ctm_interval, lines)) for k, lines in self.ctm_lines.items()}
        else:
            tiers = _speakers_tiers(self.path, utterance.speaker)
        offset, length = utterance.start * self.in_recording, utterance.duration

        def own(kind: str) -> list[Interval]:
            return [
                Interval(
                    round(max(start - offset, 0), 4), round(min(end - offset, length), 4), text
                )
                for start, end, text in tiers.get(kind, ())
                if 0 <= (start + end) / 2 - offset < length
            ]

        last = max((phone.end for phone in tiers["phone"]), default=0)
        if not self.in_recording and last > length + _OVERHANG:
            raise LexstressError(f"{self.path}: its phones run to {last:.2f} s, past the audio")
        return own("word"), own("phone")


def find_alignments(source: Path, utterances: Sequence[Utterance]) -> dict[str, Placed]:
    """Return the place of each utterance that has one, by its id.

    A TextGrid's name, or a CTM's key, may be the utterance's id, the id that the corpus gave it,
    its recording's id, or its audio file's name. A name that fits several is used for none.
    """
    named = _read_source(source)
    claims: dict[str, set[tuple[str, float]]] = defaultdict(set)
    for utterance in utterances:
        for name, in_recording in _names(utterance).items():
            claims[name].add((str(_audio_of(utterance)), 0 if in_recording else utterance.start))
    found = {}
    for utterance in utterances:
        for name, in_recording in _names(utterance).items():
            if name in named and len(claims[name]) == 1:
                # A segment may be named as its file is. A CTM's times are then the segment's.
                if named[name].ctm_lines and name in _ids(utterance):
                    in_recording = False
                found[utterance.id] = Placed(named[name].path, named[name].ctm_lines, in_recording)
                break
    if utterances and not found:
        raise LexstressError(
            f"{source}: none of its names, such as {min(named)}, is that of an utterance or of its "
            f"audio file, such as {utterances[0].id} or {_audio_of(utterances[0]).stem}"
        )
    return found


def _audio_of(utterance: Utterance) -> Path:
    return Path(utterance.custom.get("source_audio") or utterance.audio)


def _names(utterance: Utterance) -> dict[str, bool]:
    """Return each name of an utterance, the surest first, and whether it names the whole file."""
    of_file = [_folded(utterance.recording_id)] if utterance.recording_id else []
    of_file += _endings(_audio_of(utterance))
    return dict.fromkeys(_ids(utterance), False) | dict.fromkeys(of_file, True)


def _ids(utterance: Utterance) -> list[str]:
    return [_folded(name) for name in (utterance.id, utterance.source_id) if name]


def _endings(path: Path) -> list[str]:
    """Return a file's path without its suffix, then without its first folder, and so on."""
    parts = path.with_suffix("").parts
    return [_folded("/".join(parts[first:])) for first in range(len(parts))]


def _folded(name: str) -> str:
    """Return a name as it is compared. A CTM's key cannot hold a space, and has %20 instead."""
    return unicodedata.normalize("NFC", unquote(name)).casefold()


def _read_source(source: Path) -> dict[str, Placed]:
    """Return what a folder or a CTM holds, by `_folded` name. CTMs are the quicker to read."""
    files = list(walk(source)) if source.is_dir() else [source]
    if not all(path.exists() for path in files):
        raise LexstressError(f"{source}: no such file or folder")
    grids = [path for path in files if path.suffix.lower() == ".textgrid"]
    ctms = [path for path in files if "ctm" in re.findall("[a-z]+", path.name.lower())]
    phones = [path for path in ctms if not re.search("word|syllable", path.name.lower())]
    if not source.is_dir() and not grids:
        phones = [source]
    words = [path for path in ctms if "word" in path.name.lower() and path not in phones]
    named = _read_ctms({"phone": phones, "word": words}) if phones else _name_grids(source, grids)
    if not named:
        raise LexstressError(f"{source}: holds no TextGrid, and no CTM of phones")
    return named


def _name_grids(source: Path, grids: list[Path]) -> dict[str, Placed]:
    """Name each by every ending of its path under `source` that no other has."""
    root = source if source.is_dir() else source.parent
    by_name = defaultdict(set)
    for path in grids:
        for name in _endings(path.relative_to(root)):
            by_name[name].add(path.absolute())
    return {name: Placed(min(paths)) for name, paths in by_name.items() if len(paths) == 1}


def _read_ctms(files: Mapping[str, list[Path]]) -> dict[str, Placed]:
    lines: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for kind, paths in files.items():
        for path in paths:
            for key, line in _ctm_lines(path, path.with_name(f"{kind}s.txt")):
                lines[_folded(key)][kind].append(line)
    return {
        key: Placed(files["phone"][0], dict(own)) for key, own in lines.items() if "phone" in own
    }


def _ctm_lines(path: Path, symbols: Path) -> Iterator[tuple[str, str]]:
    """Yield each line's key, and its start, duration and label. Kaldi writes labels as numbers."""
    table = read_table(symbols) if symbols.exists() else {}
    names = {number: name for name, number in table.items()}
    rows = [re.sub(r"^\s*;;.*", "", line).split() for line in read_text(path).split("\n")]
    numbered = all(fields[4].isdigit() for fields in rows if len(fields) > 4)
    for number, fields in enumerate(rows, 1):
        if not fields:
            continue
        try:
            key, _, start, duration, label = fields[:5]
            if not (0 <= float(start) < math.inf and 0 <= float(duration) < math.inf):
                raise ValueError(start)
        except ValueError as error:
            wanted = "a name, a channel, a start and a duration in seconds, and a label"
            raise LexstressError(f"{path}: line {number}: a CTM's line has {wanted}") from error
        if numbered and label not in names:
            raise LexstressError(f"{path}: its labels are numbers; put {symbols.name} beside it")
        yield key, f"{start} {duration} {names[label] if numbered else label}"


def _ctm_interval(line: str) -> Interval:
    start, duration, label = line.split()
    return Interval(float(start), float(start) + float(duration), label)


def _speakers_tiers(path: Path, speaker: str) -> dict[str, list[Interval]]:
    """Return the tiers "word" and "phone". `speaker` is qualified by the corpus; tiers are not."""
    by_speaker = _tiers_by_speaker(path)
    if not by_speaker:
        raise LexstressError(f"{path}: it has no tier named phones")
    own = [name for name in by_speaker if f"-{speaker.lower()}".endswith(f"-{name}")]
    if not own and len(by_speaker) > 1:
        raise LexstressError(f"{path}: it has no tiers for the speaker {speaker}")
    return by_speaker[max(own or by_speaker, key=len)]


@lru_cache(maxsize=1)  # the utterances of one recording come together
def _tiers_by_speaker(path: Path) -> dict[str, dict[str, list[Interval]]]:
    tiers: dict[str, dict[str, list[Interval]]] = defaultdict(dict)
    for name, intervals in read_tiers(path).items():
        if match := _TIER.fullmatch(name):
            tiers[match["speaker"] or ""][match["kind"]] = list(intervals)
    return {speaker: own for speaker, own in tiers.items() if "phone" in own}
