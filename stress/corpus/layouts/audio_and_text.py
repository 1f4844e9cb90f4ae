"""`[SPLIT/]SPEAKER/NAME.wav`, with the words in `NAME.txt`, `NAME.lab` or `NAME.TextGrid`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from stress.corpus.folders import is_audio, shared_stem, walk_by_folder
from stress.corpus.splits import split_named
from stress.corpus.tiers import read_tiers
from stress.corpus.utterances import Fault, Findings, Note, Utterance
from stress.errors import LexstressError
from stress.files import read_text

_SPLIT_FOLDER = re.compile(r"(train(ing)?|dev(elopment)?|valid(ation)?|test(ing)?|eval)([_-]\D.*)?")
# Such tiers hold an earlier alignment or comments, and no one's utterances.
_NOT_A_SPEAKER = re.compile(r"(.* - )?(word|syllable|phone|vowel|note)s?", re.IGNORECASE)


def prepare(root: Path, speaker_pattern: str, whole_paths: bool) -> Findings:
    """Yield an utterance for each audio file, or for each labelled interval of its TextGrid.

    `speaker_pattern` finds the speaker in a file's path, where folders do not give it. An id is
    the path inside the speaker's folder or, with `whole_paths`, inside `root`.
    """
    try:
        pattern = re.compile(speaker_pattern) if speaker_pattern else None
    except re.error as error:
        raise LexstressError(f"prepare.speaker_pattern: {error}") from error
    for files in walk_by_folder(root):
        yield from _in_folder(root, files, pattern, whole_paths)


def _in_folder(
    root: Path, files: list[Path], speaker_pattern: re.Pattern[str] | None, whole_paths: bool
) -> Findings:
    recordings = [(path, shared_stem(path)) for path in files if is_audio(path)]
    if not recordings:
        return
    # Of NAME.lab and NAME.txt, the second is read.
    texts = {shared_stem(path): path for path in files if path.suffix.lower() in (".lab", ".txt")}
    grids = {shared_stem(path): path for path in files if path.suffix.lower() == ".textgrid"}
    for stem in sorted(texts.keys() - {stem for _, stem in recordings}):
        if not re.match("readme|licen[cs]e", stem):
            yield Fault(f"{texts[stem]}: no audio file has this name")
    for audio, stem in recordings:
        *folders, name = audio.relative_to(root).with_suffix("").parts
        whole_path = "/".join([*folders, name])
        has_split = folders and _SPLIT_FOLDER.fullmatch(folders[0].lower())
        split = split_named(folders.pop(0)) if has_split else "train"
        try:
            if stem not in texts and stem not in grids:
                raise LexstressError(f"{audio}: no .txt, .lab or .TextGrid file has this name")
            if speaker_pattern:
                if not (match := speaker_pattern.search("/".join([*folders, name]))):
                    raise LexstressError(f"{audio}: prepare.speaker_pattern finds no speaker")
                speaker = match[min(1, speaker_pattern.groups)]
            else:
                speaker = folders.pop(0) if folders else f"all_{split}"
            own_id = whole_path if whole_paths else "/".join([*folders, name])
            text = read_text(texts[stem]) if stem in texts else ""
            whole = Utterance(own_id, speaker, audio, text, split, recording_id=whole_path)
            yield from [whole] if stem in texts else _in_textgrid(grids[stem], whole)
        except LexstressError as error:
            yield Fault(str(error), whole_path)
    if not speaker_pattern and files[0].parent == root:
        yield Note("Files outside a speaker's folder count as one speaker (see speaker_pattern).")


def _in_textgrid(path: Path, whole: Utterance) -> Iterator[Utterance]:
    """Several tiers are several speakers, as for the Montreal Forced Aligner."""
    tiers = {
        name: intervals
        for name, intervals in read_tiers(path).items()
        if intervals and not _NOT_A_SPEAKER.fullmatch(name.strip())
    }
    if not tiers:
        raise LexstressError(f"{path}: it has no tier of utterances; name one after its speaker")
    spoken = sorted((interval, name) for name, tier in tiers.items() for interval in tier)
    for number, ((start, end, text), name) in enumerate(spoken, 1):
        speaker = f"{whole.speaker}-{name}" if len(tiers) > 1 else whole.speaker
        own_id = f"{whole.id}-{number:04}"
        yield replace(whole, id=own_id, speaker=speaker, text=text, start=start, end=end)
