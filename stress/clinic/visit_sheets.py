"""From the recording of a visit and its word list to an ordinary sheet of trials.

Each visit has its sheet in `trials/` of the results folder, where the user may edit it. What the
search found is kept too, so that correcting the child's voice needs no second search.
"""

import csv
import hashlib
import io
import json
import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from stress.clinic.output import STATE, size_and_crc, unique_name
from stress.errors import LexstressError
from stress.files import refuse_newer_format, replacing
from stress.score.scorer import Scorer
from stress.sheet.dates import find_date, given_date, iso_dates
from stress.sheet.hints import NO_HINTS, Hints
from stress.sheet.kinds import SHEET_SUFFIXES
from stress.sheet.names import CHILD_ID, id_in, ids_disagree
from stress.sheet.sources import read_sheets
from stress.sheet.table import as_text
from stress.sheet.trials import Sheet
from stress.sheet.understood import listed
from stress.sheet.word_list import Prompt, checked_targets, read_checked_list
from stress.sound.audio import decode
from stress.visit.result import ChildVoice, Visit

FORMAT = 1
SHEETS = "trials"  # the folder inside the results
CHECK = "check"  # the column that says why a trial should be listened to
_FOUND = "visits"  # the folder inside STATE
_COLUMNS = ("audio", "start", "end", "text", "pattern", "phones", "speaker", "date", "set", CHECK)
_MOST_MISSING_LISTED = 60


@dataclass(frozen=True)
class FoundVisit:
    """What was found in one recording. `name` is the stem of its sheet's name.

    `audio` is the recording's path from the sheet's folder, and `fingerprint` stands for its sound.
    `voice` is the user's choice. `sheet_checksum` is of the sheet as written, so edits show.
    """

    name: str
    audio: str
    fingerprint: str
    speaker: str
    date: str
    prompts: tuple[Prompt, ...]
    voice: ChildVoice
    visit: Visit
    sheet_checksum: str = ""

    def recording(self, out: Path) -> Path:
        return Path(os.path.realpath(out / SHEETS / self.audio))

    def sheet(self, out: Path) -> Path:
        return out / SHEETS / f"{self.name}.csv"


def read_visit(
    recording: Path,
    word_list: Path | Sequence[Prompt],
    out: Path,
    scorer: Scorer,
    hints: Hints = NO_HINTS,
    voice: ChildVoice | None = None,
    progress: Callable[[float], None] | None = None,
) -> Sheet:
    """Find the child's attempts, write them as a sheet in `out`, and return its trials.

    `hints` gives the child and the date, and `voice` says which voice is the child's. Each holds
    for later calls on that recording. If the child is named, the trials of the earlier visits in
    `out` are returned too. `progress` gets the share of the search that is done.
    """
    if isinstance(word_list, Path):
        word_list = read_checked_list(word_list, scorer)
    prompts = tuple(word_list)
    if ids_disagree(id_in(hints.speaker), id_in(recording.stem)):
        raise LexstressError(
            f"{recording}: its name gives another child than {hints.speaker};"
            " correct the child, or rename the recording"
        )
    date = _date_of(recording, hints)
    fingerprint, earlier = size_and_crc(recording), found_visits(out)
    before = next((found for found in earlier if found.fingerprint == fingerprint), None)
    others = [found for found in earlier if found is not before]
    voice = voice or (before.voice if before else "auto")
    child_in_name = match[0] if (match := CHILD_ID.search(recording.stem)) else ""
    found = FoundVisit(
        name=before.name if before else _free_name(recording, out, others),
        audio=_path_from(out / SHEETS, recording),
        fingerprint=fingerprint,
        speaker=hints.speaker or (before.speaker if before else "") or child_in_name,
        date=date if hints.date or not before else before.date,
        prompts=prompts,
        voice=voice,
        visit=_search(recording, prompts, scorer, before, voice, progress),
    )
    notes = _save(found, before, out)
    if not found.visit.attempts and not notes:
        heard = " ".join(found.visit.summary)
        raise LexstressError(f"{recording}: no attempt at a listed word was found. {heard}")
    together = [found]
    for other in others:
        if why := _why_apart(other, found, out):
            notes.append(f"The visit in {other.sheet(out).name} is not added to this one: {why}.")
        else:
            together.append(other)
    together.sort(key=lambda one: (one.date, one.name))
    files = [file for one in together for file in _sheet_files(one, out)]
    sheet = read_sheets(out / SHEETS, files, replace(hints, speaker="", date=""))
    return replace(sheet, notes=[*sheet.notes, *notes])


def found_visits(out: Path) -> list[FoundVisit]:
    """Return every visit that was searched for a results folder."""
    return [_load(path) for path in sorted((out / STATE / _FOUND).glob("[!.]*.json"))]


