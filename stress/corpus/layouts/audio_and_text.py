"""`[SPLIT/]SPEAKER/NAME.wav`, with the words in `NAME.txt` or `NAME.lab`."""

import re
import unicodedata
from pathlib import Path

from stress.corpus.folders import AUDIO_SUFFIXES
from stress.corpus.splits import split_named
from stress.corpus.utterances import Fault, Findings, Note, Utterance
from stress.errors import LexstressError
from stress.files import read_text

_SPLIT_FOLDER = re.compile(r"(train(ing)?|dev(elopment)?|valid(ation)?|test(ing)?|eval)([_-]\D.*)?")


def is_audio(path: Path) -> bool:
    return path.suffix.lower() in AUDIO_SUFFIXES


def prepare(root: Path, files: list[Path], speaker_pattern: str) -> Findings:
    """`speaker_pattern` finds the speaker in a file's path, where folders do not give it."""
    try:
        pattern = re.compile(speaker_pattern)
    except re.error as error:
        raise LexstressError(f"prepare.speaker_pattern: {error}") from error
    recordings = list(filter(is_audio, files))
    # Of NAME.lab and NAME.txt, the second is read.
    texts = {_stem(path): path for path in files if path.suffix.lower() in (".lab", ".txt")}
    with_audio = {audio.parent for audio in recordings}
    for stem in sorted(texts.keys() - set(map(_stem, recordings))):
        path = texts[stem]
        if path.parent in with_audio and not re.match("readme|licen[cs]e", path.name.lower()):
            yield Fault(f"{path}: no audio file has this name")
    for audio in recordings:
        *folders, name = audio.relative_to(root).with_suffix("").parts
        has_split = folders and _SPLIT_FOLDER.fullmatch(folders[0].lower())
        split = split_named(folders.pop(0)) if has_split else "train"
        try:
            if _stem(audio) not in texts:
                raise LexstressError(f"{audio}: no .txt or .lab file has this name")
            if speaker_pattern:
                if not (match := pattern.search("/".join([*folders, name]))):
                    raise LexstressError(f"{audio}: prepare.speaker_pattern finds no speaker")
                speaker = match[min(1, pattern.groups)]
            else:
                speaker = folders.pop(0) if folders else f"all_{split}"
            text = read_text(texts[_stem(audio)])
        except LexstressError as error:
            yield Fault(str(error))
        else:
            yield Utterance("/".join([*folders, name]), speaker, audio, text, split)
    if not speaker_pattern and root in with_audio:
        yield Note("Files outside a speaker's folder count as one speaker (see speaker_pattern).")


def _stem(path: Path) -> str:
    """Windows and macOS ignore case and accents' form, and Notepad makes `NAME.wav.txt`."""
    bare = path.with_suffix("")
    bare = bare.with_suffix("") if is_audio(bare) or bare.suffix.lower() == ".txt" else bare
    return f"{bare.parent}/{unicodedata.normalize('NFC', bare.name).casefold()}"
