"""Trials from a folder of recordings: their names, their folders and the files beside them."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from stress.corpus.folders import is_audio, shared_stem, walk
from stress.errors import LexstressError
from stress.files import read_text
from stress.sheet.dates import find_date, iso_dates
from stress.sheet.drafts import Draft
from stress.sheet.file_names import FileName, read_file_names
from stress.sheet.hints import Reading
from stress.sheet.kinds import TEXT_SUFFIXES, has_intervals
from stress.sheet.names import (
    CHILD_ID,
    Meaning,
    Names,
    could_be_visit,
    id_in,
    ids_disagree,
    read_names,
    split_name,
)
from stress.sheet.tiers import interval_drafts
from stress.sheet.values import keyword, natural_order

RESULTS_MARK = ".lexstress"  # the hidden folder by which a folder of results is known
_NO_WORD = "the file's name holds no word; rename it, or list it in a sheet"
_LABELS = re.compile(
    r"[ _.-]*(labels?( track)?( \d)?|transcript|subtitles)$|\.[a-z]{2}(-[a-z]{2})?$"
)


def users_files(folder: Path) -> list[Path]:
    """Return the files under a folder in natural order, less the sound that results hold."""
    files = list(walk(folder))
    ours = [p / "textgrids" for p in _folders_above(files, folder) if (p / RESULTS_MARK).is_dir()]
    files = [file for file in files if not any(map(file.is_relative_to, ours))]
    return sorted(files, key=lambda file: natural_order(file.as_posix()))


def texts_beside(files: Iterable[Path]) -> dict[Path, Path]:
    """Return, for each recording that has one, its TextGrid, labels, subtitles or transcript."""
    files = list(files)
    texts: dict[tuple[Path, str], Path] = {}
    candidates = [file for file in files if file.suffix.lower() in TEXT_SUFFIXES]
    for file in sorted(candidates, key=lambda file: TEXT_SUFFIXES.index(file.suffix.lower())):
        texts.setdefault(_pairing_key(file), file)
    for (parent, stem), file in list(texts.items()):
        texts.setdefault((parent, _LABELS.sub("", stem)), file)
    found = {}
    for parent, recordings in _by_folder(filter(is_audio, files)).items():
        for recording in recordings:
            # Audacity's own name for the file says nothing, which will do beside one recording.
            unnamed = texts.get((parent, "")) if len(recordings) == 1 else None
            if text := texts.get(_pairing_key(recording), unnamed):
                found[recording] = text
    return found


def recording_drafts(
    root: Path, recordings: Sequence[Path], texts: dict[Path, Path], reading: Reading
) -> list[Draft]:
    """Return the trials of recordings under `root`. `texts` gives the file beside each, if any."""
    by_folder = _by_folder(recordings)
    around = own_name(root)
    paths = {
        folder: _without_word_folder(_names_under(root, folder), files)
        for folder, files in by_folder.items()
    }
    meanings = folder_meanings(root, paths, False, reading)
    drafts = {}
    for folder, files in by_folder.items():
        meaning = meanings[folder]
        child = meaning.cells.get("speaker", "")
        children = [*child.split("/"), around.cells.get("speaker", "")]
        has_child = bool(child or reading.hints.speaker or id_in(children[-1]))
        named = [file for file in files if file not in texts]
        stems = [file.stem for file in named]
        names = read_file_names(str(folder), stems, children, has_child, reading) if named else []
        by_file = dict(zip(named, names, strict=True))
        for file in set(files) - set(named):
            (by_file[file],) = read_file_names("", [file.stem], (), True, Reading())
        in_names = {keyword(name.cells.get("speaker", "")) for name in by_file.values()}
        several = len(in_names - {""}) > 1
        for file in files:
            row = _described(root, file, meaning, by_file[file], several, reading)
            drafts[file] = with_text(row, texts.get(file), by_file[file], reading)
        if not child and not reading.hints.speaker:
            _name_by_recording({file: drafts[file] for file in files if file in texts})
    return [draft for recording in recordings for draft in drafts[recording]]


def with_text(row: Draft, text: Path | None, name: FileName, reading: Reading) -> list[Draft]:
    """Return a recording's trials, with their words from the file beside it or from its name."""
    if text is None:
        row.fill("text", name.words(), "the file's name")
        row.fault = "" if row.cells.get("text") else _NO_WORD
        return [row]
    try:
        if has_intervals(text):
            relative = os.path.relpath(text, row.folder).replace(os.sep, "/")
            row.fill("textgrid", relative, "the file beside it")
            return interval_drafts(text, row, reading)
        row.fill("text", read_text(text), f"the {text.suffix} file")
    except LexstressError as error:
        row.fault = str(error).replace(str(text), text.name)
    return [row]