def with_visit_lines(sheet: Sheet, out: Path) -> Sheet:
    """Add to what was understood the voice taken for the child, and the words with no attempt."""
    visits = {found.recording(out): found for found in found_visits(out)}
    trials: dict[Path, list[tuple[str, str]]] = {}
    for trial in sheet.trials if visits else []:
        trials.setdefault(Path(os.path.realpath(trial.path)), []).append(
            (trial.speaker, trial.text)
        )
    summary, by_child = list(sheet.summary), dict(sheet.by_child)
    scored = [(visits[path], own) for path, own in trials.items() if path in visits]
    for number, (found, own) in enumerate(scored, 1):
        lines, said = found.visit.summary, {text for _, text in own}
        missing = [found.prompts[entry].text for entry in found.visit.missing]
        if missing := [text for text in dict.fromkeys(missing) if text not in said]:
            lines = [*lines, f"No attempt was found at: {listed(missing, _MOST_MISSING_LISTED)}."]
        if len(scored) > 1:
            lines = [f"Visit {found.date or number}: {' '.join(lines)}"]
        summary += lines
        for child in dict.fromkeys(speaker for speaker, _ in own):
            by_child[child] = [*by_child.get(child, []), *lines]
    return replace(sheet, summary=summary, by_child=by_child)


def _date_of(recording: Path, hints: Hints) -> str:
    """Return the date that was given, or else a clear one in the recording's name."""
    if hints.date:
        return given_date(hints.date, hints.date_order)
    in_name = found[0] if (found := find_date(recording.stem)) else ""
    return iso_dates({in_name: str(recording)}, hints.date_order)[0].get(in_name, "")


def _search(
    recording: Path,
    prompts: Sequence[Prompt],
    scorer: Scorer,
    before: FoundVisit | None,
    voice: ChildVoice,
    progress: Callable[[float], None] | None,
) -> Visit:
    from stress.visit.attempts import find_attempts

    if before and before.prompts == prompts:
        if voice == before.voice:
            return before.visit
        if voice in ("all", *(heard.name for heard in before.visit.voices)):
            return before.visit.with_child(voice)
    entries = [checked_targets(scorer, prompt) for prompt in prompts]
    samples = decode(recording).samples
    try:
        return find_attempts(samples, entries, scorer, voice, progress)
    except LexstressError as error:
        raise LexstressError(f"{recording}: {error}") from error


def _save(found: FoundVisit, before: FoundVisit | None, out: Path) -> list[str]:
    """Write the sheet and what was found. Return a note if an edited sheet stays instead."""
    path, content = found.sheet(out), _sheet_bytes(found)
    found = replace(found, sheet_checksum=_checksum(content))
    on_disk = _checksum(path.read_bytes()) if path.exists() else None
    if before and on_disk not in (None, before.sheet_checksum, found.sheet_checksum):
        if found.sheet_checksum == before.sheet_checksum:
            return [f"Your edited {path.name} is scored as it is. Delete it to start afresh."]
        raise LexstressError(
            f"{path}: holds your edits, which lexstress will not replace; make this change there"
            f" too and score {path.parent}, or move the sheet away to start afresh"
        )
    stored = {"format": FORMAT, **asdict(found), "visit": found.visit.as_dict()}
    # The sheet comes first: if the run is killed in between, it counts as the user's and stays.
    files = {} if on_disk == found.sheet_checksum else {path: content}
    files[out / STATE / _FOUND / f"{found.name}.json"] = json.dumps(stored).encode()
    for file, data in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as partial:
            partial.write_bytes(data)
    return []


def _load(path: Path) -> FoundVisit:
    try:
        stored = json.loads(path.read_bytes())
        refuse_newer_format(path, stored.pop("format"), FORMAT)
        prompts = tuple(Prompt(**prompt) for prompt in stored["prompts"])
        visit = Visit.from_dict(stored["visit"])
        return FoundVisit(**stored | {"name": path.stem, "prompts": prompts, "visit": visit})
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise LexstressError(f"{path}: damaged; delete it, which loses no trial") from error


def _sheet_bytes(found: FoundVisit) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for token in found.visit.attempts:
        prompt = found.prompts[token.entry]
        pattern = prompt.pattern if token.target_known else "?"
        times = f"{token.start:.2f}", f"{token.end:.2f}"
        about = found.speaker, found.date, prompt.set, token.doubt
        writer.writerow(
            map(as_text, (found.audio, *times, prompt.text, pattern, prompt.phones, *about))
        )
    # Excel needs a byte-order mark to show accents, and other programs are better off without one.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig", "replace")


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _free_name(recording: Path, out: Path, others: Sequence[FoundVisit]) -> str:
    taken = {other.name.casefold() for other in others}
    taken |= {file.stem.casefold() for file in (out / SHEETS).glob("*")}
    return unique_name(recording.stem.lstrip(".~")[:80] or "visit", "", taken)


def _path_from(folder: Path, recording: Path) -> str:
    """Return a relative path if there is one: it survives moving both, and names no user."""
    whole = Path(os.path.realpath(recording.parent), recording.name)
    try:
        return Path(os.path.relpath(whole, os.path.realpath(folder))).as_posix()
    except ValueError:  # they are on different drives of a Windows computer
        return str(whole)


def _why_apart(other: FoundVisit, found: FoundVisit, out: Path) -> str:
    if not _sheet_files(other, out):
        return "its sheet is gone"
    if other.recording(out) == found.recording(out):
        return "its recording has been replaced by this one"
    return "" if other.speaker and found.speaker else "both need their child named, with --child"


def _sheet_files(found: FoundVisit, out: Path) -> list[Path]:
    """Return a visit's sheet, also where it has been saved as a workbook."""
    files = (out / SHEETS / (found.name + suffix) for suffix in SHEET_SUFFIXES)
    return list(filter(Path.exists, files))