def own_name(folder: Path) -> Meaning:
    """Return what a folder's own name says, and those above it up to the child's."""
    meaning = Meaning()
    start = Path(os.path.abspath(folder))  # noqa: PTH100 (a link keeps the name that the user gave it)
    for level in [start, *start.parents][:4]:
        if level == Path.home() or not level.name:
            break
        found, rest = split_name(level.name)
        in_childs_folder = bool(CHILD_ID.match(level.parent.name)) and not id_in(rest)
        if in_childs_folder and could_be_visit(rest):
            found.setdefault("date", rest)
        for role in found.keys() - meaning.cells.keys():
            meaning.set(role, found[role], "the folder's name")
        if rest and not in_childs_folder:
            meaning.set("speaker", rest, "the folder's name")
        if not in_childs_folder and (rest or not found):
            break
    return meaning


def folder_meanings(
    root: Path, paths: dict[Path, Names], child_known: bool, reading: Reading
) -> dict[Path, Meaning]:
    """Return what the names from `root` down to each folder or sheet say."""
    tops = [split_name(path[0]) for path in paths.values() if path]
    only_visits = all("date" in found or not rest or could_be_visit(rest) for found, rest in tops)
    childs_own = only_visits and id_in(own_name(root).cells.get("speaker", ""))
    known = child_known or bool(reading.hints.speaker or childs_own)
    meanings = read_names(
        str(root), set(paths.values()), lambda depth: f"folder {depth + 1}", reading, known
    )
    return {folder: meanings[path] for folder, path in paths.items()}


def fill_from_own_name(folder: Path, drafts: Sequence[Draft]) -> None:
    """Give trials the child, date, phase and set that only the folder's own name says."""
    around = own_name(folder)
    for role, value in around.cells.items():
        if not any(draft.cells.get(role) for draft in drafts):
            for draft in drafts:
                draft.fill(role, value, around.levels[role])


def _pairing_key(file: Path) -> tuple[Path, str]:
    return file.parent, keyword(shared_stem(file))


def _by_folder(files: Iterable[Path]) -> dict[Path, list[Path]]:
    by_folder: dict[Path, list[Path]] = {}
    for file in files:
        by_folder.setdefault(file.parent, []).append(file)
    return by_folder


def _folders_above(files: Iterable[Path], root: Path) -> set[Path]:
    return {root} | {parent for folder in {f.parent for f in files} for parent in folder.parents}


def _names_under(root: Path, folder: Path) -> Names:
    """Return a folder's names from `root` down, with `2026/03/02` as one."""
    path = re.sub(
        r"\b(20\d\d)/(\d\d)[/-](\d\d)\b", r"\1-\2-\3", folder.relative_to(root).as_posix()
    )
    return () if path == "." else tuple(path.split("/"))


def _without_word_folder(names: Names, files: Sequence[Path]) -> Names:
    """In `banana/banana_1.wav`, the folder is no child's."""
    word = re.compile(rf"[\W\d_]*{re.escape(keyword(names[-1]))}[\W\d_]*") if names else None
    is_word = word and names[-1].isalpha() and all(word.fullmatch(keyword(f.stem)) for f in files)
    return names[:-1] if is_word else names


def _described(
    root: Path, file: Path, meaning: Meaning, name: FileName, several: bool, reading: Reading
) -> Draft:
    """Return what a recording's folders and name say. `several` children may share its folder."""
    audio = file.relative_to(root).as_posix()
    row = Draft({"audio": audio}, root, str(file), {"audio": "each file = recording"})
    in_folder, in_name = (source.cells.get("speaker", "") for source in (meaning, name))
    if ids_disagree(id_in(in_folder), id_in(in_name)):
        raise LexstressError(
            f"{file}: its name and its folder give different children; rename or move it"
        )
    if in_folder and in_name and several and not id_in(in_folder):
        row.fill("speaker", f"{in_folder}/{in_name}", "the folder and the file's name")
    days = [source.cells.get("date", "") for source in (meaning, name)]
    if all(map(find_date, days)) and _digits(days[0]) != _digits(days[1]):
        dates, _ = iso_dates(dict.fromkeys(days, str(file)), reading.hints.date_order)
        if len(dates) == 2 and len(set(dates.values())) == 2:
            raise LexstressError(
                f"{file}: its name and its folder give different dates; rename or move it"
            )
    for role, value in meaning.cells.items():
        row.fill(role, value, meaning.levels[role])
    for role, value in name.cells.items():
        row.fill(role, value, "the file's name")
    return row


def _digits(date: str) -> list[int]:
    return sorted(map(int, re.findall(r"\d+", date)))


def _name_by_recording(drafts: dict[Path, list[Draft]]) -> None:
    """Where other files give the words, `Maya.wav` and `Liam_2.wav` are named after children."""
    names = {file: split_name(file.stem)[1].rstrip("0123456789 _-") for file in drafts}
    words = {
        keyword(w)
        for some in drafts.values()
        for d in some
        for w in d.cells.get("text", "").split()
    }
    are_names = (
        name.istitle() and keyword(name.split()[0]) not in words for name in names.values()
    )
    if len(set(names.values())) > 1 and all(are_names):
        for file, name in names.items():
            for draft in drafts[file]:
                draft.fill("speaker", name, "the file's name")
